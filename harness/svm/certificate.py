"""Proves how good an answer is from the data and the returned vectors alone, by weak duality."""

import math
from dataclasses import dataclass

import numpy as np

from formulations.problems import Solution, Vector
from harness.svm import columns, features, hinge
from harness.svm.evaluation import evaluate
from harness.svm.problem import Svm

MAX_STRETCH = 1 + 1e-4
"""With a large C on separable rows, a margin that is short by a rounding error costs more than the
whole objective. Stretching (w, b) by this much forgives that, and no mistake of scale."""
NEGLIGIBLE_SLACK = 1e-9


@dataclass(frozen=True, eq=False)
class Certificate:
    """lower ≤ optimum ≤ upper. What could not be worked out is None, and a missing bound is infinite."""

    lower: float = -math.inf
    upper: float = math.inf
    infeasibility: float | None = None
    """The worst violation of α's bounds and equality, relative to the largest α. For a hard margin
    with its own w, also how far the nearest row's margin is from 1."""
    intercept: float | None = None
    intercept_range: tuple[float, float] | None = None
    margin: float | None = None
    w: Vector | None = None
    decision_values: Vector | None = None
    support: np.ndarray | None = None
    """For each row: 0, 1 for a free support vector, or 2 for a bound one."""

    @property
    def relative_gap(self) -> float:
        return hinge.relative_gap(self.lower, self.upper)

    def holds(self, tolerance: float) -> bool:
        # Repairing a grossly infeasible α can land on the optimum, but that is not the route's doing.
        return self.relative_gap <= tolerance and (self.infeasibility or 0) <= math.sqrt(tolerance)


@np.errstate(all="ignore")  # A diverged answer overflows, and then simply proves nothing.
def certify(svm: Svm, solution: Solution) -> Certificate:
    m, width = len(svm.y), features.dimension(svm.X, svm.kernel)
    alpha, w = solution.alpha, solution.w if width else None
    if (alpha is None and w is None) or not (_well_formed(alpha, m) and _well_formed(w, width)):
        return Certificate()
    given = np.zeros(m) if alpha is None else alpha
    feasible = make_feasible(given, svm.y, svm.C)
    found = evaluate(svm, feasible, given, w)
    if not (np.isfinite(found.scores).all() and math.isfinite(found.squared_norm)):
        return Certificate()

    low, high = hinge.best_intercepts(found.scores, svm.y, svm.C)
    b = (low + high) / 2
    values = found.scores + b
    margins = svm.y * values
    proven_margins = margins - found.errors - columns.EPS * np.abs(margins)
    upper = hinge.primal_value(found.squared_norm, proven_margins, svm.C, MAX_STRETCH)
    # What rounding leaves of y·α is priced at the largest intercept that these scores could need.
    imbalance = abs(math.fsum(svm.y * feasible)) * (1 + float(np.abs(found.scores).max()))
    lower = math.fsum(feasible) - found.feasible_squared_norm / 2 - imbalance
    misscaled = abs(1 - float(margins.min())) if svm.hard and w is not None else 0.0
    last_digits = 2 * columns.rounding(m + (width or 0))
    return Certificate(
        lower=lower - last_digits * abs(lower) if alpha is not None and math.isfinite(lower) else -math.inf,
        upper=upper * (1 + last_digits),
        infeasibility=None if alpha is None else max(_infeasibility(alpha, svm), misscaled),
        intercept=b - found.constant,
        intercept_range=(low - found.constant, high - found.constant),
        margin=2 / math.sqrt(found.squared_norm) if found.squared_norm > 0 else math.inf,
        w=found.w,
        decision_values=values,
        support=None if alpha is None else classify(feasible, margins - 1, svm.C),
    )


def make_feasible(alpha: Vector, y: Vector, C: Vector | float) -> Vector:
    """Clips α to its bounds and scales the heavier class down to the lighter."""
    clipped = np.clip(alpha, 0, C)
    positive, negative = clipped[y > 0].sum(), clipped[y < 0].sum()
    if positive != negative:
        clipped[y == np.sign(positive - negative)] *= min(positive, negative) / max(positive, negative)
    return clipped


def classify(alpha: Vector, slack: Vector, C: Vector) -> np.ndarray:
    """0, 1 (free) or 2 (bound) by complementarity: of α and its margin's slack, the smaller one is zero."""
    scale = np.minimum(C, alpha.max())
    supports = alpha > scale * np.maximum(slack, NEGLIGIBLE_SLACK)
    at_bound = C - alpha <= scale * np.maximum(-slack, NEGLIGIBLE_SLACK)
    return np.where(supports, 1 + at_bound, 0).astype(np.int8)


def _well_formed(vector: Vector | None, length: int | None) -> bool:
    return vector is None or (vector.shape == (length,) and bool(np.isfinite(vector).all()))


def _infeasibility(alpha: Vector, svm: Svm) -> float:
    worst = max(-alpha.min(), (alpha - svm.C).max(), abs(svm.y @ alpha), 0.0)
    return float(worst / np.abs(alpha).max()) if worst else 0.0
