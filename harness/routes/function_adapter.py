"""Lets a user's function stand where a layer's module does."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from formulations.problems import OptionError, Request, Solution, Vector


class FunctionAdapter:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def required_options(self, solver: str, threads: int) -> dict[str, Any]:
        return {}

    def tuned_options(self, solver: str, problem: object, accuracy: float) -> dict[str, Any]:
        return {"accuracy": accuracy} if "accuracy" in inspect.signature(self._function).parameters else {}

    def solve(self, problem: object, request: Request) -> Solution:
        try:
            inspect.signature(self._function).bind(problem, **request.options)
        except TypeError as error:
            raise OptionError(f"the route's function {error}") from error
        with request.phase("solve"):
            return as_solution(self._function(problem, **request.options))


def as_solution(answer: Any) -> Solution:
    """From a Solution, α, (w, b) or (α, w, b). Returning bare vectors claims that they are optimal."""
    if answer is None:
        return Solution(status="returned nothing")
    return _plain(answer if isinstance(answer, Solution) else _from_vectors(answer))


def _from_vectors(answer: Any) -> Solution:
    if isinstance(answer, tuple) and len(answer) not in (2, 3):
        raise TypeError("return alpha, (w, b), (alpha, w, b) or a Solution")
    alpha, w, b = (None, *answer)[-3:] if isinstance(answer, tuple) else (answer, None, None)
    return Solution(alpha, w, b, status="returned", claimed_optimal=True)


def _plain(answer: Solution) -> Solution:
    """With NumPy's and Python's own types, whatever a layer wraps its values in."""
    b, objective = _flat(answer.b), _flat(answer.objective)
    return replace(
        answer,
        alpha=_flat(answer.alpha),
        w=_flat(answer.w),
        b=None if b is None else b.item(),
        objective=None if objective is None else objective.item(),
        status=str(answer.status),
        claimed_optimal=bool(answer.claimed_optimal),
        iterations=None if answer.iterations is None else int(answer.iterations),
    )


def _flat(values: Any) -> Vector | None:
    return None if values is None else np.array(values, dtype=np.float64).ravel()
