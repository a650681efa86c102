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
    if not isinstance(answer, Solution):
        names = ("alpha", "w", "b")[-len(answer) :] if isinstance(answer, tuple) else ("alpha",)
        values = answer if isinstance(answer, tuple) else (answer,)
        if len(names) != len(values) or names == ("b",):
            raise TypeError("return alpha, (w, b), (alpha, w, b) or a Solution")
        answer = Solution(**dict(zip(names, values, strict=True)), status="returned", claimed_optimal=True)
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
