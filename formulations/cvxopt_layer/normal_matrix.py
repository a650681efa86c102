"""Bᵀ diag(d) B for B = [Z y]: nearly all the work of a primal step on many rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from formulations.problems import Matrix, Vector

Inverse = Callable[[Vector], Vector]

BLOCK_ENTRIES = 1 << 21
"""Rows are scaled a block at a time, so that the copy stays in the processor's cache."""
SPARSE_BELOW = 0.03
"""Under this density a sparse product beats the BLAS."""
SINGLE_FROM = 1e8
"""Multiplications from which single precision repays the check that it needs."""
STEP_ERROR = 1e-2
"""The relative error of a Newton step that the next step absorbs."""
HEAVY = 100
"""Rows with this many times the typical weight are always summed in double precision."""


class NormalMatrix:
    """Sums the many light rows in single precision for as long as the step stays accurate."""

    def __init__(self, Z: Matrix, y: Vector) -> None:
        m, n = Z.shape
        self._Z, self._y = Z, y
        self._sparse = sparse.issparse(Z) and Z.nnz < SPARSE_BELOW * m * n
        self._single: Any = None
        if not self._sparse and m * n * n >= SINGLE_FROM and m > 2 * n:
            self._single = np.empty((m, n + 1), np.float32)
            self._single[:, :n], self._single[:, n] = (
                Z.astype(np.float32).toarray() if sparse.issparse(Z) else Z,
                y,
            )

    def factor(self, d: Vector, factorise: Callable[[Vector], Inverse]) -> Inverse:
        """`factorise` of the matrix for these row weights."""
        rows = np.arange(len(d))
        if self._single is not None:
            heavy = d > HEAVY * np.quantile(d, 1 - self._single.shape[1] / len(d) * 2)
            light = self._sum(d, rows[~heavy], self._single.__getitem__)
            try:
                inverse = factorise(light + self._sum(d, rows[heavy], self._double))
                if _amplification(inverse, light) * np.finfo(np.float32).eps < STEP_ERROR:
                    return inverse
            except ArithmeticError:
                pass
            self._single = None
        if self._sparse:
            B = sparse.hstack([self._Z, self._y[:, None]], format="csr")
            return factorise((B.T @ (B * d[:, None])).toarray())
        return factorise(self._sum(d, rows, self._double))

    def _double(self, rows: np.ndarray) -> Vector:
        Z = self._Z[rows]
        return np.column_stack([Z.toarray() if sparse.issparse(Z) else Z, self._y[rows]])

    def _sum(self, d: Vector, rows: np.ndarray, take: Callable[[np.ndarray], Any]) -> Vector:
        width = self._Z.shape[1] + 1
        total, step = np.zeros((width, width)), max(BLOCK_ENTRIES // width, width)
        for first in range(0, len(rows), step):
            chosen = rows[first : first + step]
            block = take(chosen)
            block *= np.sqrt(d[chosen]).astype(block.dtype)[:, None]
            total += block.T @ block  # NumPy sees the symmetry and calls syrk.
        return total


def _amplification(inverse: Inverse, part: Vector) -> float:
    """Estimates how much a relative error in the entries of `part` grows in a solution, by power iteration."""
    scale = np.sqrt(part.diagonal())
    probe, growth = np.cos(np.arange(len(scale)) ** 2.0), 0.0
    for _ in range(3):
        probe = scale * inverse(scale * probe / np.linalg.norm(probe))
        growth = float(np.linalg.norm(probe))
    return growth
