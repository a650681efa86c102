"""One step: the dual over a few rows with all the others held still."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from formulations.problems import Dual, Solution, Vector
from harness.svm import conditioning, hinge

LOOSEST, TIGHTEST = 1e-3, 1e-13
"""The relative accuracy that a solver is asked for."""


class Solver(Protocol):
    """A route."""

    def __call__(self, problem: Dual, accuracy: float, *, start: Solution) -> Solution: ...


@dataclass(frozen=True, eq=False)
class Step:
    alpha: Vector
    intercept: float
    gain: float
    """How much the dual objective rose."""


@dataclass(frozen=True, eq=False)
class Subproblem:
    K: Vector
    y: Vector
    C: Vector
    alpha: Vector
    scores: Vector

    def solve(self, solver: Solver, error: float, negligible: float, tuned: bool) -> Step | None:
        """None if the route gives no α. It overwrites K."""
        Q, y, C, before = self.K, self.y, self.C, self.alpha
        means = conditioning.centre(Q) if tuned else np.zeros(len(y))
        spread = max(float(Q.diagonal().mean() - Q.mean()), 0.0)
        unit = max(conditioning.first_unit(C, spread, 10.0), float(before.max()) / 10) if tuned else 1.0
        Q *= unit * y[:, None]
        Q *= y
        # A multiple of y changes nothing, as y·α is fixed. Taking it out keeps the objective small.
        r, wishes = float(y @ before), y - self.scores
        free = (before > 0) & (before < C)
        gradient = y * (self.scores + np.median(wishes[free] if free.any() else wishes)) - 1
        p = gradient - Q @ before / unit
        objective = abs(float((p + gradient) @ before)) / 2
        accuracy = min(max(error / objective, TIGHTEST), LOOSEST) if objective else LOOSEST
        problem = conditioning.dual(Q, p, y, r / unit, conditioning.bounds(C, unit))
        found = solver(problem, accuracy, start=Solution(before / unit, b=0.0)).alpha
        if found is None or found.shape != y.shape or not np.isfinite(found).all():
            return None

        alpha = (found * unit).clip(0, C)
        change = alpha - before
        scores = self.scores + y * (Q @ change) / unit + means @ (y * change)
        # Where C is far off, any weight above the largest α puts the intercept in the same place.
        b = float(np.mean(hinge.best_intercepts(scores, y, np.minimum(C, 2 * alpha.max() + unit), r)))
        curvature = np.maximum(Q.diagonal() / unit, 1 / C)
        snapped = _snapped(
            alpha, C, np.clip(y * (scores + b) - 1, -negligible, negligible) / curvature.clip(1e-300)
        )
        after = _balanced(snapped, y, r, C)
        if after is None:
            after = _balanced(alpha, y, r, C, anywhere=True)
        if after is None:
            return None
        change = after - before
        return Step(after, b, -float(gradient @ change + change @ (Q @ change) / unit / 2))


def _snapped(alpha: Vector, C: Vector, push: Vector) -> Vector:
    """An interior-point solver leaves every α a little off its bound, and each would cost a kernel row."""
    return np.where(alpha < push, 0, np.where(C - alpha < -push, C, alpha))


def _balanced(alpha: Vector, y: Vector, r: float, C: Vector, anywhere: bool = False) -> Vector | None:
    """Restores y·α = r on the free rows, or on any that can move."""
    excess = float(y @ alpha) - r
    if abs(excess) <= 1e-14 * alpha.sum():
        return alpha
    shrinks = y * excess > 0
    room = np.minimum(alpha, C - alpha)
    if anywhere:
        room = np.where(shrinks, alpha, np.minimum(C - alpha, abs(excess)))
    if room.sum() < abs(excess):
        return None
    return np.asarray((alpha - y * room * (excess / room.sum())).clip(0, C))
