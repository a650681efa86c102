"""A matrix as two: its common columns for the BLAS, and its rare ones for a sparse product."""

from typing import Any

import numpy as np
from scipy import sparse

from formulations.problems import Matrix

BLOCK_ENTRIES = 1 << 19
SAMPLE_ROWS = 2000


def is_rare(X: Matrix, below: float) -> np.ndarray:
    """Which columns are nonzero in less than this share of the rows."""
    sample = X[:: max(X.shape[0] // SAMPLE_ROWS, 1)]
    return np.asarray((sample != 0).sum(axis=0) < below * sample.shape[0])


def split(X: Matrix, common: np.ndarray, rare: np.ndarray, spare: int, dtype: Any) -> tuple[Any, Any]:
    """X[:, common] as an array with `spare` unset columns at its end, and X[:, rare] as a sparse array."""
    m = X.shape[0]
    array = np.empty((m, len(common) + spare), dtype)
    if sparse.issparse(X):
        array[:, : len(common)] = X[:, common].toarray()
        return array, sparse.csr_array(X[:, rare], dtype=dtype)
    step, places, values = max(BLOCK_ENTRIES // max(X.shape[1], 1), 1), [], []
    for first in range(0, max(m, 1), step):  # In blocks, so that X is read from memory once.
        block = X[first : first + step]
        array[first : first + step, : len(common)] = block.take(common, 1)
        entries = block.take(rare, 1).ravel()
        nonzero = np.flatnonzero(entries != 0)
        places.append(nonzero + first * len(rare))
        values.append(entries[nonzero])
    coordinates = np.divmod(np.concatenate(places), max(len(rare), 1))
    return array, sparse.csr_array((np.concatenate(values), coordinates), (m, len(rare)), dtype=dtype)
