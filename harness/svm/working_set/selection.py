"""Which rows the next step works on."""

import numpy as np

from formulations.problems import Vector
from harness.svm.working_set.subproblem import is_free

KEPT = 0.4
"""The share of a step's rows that are free rows of the step before. Without them the steps zigzag."""
ALL_FREE = 0.6
"""Free rows that fit in this share of a step are all kept."""


class Selector:
    def __init__(self, y: Vector, C: Vector, curvature: Vector) -> None:
        self._y, self._C, self._curvature = y, C, curvature
        self.last = np.zeros(0, int)
        """The rows of the latest step."""
        self._entered, self._clock = np.zeros(len(y), int), 0
        self._random = np.random.default_rng(0)

    def choose(self, active: np.ndarray, alpha: Vector, slack: Vector, size: int, whole: bool) -> np.ndarray:
        """`size` of the active rows, whose α and margin slack are given. `whole` asks for all free rows."""
        rows = active if len(active) <= size else active[self._places(active, alpha, slack, size, whole)]
        self._clock += 1
        self._entered[rows[~np.isin(rows, self.last)]], self.last = self._clock, rows
        return rows

    def _places(self, active: np.ndarray, alpha: Vector, slack: Vector, size: int, whole: bool) -> np.ndarray:
        """Free rows of the last step, newest first, then the worst violators in each direction."""
        y, C = self._y[active], self._C[active]
        free = is_free(alpha, C)
        last = np.searchsorted(active, self.last).clip(max=len(active) - 1)
        last = last[(active[last] == self.last) & free[last]]
        if np.count_nonzero(free) <= (0.95 if whole else ALL_FREE) * size:
            chosen = np.flatnonzero(free)
        else:
            chosen = last[np.argsort(-self._entered[active[last]], kind="stable")[: int(KEPT * size)]]

        # While most rows land on a bound, the worst violators are alike and mend one another. Scatter them.
        scatter = 1 - 2 * len(last) / max(len(self.last), 1)
        for direction, ways in ((y, 2), (-y, 1)):  # Raising αy, then lowering it.
            count, wish = (size - len(chosen)) // ways, -direction * slack
            able = ((direction > 0) & (alpha < C)) | ((direction < 0) & (alpha > 0))
            able[chosen] = False
            eager = able & (wish > 0)
            some = np.flatnonzero(eager if np.count_nonzero(eager) >= count else able)
            if len(some) > count:
                # How far a row would move on its own, as a change in its own score.
                room = np.where(direction[some] > 0, C[some] - alpha[some], alpha[some])
                priority = np.minimum(wish[some], room * self._curvature[active[some]])
                if scatter > 0:
                    priority *= self._random.standard_exponential(len(some)) ** -scatter
                some = some[np.argpartition(-priority, count)[:count]]
            chosen = np.r_[chosen, some]
        return np.sort(chosen)
