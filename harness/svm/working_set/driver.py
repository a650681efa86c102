"""Chooses the rows of each step and decides when to stop. It knows no layer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from formulations.problems import Solution, Vector
from harness.svm import columns, conditioning, hinge, tiles
from harness.svm.certificate import MAX_STRETCH
from harness.svm.gram import gram_of
from harness.svm.problem import Svm
from harness.svm.working_set.pace import Pace
from harness.svm.working_set.scores import Scores
from harness.svm.working_set.selection import Selector
from harness.svm.working_set.subproblem import Demand, Solver, Subproblem, is_free

AIM = 0.7
"""The share of the tolerance to stop at. The rest is for the certificate's rounding."""
ROUND = 10
"""All rows are looked at again whenever the gap has fallen by this factor."""
MAX_FAILURES = 6
MAX_REFRESHES = 3
"""After this many, single precision is costing more than it saves."""
STEP_ERROR = 1e-2
"""A subproblem's objective is wanted to this share of what the step before it gained."""
STRIDES = 100
"""An α may move this many times as far as any did in the step before."""
NEGLIGIBLE = 0.1
"""Putting an α on its bound may move a score by this share of the present error."""
REACH = 3.0
"""A row rests if its bound holds it by this many times the violations that are left."""
THREADED_FROM = 2500
"""Rows of a subproblem from which the BLAS gains by threads."""


@dataclass(frozen=True)
class Plan:
    rows: int
    """In a step, at first."""
    max_rows: int
    tolerance: float
    cache_bytes: int
    tuned: bool


def solve(svm: Svm, solver: Solver, plan: Plan, progress: Callable[[str], None]) -> Solution:
    moved, restore = (
        conditioning.moved_to_origin(svm) if svm.kernel.name == "linear" else (svm, lambda same: same)
    )
    # α diverges where no hard margin exists.
    with np.errstate(over="ignore", invalid="ignore"), tiles.taking_threads():
        return restore(_Driver(moved, solver, plan, progress).run())


class _Driver:
    def __init__(self, svm: Svm, solver: Solver, plan: Plan, progress: Callable[[str], None]) -> None:
        self._y, self._C, self._solver, self._plan, self._progress = svm.y, svm.C, solver, plan, progress
        self._gram, m = gram_of(svm.X, svm.kernel), len(svm.y)
        self._selector = Selector(svm.y, svm.C, np.maximum(self._gram.sizes**2, 1 / svm.C))
        largest = float(self._gram.sizes.max()) ** 2
        in_range = 1e-20 < largest < 1e20 and 1e-20 < svm.kernel.gamma < 1e20
        single = in_range and (svm.hard or largest * svm.C.max() * self._gram.roundings < 1e4)
        self._scores = Scores(self._gram, plan.cache_bytes, single)
        self._alpha, self._b, self._dual, self._gap = np.zeros(m), 0.0, 0.0, np.inf
        self._pace = Pace(plan.rows, min(plan.max_rows, m), AIM * plan.tolerance)
        self._steps, self._failures, self._refreshes = 0, 0, 0
        self._gain, self._stride, self._diverged = np.inf, np.inf, False
        # Beyond this α, rounding alone moves a score by more than the margin.
        self._ceiling = 1 / (columns.EPS * largest) if svm.hard and largest else np.inf

    def run(self) -> Solution:
        aim, status = AIM * self._plan.tolerance, "stalled"
        while self._failures < MAX_FAILURES:
            gap, dual = self._gap, self._dual
            slow = not self._round(max(min(gap, 10) / ROUND, aim * 0.9))
            if self._diverged:
                return Solution(alpha=self._alpha, status="diverged", iterations=self._steps)
            self._review()
            if self._gap <= aim:
                status = "converged"
                break
            stuck = slow and self._gap > gap / 2 and self._dual < dual * 1.01
            if stuck and not self._pace.grow() and self._dual <= dual * (1 + 1e-14):
                break
            self._pace.adjust(self._steps, self._gap, self._free())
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
        y, C = self._y[active], self._C[active]
        size, whole = self._pace.rows, self._pace.whole
        for number in range(1 if whole else 20 + 6 * np.count_nonzero(self._alpha[active]) // size):
            alpha, slack = self._alpha[active], y * (self._scores.values[active] + self._b) - 1
            if number:
                self._gap = self._estimate(alpha, slack, C)
                if self._gap <= target:
                    return True
            self._step(self._selector.choose(active, alpha, slack, size, whole))
            if self._failures >= MAX_FAILURES:
                break
        return False

    def _step(self, rows: np.ndarray) -> None:
        points, before = self._gram.points[rows], self._alpha[rows]
        K = self._gram.block(points, points)
        problem = Subproblem(
            K, self._y[rows], self._C[rows], before, self._scores.values[rows], self._plan.tuned
        )
        care = 0.01 ** (self._failures + self._pace.whole)
        # After a failure the solver is given a closer view. A whole step may have far to go.
        far = self._pace.whole and not self._failures
        reach = np.inf if far else STRIDES * self._stride * 0.01**self._failures
        with tiles.lending_threads(len(rows) >= THREADED_FROM):
            step = problem.solve(
                self._solver, Demand(STEP_ERROR * self._gain * care, NEGLIGIBLE * self._level() * care, reach)
            )
        self._steps += 1
        if step is not None and step.alpha.max() > self._ceiling:
            # A ray of the subproblem is one of the whole problem: it may prove the classes inseparable.
            self._alpha[rows], self._failures, self._diverged = step.alpha, MAX_FAILURES, True
            return
        if step is None or not -1e-13 * self._dual <= step.gain < np.inf or (step.alpha == before).all():
            self._failures += 1
            return
        self._failures = max(self._failures - 1, 0)
        self._gain = max(min(step.gain, 3 * self._gain), columns.EPS**2 * self._dual)
        self._stride = float(np.abs(step.alpha - before).max())
        changed = step.alpha != before
        # A free row will move again. One at C may, which only repays the memory if rows are costly.
        again = (step.alpha > 0) & ((step.alpha < self._C[rows]) | self._scores.costly)
        self._scores.move(rows[changed], ((step.alpha - before) * self._y[rows])[changed], again[changed])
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

    def _free(self) -> int:
        return int(np.count_nonzero(is_free(self._alpha, self._C)))

    def _level(self) -> float:
        """The error in the free rows' scores that would explain the present gap."""
        last = self._selector.last
        free = last[is_free(self._alpha[last], self._C[last])]
        if not (len(free) and self._dual > 0):
            return min(self._gap, 1.0)
        weight = min(float(self._C[free].mean()) * self._free() / 2, 4 * self._dual)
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
            self._refreshes += bool(doubtful[self._selector.last].mean() > 0.1)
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
        unrest = -float(np.partition(comfort, k := min(self._plan.rows // 4, len(slack) - 1))[k])
        least = np.partition(comfort, k := min(self._pace.rows + self._plan.rows, len(slack) - 1))[k]
        active = np.flatnonzero((comfort <= max(REACH * unrest, 0)) | (comfort <= least))
        if len(active) < len(slack) / 2 and len(np.unique(self._y[active])) == 2:
            self._scores.shrink(active)
