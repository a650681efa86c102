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
from harness.svm.products import Layout, products

FEW_COLUMNS = 8
"""So few columns are cheap to subtract one by one, which is exact where expanding the square is not."""
MAX_EXPONENT = 300.0
"""The largest γ‖x‖² at which ‖x‖² + ‖z‖² - 2 x·z keeps enough digits."""
LEAST_EXPONENT = {4: -40, 8: -300}
"""By bytes of precision. Smaller values would be subnormal in later products, which is many times slower."""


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
    work = 0.0
    """About how many multiplications an entry takes."""

    @abstractmethod
    def embed(self, X: Matrix) -> Points: ...

    @abstractmethod
    def tile(self, left: Points, right: Points) -> Any: ...

    def block(self, left: Points, right: Points) -> Vector:
        result = np.empty((len(left), len(right)), left.dtype)

        pieces = _pieces(right)

        def fill(rows: slice) -> None:
            some = left[rows]
            for span, others in pieces:
                result[rows, span] = self.tile(some, others)

        tiles.each(fill, tiles.spans(len(left)))
        return result

    def times(self, left: Points, right: Points, coefficients: Vector) -> Vector:
        """block(left, right) @ coefficients, without ever holding the block."""
        result = np.zeros((len(left), *coefficients.shape[1:]))
        weights, pieces = coefficients.astype(left.dtype), _pieces(right)

        def fill(rows: slice) -> None:
            some = left[rows]
            for span, others in pieces:
                # The shorter side goes first, since a tile copies that one.
                short = len(others) < len(some)
                result[rows] += (self.tile(others, some).T if short else self.tile(some, others)) @ weights[
                    span
                ]

        tiles.each(fill, tiles.across(len(left), len(right)))
        return result


def _pieces(points: Points) -> list[tuple[slice, Points]]:
    return [(span, points[span]) for span in tiles.spans(len(points), 2 * tiles.SIDE)]


def gram_of(X: Matrix, kernel: Kernel) -> Gram:
    if kernel.name == "precomputed":
        return _Precomputed(X)
    if kernel.name == "rbf":
        return _Radial(X, kernel.gamma)
    return _Polynomial(X, kernel if kernel.name == "poly" else Kernel("poly", 1.0, 1, 0.0))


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
        self._kernel, self._used = kernel, columns.stored_columns(X)
        used = columns.take_columns(X, self._used)
        self._layout = Layout.of(used, np.arange(used.shape[1]))
        self.points = Points(self._layout.arrange(used))
        self.sizes = (kernel.gamma * columns.squared_norms(used) + abs(kernel.coef0)) ** (kernel.degree / 2)
        self.roundings, self.work = float(kernel.degree), self._layout.work

    def embed(self, X: Matrix) -> Points:
        return Points(self._layout.arrange(columns.take_columns(X, self._used)))

    def tile(self, left: Points, right: Points) -> Any:
        base = products(*left.parts, *right.parts)
        base *= self._kernel.gamma
        base += self._kernel.coef0
        power = base if self._kernel.degree == 1 else base * base
        for _ in range(self._kernel.degree - 2):  # Many times faster than `**`, which calls pow.
            power *= base
        return power


class _Radial(Gram):
    """Most columns go through one matrix product. Those too wide for that are subtracted exactly."""

    def __init__(self, X: Matrix, gamma: float) -> None:
        self._gamma, self._used = gamma, columns.stored_columns(X)
        used = columns.take_columns(X, self._used)
        low, high = columns.ranges(used)
        self._centres = columns.far_centres(low, high)
        reach = gamma * np.maximum(high - self._centres, self._centres - low) ** 2
        exact = (reach > MAX_EXPONENT / min(len(reach), 30)) | (len(reach) <= FEW_COLUMNS)
        self._exact, self._layout = np.flatnonzero(exact), Layout.of(used, np.flatnonzero(~exact))
        self.points = self._embed(used, 0.0)

        largest = -float(self.points.parts[0][:, -2].min())
        farthest = 4 * largest + gamma * float(np.sum((high - low)[exact] ** 2))
        # A nearly constant kernel keeps its digits as K - 1.
        self.offset = 1.0 if farthest < 1 else 0.0
        self.sizes = np.full(X.shape[0], min(farthest, 1.0) ** 0.5)
        self.roundings, self.work = 1 + largest, self._layout.work + 20 * len(self._exact)
        self._may_vanish = farthest > -LEAST_EXPONENT[4]

    def embed(self, X: Matrix) -> Points:
        beyond: Vector | float = 0.0
        if len(self._used) < X.shape[1]:
            unused = sparse.csr_array(X, copy=True)
            unused.data[np.isin(unused.indices, self._used)] = 0
            beyond = columns.squared_norms(unused)
        return self._embed(columns.take_columns(X, self._used), beyond)

    def _embed(self, used: Matrix, beyond: Vector | float) -> Points:
        """Rows (x, -γ‖x‖², 1). `beyond` is the squared length in columns where every training row is 0."""
        common, rare = self._layout.arrange(used, spare=2)
        if self._centres.any():  # A far-off column holds no zero, so it is a common one.
            common[:, :-2] -= self._centres[self._layout.common]
        lengths = columns.squared_norms(common[:, :-2]) + beyond
        if rare.shape[1]:
            lengths += columns.squared_norms(rare)
        common[:, -2], common[:, -1] = -self._gamma * lengths, 1
        return Points((common, rare, columns.dense(columns.take_columns(used, self._exact))))

    def tile(self, left: Points, right: Points) -> Any:
        (x, x_rare, x_exact), (z, z_rare, z_exact) = left.parts, right.parts
        # (2γx, 1, -γ‖x‖²)·(z, -γ‖z‖², 1) is the whole exponent, with no further pass over the tile.
        mirrored = x * (2 * self._gamma)
        mirrored[:, -2:] = x[:, :-3:-1]
        exponent = products(mirrored, x_rare * (2 * self._gamma), z, z_rare)
        if len(self._exact):
            exponent -= self._gamma * cdist(x_exact, z_exact, "sqeuclidean")
        if self.offset:
            return np.expm1(exponent, out=exponent)
        if self._may_vanish:
            np.maximum(exponent, LEAST_EXPONENT[exponent.itemsize], out=exponent)
        return np.exp(exponent, out=exponent)
