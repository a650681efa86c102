"""Known mistakes, each named only where the answer is the one that it leads to."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from formulations.problems import Solution
from harness.svm import hinge
from harness.svm.evaluation import evaluate
from harness.svm.problem import Svm
from harness.testing.judgement import Judgement
from harness.testing.trials import Trials

SLIPS = (2.0, 0.5, 4.0, 0.25)
"""What a lost or doubled ½ leaves."""


def causes(judged: Judgement) -> list[str]:
    """More than one only where different mistakes give this very answer."""
    svm, solution = judged.svm, judged.solution
    if judged.certificate.decision_values is None:
        return []
    if judged.optimal:
        return list(_intercept(judged))
    parts = [] if solution.alpha is None else [Solution(alpha=solution.alpha)]
    if solution.w is not None and svm.kernel.name == "linear":
        parts.append(Solution(w=solution.w))
    alone = (Judgement.of(svm, part, judged.tolerance) for part in parts)
    failed = [part for part in alone if not part.optimal]
    if not failed:
        return []
    trials = Trials(failed[0])
    if found := [*_sign(trials), *_labels(trials, solution.b)]:
        return found
    if len(failed) < len(parts):  # The other vector is right, and so the model was.
        return list(_units(trials))
    found = [*_hessian(trials), *_penalty(trials), *_kernel(trials), *_balance(trials)]
    # With no bound on α, a scaled answer and a scaled Hessian are one and the same.
    return found if svm.hard and trials.is_dual else [*found, *_units(trials)]


def _sign(trials: Trials) -> Iterator[str]:
    svm = trials.failed.svm
    if trials.passes(svm, trials.times(-1.0)):
        yield (
            "a wrong sign: -α is optimal. Layers differ in the sign of their multipliers"
            if trials.is_dual
            else "a wrong sign: -w is optimal, as when the classes are swapped. The greater label is positive"
        )
    elif trials.is_dual and any(trials.passes(svm, trials.times(y)) for y in (svm.y, -svm.y)):
        yield "a wrong sign: the entries carry their labels, as in scikit-learn's dual_coef_. |α| is optimal"


def _labels(trials: Trials, b: float | None) -> Iterator[str]:
    """A row labelled 0 drops out of Q, of y·α = 0 and of its own margin, which leaves a known optimum."""
    svm, slack = trials.failed.svm, math.sqrt(trials.failed.tolerance)
    if trials.is_dual:
        found = not svm.hard and np.allclose(trials.vector / svm.C, svm.y < 0, rtol=0, atol=slack)
    else:
        found = b is not None and b >= 1 - slack and np.abs(svm.X @ trials.vector).max() <= slack
    if found:
        yield "0/1 labels: the answer is optimal for a model that has y = 0 where it needs y = -1"


def _hessian(trials: Trials) -> Iterator[str]:
    svm = trials.failed.svm
    if svm.hard and not trials.is_dual:
        return
    # If α solves the dual with the Hessian kQ, then kα solves the true dual with the bound kC.
    if factor := trials.value(lambda k: (replace(svm, C=k * svm.C), trials.times(k)), 1.0, SLIPS):
        yield f"a scaled Hessian: the answer is optimal for a dual with {factor:.4g} Q in place of Q"


def _units(trials: Trials) -> Iterator[str]:
    svm, name = trials.failed.svm, "α" if trials.is_dual else "w"
    if factor := trials.value(lambda k: (svm, trials.times(1 / k)), 1.0, SLIPS):
        yield f"a scaled answer: {name} is {factor:.4g} times an optimal {name}"


def _penalty(trials: Trials) -> Iterator[str]:
    svm, solution, rows = trials.failed.svm, trials.failed.solution, len(trials.failed.svm.y)
    given = float(svm.C.max())
    shares = np.ones(rows) if svm.hard else svm.C / given
    usual = [math.inf, 1.0]
    if trials.is_dual and trials.vector.max() > 0:
        usual.append(float(f"{trials.vector.max():.4g}"))
    if not svm.hard:
        usual += [1 / given, *(given * k for k in (*SLIPS, rows, 1 / rows))]

    def flat(C: float) -> tuple[Svm, Solution]:
        return replace(svm, C=np.full(rows, C)), solution

    # No one C is the given one, so none is ruled out but the hard margin's, which has its own words below.
    if np.ptp(shares) > 0 and (C := trials.value(flat, math.inf, [*np.unique(svm.C), *usual])):
        yield f"no class weights: the answer is optimal for C = {C:.4g} on every row"
        return
    found = trials.value(lambda C: (replace(svm, C=C * shares), solution), given, usual)
    if found == math.inf:
        yield "no bound C: the answer is optimal for a hard margin"
    elif found:
        hints = {1 / rows: ", as when the hinge losses are averaged"}
        if not trials.is_dual:
            hints[0.5] = ", as when ‖w‖² lacks its ½"
        hint = "".join(
            text for share, text in hints.items() if math.isclose(found, share * given, rel_tol=1e-4)
        )
        yield f"another C: the answer is optimal for C = {found:.4g}, not {given:.4g}{hint}"


def _kernel(trials: Trials) -> Iterator[str]:
    svm, solution = trials.failed.svm, trials.failed.solution
    kernel = svm.kernel
    if kernel.name not in ("rbf", "poly") or kernel.coef0 < 0:
        return

    def changed(**values: Any) -> tuple[Svm, Solution]:
        return replace(svm, kernel=replace(kernel, **values)), solution

    usual = [1.0, *(kernel.gamma * k for k in SLIPS)]
    if gamma := trials.value(lambda value: changed(gamma=value), kernel.gamma, usual):
        yield f"another γ: the answer is optimal for γ = {gamma:.4g}, not {kernel.gamma:.4g}"
    if trials.passes(*changed(name="linear")):
        yield "another kernel: the answer is optimal for the linear one"
    if kernel.name == "poly":
        if (coef0 := trials.value(lambda value: changed(coef0=value), kernel.coef0, (0.0, 1.0))) is not None:
            yield f"another coef0: the answer is optimal for coef0 = {coef0:.4g}, not {kernel.coef0:.4g}"
        for degree in range(1, kernel.degree + 3):
            if trials.passes(*changed(degree=degree)):
                yield f"another degree: the answer is optimal for degree {degree}, not {kernel.degree}"


def _balance(trials: Trials) -> Iterator[str]:
    """Weak duality again, for the SVM with b = 0, whose dual has no equality."""
    svm, alpha = trials.failed.svm, trials.vector
    if not trials.is_dual or not np.allclose(alpha, clipped := alpha.clip(0, svm.C), atol=1e-6 * alpha.max()):
        return
    found = evaluate(svm, clipped, clipped, None)
    upper = hinge.primal_value(found.squared_norm, svm.y * (found.scores + found.constant), svm.C, 1.0)
    half_square = found.squared_norm / 2
    if upper - (clipped.sum() - half_square) < trials.limit * half_square:
        yield "no equality y·α = 0: the answer is optimal for an SVM without an intercept"


def _intercept(judged: Judgement) -> Iterator[str]:
    found, b, error = judged.certificate, judged.solution.b, judged.intercept_error
    if b is None or not 0 < error < math.inf:
        return
    assert found.decision_values is not None and found.intercept is not None
    slack, y = math.sqrt(judged.tolerance), judged.svm.y
    near = min(slack, error / 100)  # A b that is only just wrong is close to what many a formula gives.
    if judged.intercept_distance(-b) <= near:
        yield "a wrong sign of the intercept: -b is optimal. Layers differ in the sign of their multipliers"
    residuals = y - found.decision_values + found.intercept
    supports = y * found.decision_values <= 1 + slack if found.support is None else found.support > 0
    if abs(b - residuals[supports].mean()) <= near:
        yield "a wrong intercept: b is the mean over all support vectors, not only over the free ones"
    elif abs(b - residuals.mean()) <= near:
        yield "a wrong intercept: b is the mean over all rows, as when a cut-off on α lets every row through"
