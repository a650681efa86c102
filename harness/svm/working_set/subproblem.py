"""One step: the dual over a few rows with all the others held still."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from formulations.problems import Dual, Solution, Vector
from harness.svm import conditioning, hinge

LOOSEST, TIGHTEST = 1e-3, 1e-13
"""The relative accuracy that a solver is asked for."""
FARTHEST = 1000
"""In units. Solvers founder on a bound far beyond the answer."""


class Solver(Protocol):
    """A route."""

    def __call__(self, problem: Dual, accuracy: float, *, start: Solution) -> Solution: ...


@dataclass(frozen=True)
class Demand:
    error: float
    """In the objective."""
    negligible: float
    """A change of a score that does not matter yet."""
    reach: float
    """No α needs to move farther."""


@dataclass(frozen=True, eq=False)
class Step:
    alpha: Vector
    intercept: float
    gain: float
    """How much the dual objective rose."""


class Subproblem:
    def __init__(self, K: Vector, y: Vector, C: Vector, alpha: Vector, scores: Vector, tuned: bool) -> None:
        """It overwrites K."""
        self._y, self._C, self._before, self._scores, self._tuned = y, C, alpha, scores, tuned
        self._means = conditioning.centre(K) if tuned else np.zeros(len(y))
        spread = conditioning.spread_of(K)
        self._unit = max(conditioning.first_unit(C, spread, 10.0), float(alpha.max()) / 10) if tuned else 1.0
        K *= self._unit * y[:, None]
        K *= y
        self._Q = K
        # A multiple of y changes nothing, as y·α is fixed. Taking it out keeps the objective small.
        free = is_free(alpha, C)
        self._gradient = y * (scores + np.median((y - scores)[free] if free.any() else y - scores)) - 1

    def solve(self, solver: Solver, demand: Demand) -> Step | None:
        """None if the route gives no α."""
        if (alpha := self._ask(solver, demand)) is None:
            return None
        Q, y, C, before, unit = self._Q, self._y, self._C, self._before, self._unit
        change, r = alpha - before, float(y @ before)
        scores = self._scores + y * (Q @ change) / unit + self._means @ (y * change)
        # Where C is far off, any weight above the largest α puts the intercept in the same place.
        b = float(np.mean(hinge.best_intercepts(scores, y, np.minimum(C, 2 * alpha.max() + unit), r)))
        curvature = np.maximum(Q.diagonal() / unit, 1 / C).clip(1e-300)
        push = np.clip(y * (scores + b) - 1, -demand.negligible, demand.negligible) / curvature
        after = _balanced(_snapped(alpha, C, push), y, r, C)
        if after is None:
            after = _balanced(alpha, y, r, C, anywhere=True)
        if after is None:
            return None
        change = after - before
        return Step(after, b, -float(self._gradient @ change + change @ (Q @ change) / unit / 2))

    def _ask(self, solver: Solver, demand: Demand) -> Vector | None:
        """Zooms in on a box around α, so that a late, tiny step needs no more digits than an early one."""
        Q, y, C, before = self._Q, self._y, self._C, self._before
        reach = min(demand.reach, FARTHEST * self._unit) if self._tuned else np.inf
        zoom = max(self._unit / reach, 1.0)
        unit, low = self._unit / zoom, (before - reach).clip(0)
        high = C if np.isinf(C[0]) else np.minimum(C, before + reach)
        start, gradient = (before - low) / unit, zoom * self._gradient
        p = gradient - Q @ start
        objective = abs(float((p + gradient) @ start)) / 2 * unit / zoom
        accuracy = min(max(demand.error / objective, TIGHTEST), LOOSEST) if objective else LOOSEST
        problem = conditioning.dual(Q, p, y, float(y @ start), (high - low) / unit)
        found = solver(problem, accuracy, start=Solution(start, b=0.0)).alpha
        if found is None or found.shape != y.shape or not np.isfinite(found).all():
            return None
        return np.asarray((low + found * unit).clip(0, C))


def is_free(alpha: Vector, C: Vector) -> np.ndarray:
    return (alpha > 0) & (alpha < C)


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
