"""A bounded store of kernel rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from formulations.problems import Vector
from harness.svm import tiles

SHARE = 1 << 23
"""The entries that one thread sums at a time."""
Fill = Callable[[np.ndarray, Any, np.ndarray], None]
"""Writes the kernel rows of these training rows into a table, at these slots."""


class RowCache:
    """Keeps as many rows as fit in `memory`, which is lent to it, and evicts the least recently used."""

    def __init__(self, rows: int, width: int, dtype: Any, memory: np.ndarray, fill: Fill) -> None:
        slots = min(memory.nbytes // (width * np.dtype(dtype).itemsize), rows)
        self.table = memory.view(dtype)[: slots * width].reshape(slots, width)
        self.slot = np.full(rows, -1)
        """Where each training row is, or -1."""
        self._owner, self._used = np.full(slots, -1), np.zeros(slots, int)
        self._fill, self._clock, self._filled = fill, 0, 0

    @property
    def room(self) -> int:
        return len(self.table) - self._filled

    def combine(self, rows: np.ndarray, coefficients: Vector) -> Vector:
        """Σ coefficient × row, computing the rows that are not here."""
        total = np.zeros(self.table.shape[1])
        for first in range(0, len(rows), len(self.table)):
            part = slice(first, first + len(self.table))
            total += self._sum(self.fetch(rows[part]), coefficients[part].astype(self.table.dtype))
        return total

    def _sum(self, slots: np.ndarray, weights: np.ndarray) -> Any:
        def work(span: slice) -> Any:
            # A sparse row times the table reads each cached row once, in place. Indexing would copy them.
            row = weights[span], slots[span], [0, span.stop - span.start]
            return (sparse.csr_array(row, (1, len(self.table))) @ self.table)[0]

        return sum(tiles.each(work, tiles.spans(len(slots), max(SHARE // self.table.shape[1], 2))))

    def fetch(self, rows: np.ndarray) -> np.ndarray:
        self._clock += 1
        absent = self.slot[rows] < 0
        self._used[self.slot[rows[~absent]]] = self._clock
        if count := int(absent.sum()):
            if count <= self.room:
                slots = np.arange(self._filled, self._filled + count)
            else:
                slots = np.argpartition(self._used, count - 1)[:count]
            self._filled = min(self._filled + count, len(self.table))
            evicted = self._owner[slots]
            self.slot[evicted[evicted >= 0]] = -1
            self._owner[slots], self._used[slots], self.slot[rows[absent]] = rows[absent], self._clock, slots
            self._fill(rows[absent], self.table, slots)
        return np.asarray(self.slot[rows])
