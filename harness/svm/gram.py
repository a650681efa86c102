"""Kernel values between rows, a tile at a time."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from formulations.problems import Matrix, Vector
from harness.svm import columns, tiles
from harness.svm.kernel import Kernel

DENSE_FROM = 0.02
"""From this density the BLAS beats a sparse product."""
MAX_DENSE_ENTRIES = 200_000_000
FEW_COLUMNS = 8
"""So few columns are cheap to subtract one by one, which is exact where expanding the square is not."""
MAX_EXPONENT = 300.0
"""The largest γ‖x‖² at which ‖x‖² + ‖z‖² - 2 x·z keeps enough digits."""


@dataclass(frozen=True, eq=False)
class Points:
    """Rows as one kernel wants them: arrays with an entry per row, and a table that they index."""

    parts: tuple[Any, ...]
    table: Any = None

    def __len__(self) -> int:
        return int(self.parts[0].shape[0])

    def __getitem__(self, rows: slice | np.ndarray) -> "Points":
        return Points(tuple(part[rows] for part in self.parts), self.table)

    @property
    def dtype(self) -> Any:
        return self.parts[0].dtype if self.table is None else self.table.dtype

    def single(self) -> "Points":
        """In single precision, where that saves time."""
        if self.table is not None:
            return self
        return Points((*(part.astype(np.float32) for part in self.parts[:2]), *self.parts[2:]))


class Gram(ABC):
    """K - offset, on data moved by whatever leaves the optimum as it is."""

    points: Points
    """The training rows."""
    sizes: Vector
    """The entry (i, j) is at most sizes_i × sizes_j in magnitude."""
    roundings = 1.0
    """Its error is at most this many roundings of that bound."""
    offset = 0.0

    @abstractmethod
    def embed(self, X: Matrix) -> Points: ...

    @abstractmethod
    def tile(self, left: Points, right: Points) -> Any: ...

    def block(self, left: Points, right: Points) -> Vector:
        result = np.empty((len(left), len(right)), left.dtype)

        def fill(rows: slice) -> None:
            for others in tiles.spans(len(right), 2 * tiles.SIDE):
                result[rows, others] = self.tile(left[rows], right[others])

        tiles.each(fill, tiles.spans(len(left)))
        return result

    def times(self, left: Points, right: Points, coefficients: Vector) -> Vector:
        """block(left, right) @ coefficients, without ever holding the block."""
        result = np.zeros((len(left), *coefficients.shape[1:]))
        weights = coefficients.astype(left.dtype)

        def fill(rows: slice) -> None:
            for others in tiles.spans(len(right), 2 * tiles.SIDE):
                result[rows] += self.tile(left[rows], right[others]) @ weights[others]

        tiles.each(fill, tiles.spans(len(left)))
        return result


def gram_of(X: Matrix, kernel: Kernel) -> Gram:
    if kernel.name == "precomputed":
        return _Precomputed(X)
    if kernel.name == "rbf":
        return _Radial(X, kernel.gamma)
    return _Polynomial(X, kernel if kernel.name == "poly" else Kernel("poly", 1.0, 1, 0.0))


def _worth_dense(X: Matrix) -> bool:
    entries = X.shape[0] * X.shape[1]
    return not sparse.issparse(X) or (X.nnz >= DENSE_FROM * entries and entries <= MAX_DENSE_ENTRIES)


def _stored(X: Matrix, dense: bool) -> Matrix:
    return columns.dense(X) if dense else sparse.csr_array(X)


class _Precomputed(Gram):
    def __init__(self, K: Matrix) -> None:
        self.points = self.embed(K)
        self.sizes = np.sqrt(np.abs(K.diagonal()))

    def embed(self, X: Matrix) -> Points:
        return Points((np.arange(X.shape[0]),), columns.dense(X))

    def tile(self, left: Points, right: Points) -> Any:
        return left.table[np.ix_(left.parts[0], right.parts[0])]


class _Polynomial(Gram):
    def __init__(self, X: Matrix, kernel: Kernel) -> None:
        self._kernel, self._used = kernel, columns.nonzero_columns(X)
        self._dense = _worth_dense(columns.take_columns(X, self._used))
        self.points = self.embed(X)
        self.sizes = (columns.squared_norms(self.points.parts[0]) + abs(kernel.coef0)) ** (kernel.degree / 2)
        self.roundings = float(kernel.degree)

    def embed(self, X: Matrix) -> Points:
        return Points((_stored(columns.take_columns(X, self._used), self._dense) * self._kernel.gamma**0.5,))

    def tile(self, left: Points, right: Points) -> Any:
        base = columns.dense(left.parts[0] @ right.parts[0].T)
        base += self._kernel.coef0
        power = base if self._kernel.degree == 1 else base * base
        for _ in range(self._kernel.degree - 2):  # Many times faster than `**`, which calls pow.
            power *= base
        return power


class _Radial(Gram):
    """Most columns go through one matrix product. Those too wide for that are subtracted exactly."""

    def __init__(self, X: Matrix, gamma: float) -> None:
        self._gamma, self._used = gamma, columns.nonzero_columns(X)
        used = columns.take_columns(X, self._used)
        self._dense = _worth_dense(used)
        low, high = columns.ranges(used)
        centres = columns.far_centres(low, high)
        reach = gamma * np.maximum(high - centres, centres - low) ** 2
        exact = (reach > MAX_EXPONENT / min(len(reach), 30)) | (len(reach) <= FEW_COLUMNS)
        self._exact, self._bulk = np.flatnonzero(exact), np.flatnonzero(~exact)
        self._centres = centres[self._bulk]
        self.points = self._embed(used, np.zeros(X.shape[0]))

        largest = float(self.points.parts[1].max())
        farthest = 4 * largest + gamma * float(np.sum((high - low)[exact] ** 2))
        # A nearly constant kernel keeps its digits as K - 1.
        self.offset = 1.0 if farthest < 1 else 0.0
        self.sizes = np.full(X.shape[0], min(farthest, 1.0) ** 0.5)
        self.roundings = 1 + largest

    def embed(self, X: Matrix) -> Points:
        unused = X.copy()
        if sparse.issparse(X):
            unused.data[np.isin(X.indices, self._used)] = 0
        else:
            unused[:, self._used] = 0
        return self._embed(columns.take_columns(X, self._used), columns.squared_norms(unused))

    def _embed(self, used: Matrix, beyond: Vector) -> Points:
        """`beyond` is each row's squared length in the columns where every training row is 0."""
        bulk = columns.shifted(_stored(columns.take_columns(used, self._bulk), self._dense), self._centres)
        exponents = self._gamma * (columns.squared_norms(bulk) + beyond)
        return Points((bulk, exponents, columns.dense(columns.take_columns(used, self._exact))))

    def tile(self, left: Points, right: Points) -> Any:
        (x, x_squared, x_exact), (z, z_squared, z_exact) = left.parts, right.parts
        exponent = columns.dense(x @ z.T)
        exponent *= 2 * self._gamma
        exponent -= x_squared[:, None]
        exponent -= z_squared
        if len(self._exact):
            exponent -= self._gamma * cdist(x_exact, z_exact, "sqeuclidean")
        if self.offset:
            return np.expm1(exponent, out=exponent)
        # Smaller values would be subnormal in later products, which is many times slower.
        np.maximum(exponent, -40 if exponent.dtype == np.float32 else -300, out=exponent)
        return np.exp(exponent, out=exponent)
