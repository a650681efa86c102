"""The assertions on answers."""

import inspect
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any, NoReturn

import numpy as np

from harness.api.fitting import NotCertified
from harness.routes.function_adapter import as_solution
from harness.svm.certificate import Certificate, certify
from harness.svm.problem import Svm
from harness.testing.causes import causes
from harness.testing.comparison import differences
from harness.testing.judgement import Judgement
from harness.testing.posing import make_svm
from harness.testing.reference import reference

__tracebackhide__ = True  # pytest then shows the user's line, not ours.


def fail(headline: str, lines: Iterable[str]) -> NoReturn:
    raise AssertionError("\n  ".join([headline, *lines]))


def assert_solves(
    function: Callable[..., Any], X: Any, y: Any, *, tolerance: float = 1e-6, **options: Any
) -> Certificate:
    """Asserts that `function(X, y)` returns an optimal α, (w, b), (α, w, b) or `Solution`.

    The options are those of `make_svm`. The function also gets any of `C`, `lambda_`, `kernel`, `gamma`,
    `degree`, `coef0` and the kernel matrix `K` that it has a parameter for.
    """
    svm = make_svm(X, y, **options)

    def judge(labels: Any) -> Judgement:
        # Copies, so that a function that works in place cannot change the problem that it is judged on.
        answer = function(deepcopy(X), deepcopy(labels), **_arguments(function, svm, options))
        return Judgement.of(svm, as_solution(answer), tolerance)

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


def assert_optimal(svm: Svm, answer: Any, *, tolerance: float = 1e-6) -> Certificate:
    """Asserts that α, (w, b), (α, w, b) or a `Solution` is optimal, and so is any intercept or objective."""
    return _require(Judgement.of(svm, as_solution(answer), tolerance), list)


def assert_agree(svm: Svm, first: Any, second: Any, *, tolerance: float = 1e-6) -> None:
    """Asserts that two answers, optimal or not, have the same objective, w and decision values."""
    one, other = (certify(svm, as_solution(answer)) for answer in (first, second))
    for name, certificate in (("first", one), ("second", other)):
        if certificate.decision_values is None:
            fail(f"The {name} answer has no finite α or w of the right length.", [])
    if found := list(differences(svm, one, other, tolerance)):
        fail("The answers differ.", found)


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


def _require(judged: Judgement, first_causes: Callable[[], list[str]]) -> Certificate:
    svm, tolerance = judged.svm, judged.tolerance
    if not (lines := list(judged.faults())):
        return judged.certificate
    ours = reference(svm, tolerance)
    if ours.witness is not None:
        fail("No answer is optimal: the classes cannot be separated. Give a finite C.", lines)
    if judged.certificate.decision_values is not None:
        if ours.certificate.holds(tolerance):
            found = differences(svm, judged.certificate, ours.certificate, tolerance)
            lines += [f"{line} (yours, then ours)" for line in found]
        elif judged.solution.alpha is None:
            raise NotCertified("no built-in route proves this optimum, so w alone cannot be judged: return α")
    explained = first_causes() or causes(judged)
    lines += [f"{'Or' if index else 'Likely cause'}: {cause}." for index, cause in enumerate(explained)]
    fail("The answer is not optimal.", lines if explained else [*lines, "No known mistake explains it."])
