"""Kernels whose feature map φ is small enough to write down: linear, and poly on few columns.

Working with φ(x) and w loses half as many digits as working with K.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb, factorial, prod

import numpy as np

from formulations.problems import Matrix, Vector
from harness.svm import columns
from harness.svm.kernel import Kernel

MAX_MONOMIALS = 1000
MAX_ENTRIES = 30_000_000


def dimension(X: Matrix, kernel: Kernel) -> int | None:
    """The length of φ(x), if it is written down."""
    m, n = X.shape
    if kernel.name == "linear":
        return int(n)
    if kernel.name != "poly" or kernel.coef0 < 0:
        return None
    count = comb(n + (kernel.coef0 > 0) + kernel.degree - 1, kernel.degree)
    return count if count <= MAX_MONOMIALS and m * count <= MAX_ENTRIES else None


def feature_map(X: Matrix, kernel: Kernel) -> Matrix:
    """Rows φ(x) with φ(x)·φ(z) = K(x, z), by the multinomial theorem."""
    if kernel.name == "linear":
        return X
    base = np.sqrt(kernel.gamma) * columns.dense(X)
    if kernel.coef0 > 0:
        base = np.column_stack([base, np.full(len(base), np.sqrt(kernel.coef0))])
    monomials = []
    for factors in combinations_with_replacement(range(base.shape[1]), kernel.degree):
        orderings = factorial(kernel.degree) / prod(map(factorial, Counter(factors).values()))
        monomials.append(np.sqrt(orderings) * base[:, factors].prod(axis=1))
    return np.column_stack(monomials)


@dataclass(frozen=True, eq=False)
class Features:
    """φ of the training rows without its empty columns, and with the far-off ones moved to the origin."""

    matrix: Matrix
    used: np.ndarray
    centres: Vector
    sizes: Vector
    """The largest magnitude in each column of `matrix`."""
    noise: Vector
    """How far rounding in φ may have moved each column's entries."""
    width: int

    @classmethod
    def of(cls, X: Matrix, kernel: Kernel) -> "Features":
        phi = feature_map(X, kernel)
        used = columns.nonzero_columns(phi)
        matrix = columns.take_columns(phi, used)
        low, high = columns.ranges(matrix)
        centres = columns.far_centres(low, high)
        roundings = 0 if kernel.name == "linear" else kernel.degree + 1
        noise = roundings * columns.EPS * np.maximum(high, -low)
        sizes = np.maximum(high - centres, centres - low)
        return cls(columns.shifted(matrix, centres), used, centres, sizes, noise, phi.shape[1])

    def widened(self, w: Vector) -> Vector:
        """A vector over the used columns as one over all of φ."""
        whole = np.zeros(self.width)
        whole[self.used] = w
        return whole
