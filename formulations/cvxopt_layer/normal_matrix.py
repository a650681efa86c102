"""Bᵀ diag(d) B for B = [Z y]: nearly all the work of a primal step on many rows."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from formulations import sparsity
from formulations.problems import Matrix, Vector

Inverse = Callable[[Vector], Vector]

BLOCK_ENTRIES = 1 << 21
"""Rows are scaled a block at a time, so that the copy stays in the processor's cache."""
RARE_BELOW = 0.03
"""A column with fewer nonzeros than this share is quicker in a sparse product than in the BLAS."""
SINGLE_FROM = 1e8
"""Multiplications from which single precision repays the check that it needs."""
STEP_ERROR = 1e-2
"""The relative error of a Newton step that the next step absorbs."""
HEAVY = 100
"""Rows with this many times the typical weight are always summed in double precision."""


class _Columns:
    """B in one precision, as a dense array of its common columns and a sparse one of the rare."""

    def __init__(self, Z: Matrix, y: Vector, is_rare: np.ndarray, dtype: Any) -> None:
        common, rare = np.flatnonzero(~is_rare), np.flatnonzero(is_rare)
        self._order = np.argsort(np.r_[common, len(is_rare), rare])
        self._common, self._rare = sparsity.split(Z, common, rare, 1, dtype)
        self._common[:, -1], self._step = y, max(BLOCK_ENTRIES // (len(common) + 1), len(common))

    def product(self, d: Vector) -> Vector:
        weights, width = d.astype(self._common.dtype)[:, None], self._common.shape[1]
        common = np.zeros((width, width))
        for first in range(0, len(d), self._step):
            rows = slice(first, first + self._step)
            block = self._common[rows] * np.sqrt(weights[rows])
            common += block.T @ block  # NumPy sees the symmetry and calls syrk.
        if not self._rare.shape[1]:
            return common
        weighted = (self._rare * weights).tocsr().T
        mixed = weighted @ self._common
        whole = np.block([[common, mixed.T], [mixed, (weighted @ self._rare).toarray()]])
        return whole.take(self._order, 0).take(self._order, 1)


class NormalMatrix:
    """Sums the many light rows in single precision for as long as the step stays accurate."""

    def __init__(self, Z: Matrix, y: Vector) -> None:
        (m, n), self._Z, self._y = Z.shape, Z, y
        large = m * n * n >= SINGLE_FROM
        self._is_rare = sparsity.is_rare(Z, RARE_BELOW) if large else np.zeros(n, bool)
        self._single = _Columns(Z, y, self._is_rare, np.float32) if large and m > 2 * n else None
        self._double: _Columns | None = None

    def factor(self, d: Vector, factorise: Callable[[Vector], Inverse]) -> Inverse:
        """`factorise` of the matrix for these row weights."""
        if self._single:
            # About as many rows as features end on the margin, with weights that grow without bound.
            heavy = d > HEAVY * np.quantile(d, 1 - 2 * len(self._is_rare) / len(d))
            whole = light = self._single.product(np.where(heavy, 0, d))
            if heavy.any():
                whole = light + _Columns(self._Z[heavy], self._y[heavy], self._is_rare, np.float64).product(
                    d[heavy]
                )
            with suppress(ArithmeticError):
                inverse = factorise(whole)
                if _amplification(inverse, light) * np.finfo(np.float32).eps < STEP_ERROR:
                    return inverse
            self._single = None
        self._double = self._double or _Columns(self._Z, self._y, self._is_rare, np.float64)
        return factorise(self._double.product(d))


def _amplification(inverse: Inverse, part: Vector) -> float:
    """How much a relative error in the entries of `part` grows in a solution, by power iteration."""
    scale = np.sqrt(part.diagonal())
    probe, growth = np.cos(np.arange(len(scale)) ** 2.0), 0.0
    for _ in range(3):
        probe = scale * inverse(scale * probe / np.linalg.norm(probe))
        growth = float(np.linalg.norm(probe))
    return growth
