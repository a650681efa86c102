"""From a solution and its certificate to a row's verdict and answer."""

import math
from typing import Any

import numpy as np

from formulations.problems import Solution, Vector
from harness.routes.solving import Method
from harness.runner.cells import Cell
from harness.svm.certificate import Certificate
from harness.svm.model import signs
from harness.svm.problem import Svm

MAX_CACHE_BYTES = 2**31
NOT_SEPARABLE = (
    "no hard margin exists: weighted means of the two classes coincide in feature space. "
    "Use a soft margin: --formulation kernel-dual --C 1"
)


def method_of(cell: Cell, threads: int, memory_bytes: int) -> Method:
    cache = min(memory_bytes // 4, MAX_CACHE_BYTES)
    tuned = cell.settings == "tuned"
    return Method(
        cell.route, cell.formulation, cell.strategy, tuned, cell.tolerance, threads, cache_bytes=cache
    )


def columns(
    svm: Svm, solution: Solution, certificate: Certificate, witness: Vector | None, tolerance: float
) -> dict[str, Any]:
    said = {
        "claimed_optimal": solution.claimed_optimal,
        "solver_status": solution.status,
        "iterations": solution.iterations,
        # A dual is stated as a minimum, so its own value is minus the primal's.
        "reported_objective": _finite(solution.objective and abs(solution.objective)),
        "reported_intercept": _finite(solution.b),
    }
    if witness is not None:
        return said | {"verdict": "not_separable", "message": NOT_SEPARABLE}
    if certificate.decision_values is None:
        cause = "no solution" if solution.alpha is None else "vectors of the wrong length, or not finite"
        return said | {"verdict": "inaccurate", "message": f"the route returned {cause} ({solution.status})"}
    holds = certificate.holds(tolerance)
    mismatch = _mismatch(solution, certificate, tolerance) if holds else None
    answer = {
        "verdict": "certified" if holds else "inaccurate",
        "message": _shortfall(svm, solution, certificate, tolerance) if not holds else mismatch,
        "mismatch": bool(mismatch) if holds else None,
        "primal_objective": certificate.upper,
        "dual_objective": certificate.lower,
        "duality_gap": certificate.upper - certificate.lower,
        "relative_gap": certificate.relative_gap,
        "infeasibility": certificate.infeasibility,
        "intercept": certificate.intercept,
        "margin": certificate.margin,
        "train_accuracy": float(np.mean(signs(certificate.decision_values) == svm.y)),
    }
    if certificate.support is not None:
        _, free, bound = np.bincount(certificate.support, minlength=3).tolist()
        answer |= {"n_sv": free + bound, "n_free_sv": free, "n_bound_sv": bound}
    return said | answer


def test_columns(decision_values: Vector, y: Vector) -> dict[str, Any]:
    correct = int(np.sum(signs(decision_values) == y))
    return {"test_correct": correct, "test_accuracy": correct / len(y)}


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def _shortfall(svm: Svm, solution: Solution, certificate: Certificate, tolerance: float) -> str:
    gap = certificate.relative_gap
    if solution.alpha is None:
        cause = "the route returned no α, so there is no lower bound"
    elif svm.hard and math.isinf(certificate.upper):
        cause = "the answer does not separate the classes, and nothing proves that none can"
    elif gap <= tolerance:
        cause = f"the answer breaks its constraints by a relative {certificate.infeasibility:.1e}"
    else:
        cause = f"the relative gap is {gap:.1e}, above the tolerance of {tolerance:g}"
    status = f" ({solution.status})" if solution.status else ""
    return f"claimed optimal, but {cause}" if solution.claimed_optimal else cause + status


def _mismatch(solution: Solution, certificate: Certificate, tolerance: float) -> str | None:
    """Where what a route says of its own answer differs from what that answer proves."""
    found = []
    lower, upper, slack = certificate.lower, certificate.upper, 10 * tolerance
    if solution.objective is not None and not lower * (1 - slack) <= abs(solution.objective) <= upper * (
        1 + slack
    ):
        found.append(f"the route's own objective {abs(solution.objective):.9g} lies outside the bounds")
    if solution.b is not None and certificate.intercept_range:
        (low, high), slack = certificate.intercept_range, 10 * math.sqrt(tolerance)
        if not low - slack <= solution.b <= high + slack:
            found.append(
                f"the route's own intercept {solution.b:.6g} is not the best, {certificate.intercept:.6g}"
            )
    return "; ".join(found) or None
