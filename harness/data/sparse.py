"""CSR matrices, handled without any array as long as the matrix is wide."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def build(data: NDArray[Any], indices: NDArray[Any], indptr: NDArray[Any], width: int) -> Any:
    index = np.int32 if len(data) < 2**31 else np.int64
    parts = data, indices.astype(index, copy=False), indptr.astype(index, copy=False)
    return csr_array(parts, shape=(len(indptr) - 1, width))


def canonical(matrix: Any) -> Any:
    """A float64 copy with sorted indices and neither duplicates nor stored zeros."""
    copy = csr_array(matrix, dtype=np.float64, copy=True)
    copy.sum_duplicates()
    copy.eliminate_zeros()
    return build(copy.data, copy.indices, copy.indptr, copy.shape[1])


def compact(matrix: Any) -> tuple[NDArray[Any], Any]:
    """The columns in use, and the matrix of those alone."""
    columns, indices = np.unique(matrix.indices, return_inverse=True)
    return columns, build(matrix.data.copy(), indices, matrix.indptr, len(columns))


def repeated(values: NDArray[Any], columns: NDArray[Any], shape: tuple[int, int]) -> Any:
    """The matrix whose every row holds `values` in `columns`."""
    rows, width = shape
    return build(np.tile(values, rows), np.tile(columns, rows), np.arange(rows + 1) * len(columns), width)


def per_entry(matrix: Any, columns: NDArray[Any], values: NDArray[Any], default: float) -> NDArray[Any]:
    """For each stored entry, the value given for its column."""
    position = np.searchsorted(columns, matrix.indices)
    known = np.append(columns, -1)[position] == matrix.indices
    return np.where(known, np.append(values, default)[position], default)
