"""Column operations that treat dense and sparse matrices alike, and keep the sparse ones sparse."""

import math

import numpy as np
from scipy import sparse

from formulations.problems import Matrix, Vector

EPS = float(np.finfo(np.float64).eps)


def rounding(terms: int) -> float:
    """The error allowed for a sum of this many terms, relative to the sum of their magnitudes."""
    return EPS * (2 + math.sqrt(terms) / 8)


def dense(X: Matrix) -> Vector:
    return np.asarray(X.toarray() if sparse.issparse(X) else X)


def nonzero_columns(X: Matrix) -> np.ndarray:
    """At least one column, so that no matrix is ever empty."""
    used = np.unique(X.indices) if sparse.issparse(X) else np.flatnonzero(X.any(axis=0))
    return used if len(used) else np.zeros(1, int)


def stored_columns(X: Matrix) -> np.ndarray:
    """Those that take up memory: a sparse matrix may be far wider than the columns that it uses."""
    return nonzero_columns(X) if sparse.issparse(X) else np.arange(X.shape[1])


def take_columns(X: Matrix, columns: np.ndarray) -> Matrix:
    """X[:, columns] for sorted columns, at a cost that does not depend on the width of a sparse X."""
    if len(columns) == X.shape[1]:
        return X
    if not sparse.issparse(X):
        return X.take(columns, axis=1)
    kept = np.isin(X.indices, columns)
    starts = np.r_[0, np.cumsum(kept)][X.indptr].astype(X.indptr.dtype)
    indices = np.searchsorted(columns, X.indices[kept]).astype(starts.dtype)
    return sparse.csr_array((X.data[kept], indices, starts), shape=(X.shape[0], len(columns)))


def ranges(X: Matrix) -> tuple[Vector, Vector]:
    return dense(X.min(axis=0)).ravel(), dense(X.max(axis=0)).ravel()


def far_centres(low: Vector, high: Vector) -> Vector:
    """The midpoint of each column that lies farther from 0 than it is wide, and 0 for the others.

    Such a column holds no zero, so shifting it fills nothing in. Its entries are within a factor
    of two of the midpoint, so the subtraction is exact (Sterbenz's lemma).
    """
    far = np.maximum(low, -high) > high - low
    return np.where(far, low + (high - low) / 2, 0.0)


def shifted(X: Matrix, centres: Vector) -> Matrix:
    if not centres.any():
        return X
    if not sparse.issparse(X):
        return X - centres
    return X - sparse.csr_array(np.ones((X.shape[0], 1))) @ sparse.csr_array(centres[None, :])


def scaled(X: Matrix, rows: Vector, columns: Vector) -> Matrix:
    """diag(rows) X diag(columns), in one new matrix."""
    if sparse.issparse(X):
        values = X.data * np.repeat(rows, np.diff(X.indptr)) * columns[X.indices]
        return sparse.csr_array((values, X.indices, X.indptr), shape=X.shape)
    result = X * rows[:, None]
    if (columns != 1).any():
        result *= columns
    return result


def squared_norms(X: Matrix) -> Vector:
    return np.asarray((X * X).sum(axis=1) if sparse.issparse(X) else np.einsum("ij,ij->i", X, X))


def spread(X: Matrix) -> float:
    """The mean squared distance of the rows from their mean."""
    mean = X.mean(axis=0)
    return max(float(squared_norms(X).mean() - mean @ mean), 0.0)
