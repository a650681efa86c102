"""The scores K(αy) as α moves: cached, shrunk to the rows in play, in single precision while it serves."""

from typing import Any

import numpy as np

from formulations.problems import Vector
from harness.svm import tiles
from harness.svm.gram import Gram, Points
from harness.svm.working_set.cache import RowCache

NARROW_SHARE = 0.25
"""Of the cache's memory, for rows cut down to the active columns."""
COSTLY_FROM = 200
"""Multiplications for an entry from which computing it again takes longer than touching new memory."""
SINGLE_ROUNDING = float(np.finfo(np.float32).eps) / 2


class Scores:
    """`values` is current on the `active` rows. The others catch up in `widen`."""

    _wide: RowCache
    _narrow: RowCache | None
    _last: tuple[np.ndarray, RowCache] | None

    def __init__(self, gram: Gram, cache_bytes: int, single: bool) -> None:
        self._gram, m = gram, len(gram.points)
        self.values, self.active = np.zeros(m), np.arange(m)
        self._pending, self.costly = np.zeros(m), gram.work >= COSTLY_FROM
        self._variance, self._variance_when_exact = 0.0, np.zeros(m)
        # Pages are only paid for once they are written.
        shares = (1 - NARROW_SHARE, NARROW_SHARE)
        self._memory = [np.empty(max(min(int(cache_bytes * share) // 8, m * m), m)) for share in shares]
        self._use(gram.points.single() if single else gram.points)

    @property
    def single(self) -> bool:
        return bool(self._points.dtype == np.float32)

    def use_double(self) -> None:
        self._use(self._gram.points)

    def noise(self) -> Vector:
        """The likely error of each score, from single precision."""
        return np.sqrt(self._variance - self._variance_when_exact) * self._gram.sizes

    def move(self, rows: np.ndarray, change: Vector, again: np.ndarray) -> None:
        """`change` is that of αy on these rows. Those likely to move `again` are cached."""
        if self.single:
            spread = SINGLE_ROUNDING * self._gram.roundings * self._gram.sizes[rows] * change
            self._variance += float(spread @ spread)
        if self._narrow is None:
            cached = again | (self._wide.slot[rows] >= 0)
            self.values += self._wide.combine(rows[cached], change[cached])
            self._add(slice(None), rows[~cached], change[~cached])
        else:
            self.values[self.active] += self._narrow.combine(rows, change)
            self._pending[rows] += change

    def shrink(self, active: np.ndarray) -> None:
        """Follows only these rows until `widen`."""
        if self._last and len(self._last[0]) < 1.6 * len(active) and np.isin(active, self._last[0]).all():
            self.active, self._narrow = self._last  # A few needless columns cost less than a new cache.
            return
        columns = self._points[active]

        def fill(rows: np.ndarray, table: Any, slots: np.ndarray) -> None:
            sources = self._wide.slot[rows]
            for source, slot in zip(
                sources[sources >= 0].tolist(), slots[sources >= 0].tolist(), strict=True
            ):
                self._wide.table[source].take(active, out=table[slot], mode="clip")
            self._compute(rows[sources < 0], columns, table, slots[sources < 0])

        self._last = active, RowCache(len(self.values), len(active), columns.dtype, self._memory[1], fill)
        self.active, self._narrow = self._last

    def widen(self) -> None:
        if self._narrow is None:
            return
        m, moved = len(self.values), np.flatnonzero(self._pending)
        resting = np.delete(np.arange(m), self.active)
        if self.costly:  # They will be needed whole again, every time that they have moved.
            self._wide.fetch(moved[self._wide.slot[moved] < 0][: self._wide.room])
        cached, others = moved[self._wide.slot[moved] >= 0], moved[self._wide.slot[moved] < 0]
        self.values[resting] += self._wide.combine(cached, self._pending[cached])[resting]
        self._add(resting, others, self._pending[others])
        self._pending[:], self.active, self._narrow = 0, np.arange(m), None

    def recompute(self, rows: np.ndarray, coefficients: Vector) -> None:
        """These rows' scores afresh, in double precision."""
        points, support = self._gram.points, np.flatnonzero(coefficients)
        self.values[rows] = self._gram.times(points[rows], points[support], coefficients[support])
        self._variance_when_exact[rows] = self._variance

    def _add(self, targets: slice | np.ndarray, rows: np.ndarray, change: Vector) -> None:
        """Moves the targets' scores by kernel rows that are computed and not kept."""
        if len(rows):
            self.values[targets] += self._gram.times(self._points, self._points[rows], change)[targets]

    def _use(self, points: Points) -> None:
        def fill(rows: np.ndarray, table: Any, slots: np.ndarray) -> None:
            self._compute(rows, points, table, slots)

        self._points = points
        self._narrow = self._last = None
        self._wide = RowCache(len(points), len(points), points.dtype, self._memory[0], fill)

    def _compute(self, rows: np.ndarray, columns: Points, table: Any, slots: np.ndarray) -> None:
        if not len(rows):
            return
        left = self._points[rows]

        def work(span: slice) -> None:
            table[slots, span] = self._gram.tile(left, columns[span])

        tiles.each(work, tiles.across(len(columns), len(rows)))
