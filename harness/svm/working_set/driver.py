"""Chooses the rows of each step and decides when to stop. It knows no layer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from formulations.problems import Solution, Vector
from harness.svm import conditioning, hinge
from harness.svm.certificate import MAX_STRETCH
from harness.svm.gram import gram_of
from harness.svm.problem import Svm
from harness.svm.working_set.scores import Scores
from harness.svm.working_set.subproblem import Solver, Subproblem

AIM = 0.7
"""The share of the tolerance to stop at. The rest is for the certificate's rounding."""
KEPT = 0.4
"""The share of a step's rows that are free rows of the step before. Without them the steps zigzag."""
ROUND = 10
"""All rows are looked at again whenever the gap has fallen by this factor."""
MAX_GROWTH = 8
MAX_FAILURES = 6
MAX_REFRESHES = 3
"""After this many, single precision is costing more than it saves."""
ACC = 1e-3
NEG = 0.1
REACH = 3.0


@dataclass(frozen=True)
class Plan:
    rows: int
    """In a step, at first."""
    tolerance: float
    cache_bytes: int
    tuned: bool


def solve(svm: Svm, solver: Solver, plan: Plan, progress: Callable[[str], None]) -> Solution:
    moved, restore = (
        conditioning.moved_to_origin(svm) if svm.kernel.name == "linear" else (svm, lambda same: same)
    )
    with np.errstate(over="ignore", invalid="ignore"):  # α diverges where no hard margin exists.
        return restore(_Driver(moved, solver, plan, progress).run())


class _Driver:
    def __init__(self, svm: Svm, solver: Solver, plan: Plan, progress: Callable[[str], None]) -> None:
        self._y, self._C, self._solver, self._plan, self._progress = svm.y, svm.C, solver, plan, progress
        self._gram, m = gram_of(svm.X, svm.kernel), len(svm.y)
        self._curvature = np.maximum(self._gram.sizes**2, 1 / svm.C)
        largest = float(self._gram.sizes.max()) ** 2
        in_range = 1e-20 < largest < 1e20 and 1e-20 < svm.kernel.gamma < 1e20
        single = in_range and (svm.hard or largest * svm.C.max() * self._gram.roundings < 1e4)
        self._scores = Scores(self._gram, plan.cache_bytes, single)
        self._alpha, self._b, self._dual, self._gap = np.zeros(m), 0.0, 0.0, np.inf
        self._size, self._steps, self._failures, self._refreshes = plan.rows, 0, 0, 0
        self._last, self._entered = np.zeros(0, int), np.zeros(m, int)
        self._ties = np.random.default_rng(0).random(m) * 1e-12

    def run(self) -> Solution:
        aim, status = AIM * self._plan.tolerance, "stalled"
        while self._failures < MAX_FAILURES:
            gap, dual = self._gap, self._dual
            slow = not self._round(max(min(gap, 10) / ROUND, aim * 0.9))
            self._review()
            if self._gap <= aim:
                status = "converged"
                break
            if slow and self._gap > gap / 2 and self._dual < dual * 1.01:
                largest = min(MAX_GROWTH * self._plan.rows, len(self._y))
                if self._size >= largest and self._dual <= dual * (1 + 1e-14):
                    break
                self._size = min(self._size * 3 // 2, largest)
            self._shrink()
        return Solution(
            alpha=self._alpha,
            b=self._b,
            objective=-self._dual,
            status=status,
            claimed_optimal=status == "converged",
            iterations=self._steps,
        )

    def _round(self, target: float) -> bool:
        """Steps on the active rows. False if it ran out of patience before their gap fell to `target`."""
        active = self._scores.active
        y, C, curvature, ties = self._y[active], self._C[active], self._curvature[active], self._ties[active]
        for number in range(20 + 6 * np.count_nonzero(self._alpha[active]) // self._size):
            alpha, slack = self._alpha[active], y * (self._scores.values[active] + self._b) - 1
            if number:
                self._gap = self._estimate(alpha, slack, C)
                if self._gap <= target:
                    return True
            # How far a row would move on its own, as a change in its own score. Up raises αy.
            wish, lower, upper = -y * slack + ties, alpha * curvature, (C - alpha) * curvature
            up, down = np.where(y > 0, upper, lower), np.where(y > 0, lower, upper)
            rising = np.where(up > 0, np.minimum(wish, up), -np.inf)
            falling = np.where(down > 0, np.minimum(-wish, down), -np.inf)
            self._step(active[self._choose(rising, falling, active, (up > 0) & (down > 0))])
            if self._failures >= MAX_FAILURES:
                break
        return False

    def _choose(self, rising: Vector, falling: Vector, active: np.ndarray, free: np.ndarray) -> np.ndarray:
        """Places in `active`: free rows of the last step, newest first, then the worst in each direction."""
        if len(active) <= self._size:
            return np.arange(len(active))
        if np.count_nonzero(free) <= 0.6 * self._size:
            chosen = np.flatnonzero(free)
        else:
            places = np.searchsorted(active, self._last).clip(max=len(active) - 1)
            places = places[(active[places] == self._last) & free[places]]
            chosen = places[
                np.argsort(-self._entered[active[places]], kind="stable")[: int(KEPT * self._size)]
            ]
        for priority, ways in ((rising, 2), (falling, 1)):
            priority[chosen] = -np.inf
            count = (self._size - len(chosen)) // ways
            worst = np.argpartition(priority, -count)[-count:]
            chosen = np.r_[chosen, worst[priority[worst] > -np.inf]]
        return np.sort(chosen)

    def _step(self, rows: np.ndarray) -> None:
        points, before = self._gram.points[rows], self._alpha[rows]
        problem = Subproblem(
            self._gram.tile(points, points), self._y[rows], self._C[rows], before, self._scores.values[rows]
        )
        care = 0.01**self._failures
        accuracy = float(np.clip(self._gap * ACC, 1e-11, 1e-3)) * care
        step = problem.solve(self._solver, max(accuracy, 1e-13), NEG * self._level() * care, self._plan.tuned)
        self._steps += 1
        self._entered[rows[~np.isin(rows, self._last)]], self._last = self._steps, rows
        if step is None or not -1e-13 * self._dual <= step.gain < np.inf or (step.alpha == before).all():
            self._failures += 1
            return
        self._failures = max(self._failures - 1, 0)
        changed = step.alpha != before
        self._scores.move(rows[changed], ((step.alpha - before) * self._y[rows])[changed])
        self._alpha[rows], self._b, self._dual = step.alpha, step.intercept, self._dual + step.gain
        self._progress(f"step {self._steps}, gap {self._gap:.1e}")

    def _estimate(self, alpha: Vector, slack: Vector, C: Vector) -> float:
        """The relative gap at the last step's intercept, if the resting rows are still content."""
        worst = max(-float(slack.min()), 0.0)
        stretching = 2 * self._dual * worst if worst < MAX_STRETCH - 1 or np.isinf(C[0]) else np.inf
        violations = np.inf if np.isinf(C[0]) else float(C @ np.maximum(-slack, 0))
        return (
            abs(float(alpha @ slack) + min(violations, stretching)) / self._dual if self._dual > 0 else np.inf
        )

    def _level(self) -> float:
        """The error in the free rows' scores that would explain the present gap."""
        free = self._last[(self._alpha[self._last] > 0) & (self._alpha[self._last] < self._C[self._last])]
        if not (len(free) and self._dual > 0):
            return min(self._gap, 1.0)
        count = np.count_nonzero((self._alpha > 0) & (self._alpha < self._C))
        weight = min(float(self._C[free].mean()) * count / 2, 4 * self._dual)
        return min(max(self._gap, self._plan.tolerance) * self._dual / weight, 1.0)

    def _review(self) -> None:
        """The true gap over all rows, with the scores that decide it in double precision."""
        scores = self._scores
        scores.widen()
        self._measure()
        level, noise = self._level(), scores.noise()
        doubtful = (noise > level / 10) & (np.abs(self._slack()) < 30 * np.maximum(noise, level))
        if doubtful.any():
            scores.recompute(np.flatnonzero(doubtful), self._alpha * self._y)
            self._refreshes += bool(doubtful[self._last].sum() > len(self._last) / 10)
            self._measure()
        if scores.single and (self._refreshes >= MAX_REFRESHES or self._failures > 2):
            scores.use_double()

    def _measure(self) -> None:
        values = self._scores.values
        self._b = float(np.mean(hinge.best_intercepts(values, self._y, self._C)))
        squared_norm = float((self._alpha * self._y) @ values)
        self._dual = float(self._alpha.sum()) - squared_norm / 2
        upper = hinge.primal_value(squared_norm, self._slack() + 1, self._C, MAX_STRETCH)
        self._gap = hinge.relative_gap(self._dual, upper)

    def _slack(self) -> Vector:
        return self._y * (self._scores.values + self._b) - 1

    def _shrink(self) -> None:
        """Rests the rows that are held at a bound by more than the others are still likely to move."""
        slack, alpha = self._slack(), self._alpha
        comfort = np.where(alpha <= 0, slack, np.where(alpha >= self._C, -slack, -np.abs(slack)))
        unrest = -float(np.partition(comfort, k := min(self._size // 4, len(slack) - 1))[k])
        least = np.partition(comfort, k := min(2 * self._size, len(slack) - 1))[k]
        active = np.flatnonzero((comfort <= max(REACH * unrest, 0)) | (comfort <= least))
        if len(active) < len(slack) / 2 and np.ptp(self._y[active]):
            self._scores.shrink(active)
