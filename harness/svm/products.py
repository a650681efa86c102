"""Inner products of rows: common columns through the BLAS, rare ones through a sparse product."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from formulations import sparsity
from formulations.problems import Matrix
from harness.svm import columns

RARE_BELOW = 0.06
"""A sparse product beats the BLAS on a column with fewer nonzeros than this share."""
MIN_RARE_COLUMNS = 128
MIN_ENTRIES = 1_000_000
"""Fewer rare columns, or a smaller matrix, do not repay a second product."""
MAX_UNPACKED_COLUMNS = 4096
"""Up to this width, one side of the sparse product is quicker as an array."""


@dataclass(frozen=True, eq=False)
class Layout:
    common: np.ndarray
    rare: np.ndarray

    @classmethod
    def of(cls, X: Matrix, chosen: np.ndarray) -> "Layout":
        """For the chosen columns of X."""
        if X.shape[0] * len(chosen) >= MIN_ENTRIES:
            rare = sparsity.is_rare(X, RARE_BELOW)[chosen]
            if rare.sum() >= MIN_RARE_COLUMNS:
                return cls(chosen[~rare], chosen[rare])
        return cls(chosen, chosen[:0])

    @property
    def work(self) -> float:
        """About how many of the BLAS's multiplications a product is worth."""
        return len(self.common) + min(len(self.rare) / 4, 500)

    def arrange(self, X: Matrix, spare: int = 0) -> tuple[Any, Any]:
        common, rare = sparsity.split(X, self.common, self.rare, spare, np.float64)
        return common, rare if len(self.rare) else rare.toarray()  # An array is much quicker to slice.


def products(x: Any, x_rare: Any, z: Any, z_rare: Any) -> Any:
    """The matrix of inner products of two sets of arranged rows."""
    result = x @ z.T
    if sparse.issparse(x_rare):
        narrow = x_rare.shape[1] <= MAX_UNPACKED_COLUMNS
        result += columns.dense(x_rare @ (z_rare.T.toarray(order="C") if narrow else z_rare.T))
    return result
