"""The assertions on answers."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import Any, NoReturn

import numpy as np

from formulations.problems import Solution
from harness.api.fitting import NotCertified
from harness.errors import InputError
from harness.routes.function_adapter import as_solution
from harness.svm.certificate import Certificate, certify
from harness.svm.problem import Svm
from harness.testing.causes import causes
from harness.testing.comparison import differences
from harness.testing.judgement import Judgement
from harness.testing.posing import make_svm
from harness.testing.reference import TOLERANCE, reference

__tracebackhide__ = True  # pytest then shows the user's line, not ours.

NEAR = 1e-3
"""No looser tolerance is offered: the known mistakes would begin to pass."""


def fail(headline: str, lines: Iterable[str]) -> NoReturn:
    raise AssertionError("\n  ".join([headline, *lines]))


def assert_solves(
    function: Callable[..., Any], X: Any, y: Any, *, tolerance: float = TOLERANCE, **options: Any
) -> Certificate:
    """Asserts that `function(X, y)` returns an optimal α, (w, b), (α, w, b) or `Solution`.

    The options are those of `make_svm`. The function also gets any of `C`, `lambda_`, `kernel`, `gamma`,
    `degree`, `coef0` and the kernel matrix `K` that it has a parameter for.
    """
    svm = make_svm(X, y, **options)

    def judge(labels: Any) -> Judgement:
        # Copies, so that a function that works in place cannot change the problem that it is judged on.
        answer = function(deepcopy(X), deepcopy(labels), **_arguments(function, svm, options))
        return Judgement.of(svm, _solution(answer), tolerance)

    def recoding_helps() -> list[str]:
        signed = np.array_equal(np.ravel(y), svm.y)
        try:
            if any(judge((svm.y + 1) / 2 if signed else svm.y).faults()):
                return []
        except Exception:  # These are labels that the function never promised to take.
            return []
        if signed:
            return ["0/1 labels: the function passes when it is given 0 and 1 in place of -1 and +1"]
        given = "/".join(f"{label:g}" if isinstance(label, float) else str(label) for label in np.unique(y))
        return [f"{given} labels: the function passes when it is given -1 and +1 in their place"]

    return _require(judge(y), recoding_helps)


def assert_optimal(svm: Svm, answer: Any, *, tolerance: float = TOLERANCE) -> Certificate:
    """Asserts that α, (w, b), (α, w, b) or a `Solution` is optimal, and so is any intercept or objective."""
    return _require(Judgement.of(svm, _solution(answer), tolerance))


def assert_agree(svm: Svm, first: Any, second: Any, *, tolerance: float = TOLERANCE) -> None:
    """Asserts that two answers, optimal or not, have the same objective, w and decision values."""
    one, other = (certify(svm, _solution(answer)) for answer in (first, second))
    for name, certificate in (("first", one), ("second", other)):
        if certificate.decision_values is None:
            fail(f"The {name} answer has no finite α or w of the right length.", [])
    if found := list(differences(svm, one, other, tolerance)):
        fail("The answers differ.", found)


def _solution(answer: Any) -> Solution:
    try:
        return as_solution(answer)
    except (TypeError, ValueError) as error:
        wanted = "α, a tuple (w, b) or (α, w, b), or a Solution, each with values and not a layer's variables"
        raise InputError(f"an answer is {wanted}; this {type(answer).__name__} is none") from error


def _arguments(function: Callable[..., Any], svm: Svm, options: dict[str, Any]) -> dict[str, Any]:
    names = list(inspect.signature(function).parameters)[2:]
    kernel, C = svm.kernel, float(svm.C[0]) if (svm.C[0] == svm.C).all() else svm.C.copy()
    known = {
        "C": C,
        "lambda_": 1 / (len(svm.y) * C),
        "kernel": options.get("kernel", kernel.name),
        "gamma": kernel.gamma,
        "degree": kernel.degree,
        "coef0": kernel.coef0,
        "K": svm.kernel_matrix() if "K" in names else None,
    }
    return {name: known[name] for name in names if name in known}


def _require(judged: Judgement, first_causes: Callable[[], list[str]] = list) -> Certificate:
    svm, tolerance = judged.svm, judged.tolerance
    if not (lines := list(judged.faults())):
        return judged.certificate
    ours = reference(svm, tolerance)
    if ours.witness is not None:
        fail("No answer is optimal: the classes cannot be separated. Give a finite C.", lines)
    well_formed = judged.certificate.decision_values is not None
    if well_formed and ours.certificate.holds(tolerance):
        found = differences(svm, judged.certificate, ours.certificate, tolerance)
        lines += [f"{line} (yours, then ours)" for line in found]
    elif well_formed and judged.solution.alpha is None:
        raise NotCertified("no built-in route proves this optimum, so w alone cannot be judged: return α")
    explained = first_causes() or causes(judged)
    lines += [f"{'Or' if index else 'Likely cause'}: {cause}." for index, cause in enumerate(explained)]
    if well_formed and not explained:
        lines += _advice(judged)
    fail("The answer is not optimal.", lines)


def _advice(judged: Judgement) -> Iterator[str]:
    yield "No known mistake explains it."
    if judged.optimal:
        if judged.intercept_error:
            yield "The vectors are optimal. Take b from rows with α well inside (0, C), or return None for b."
        return
    yield "If the solver stopped early, tighten its own tolerances. If the gap stays, the model is wrong."
    if (shortfall := max(judged.misfit, judged.certificate.relative_gap)) < NEAR:
        enough = 10.0 ** math.ceil(math.log10(shortfall))
        yield f"To accept an answer this near the optimum, pass tolerance={enough:g}."
