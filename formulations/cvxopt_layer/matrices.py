"""Block matrices that are assembled only for a solver that needs them whole."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import cvxopt
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from formulations.problems import Factor, Matrix, Vector


def column(*parts: ArrayLike) -> cvxopt.matrix:
    return cvxopt.matrix(np.hstack(parts, dtype=np.float64))


def view(vector: cvxopt.matrix) -> Vector:
    """The same memory, as a flat array."""
    return np.frombuffer(vector, dtype=np.float64) if len(vector) else np.zeros(0)


@dataclass(frozen=True, eq=False)
class Diagonal:
    entries: Vector

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.entries), len(self.entries)

    @property
    def T(self) -> Diagonal:
        return self

    def __neg__(self) -> Diagonal:
        return Diagonal(-self.entries)

    def __matmul__(self, x: Vector) -> Vector:
        return self.entries * x


def identity(size: int) -> Diagonal:
    return Diagonal(np.ones(size))


@dataclass(frozen=True, eq=False)
class Blocks:
    """sign × a grid of arrays, sparse arrays and diagonals. None is zero, and so is all right of the grid."""

    grid: list[list[Any]]
    sign: float = 1.0

    def __neg__(self) -> Blocks:
        return Blocks(self.grid, -self.sign)

    @cached_property
    def _placed(self) -> list[tuple[slice, slice, Any]]:
        def spans(lines: Any, axis: int) -> list[slice]:
            sizes = (next(block.shape[axis] for block in line if block is not None) for line in lines)
            return [slice(start, end) for start, end in pairwise(accumulate(sizes, initial=0))]

        rows, columns = spans(self.grid, 0), spans(zip(*self.grid, strict=True), 1)
        return [
            (rows[i], columns[j], block)
            for i, line in enumerate(self.grid)
            for j, block in enumerate(line)
            if block is not None
        ]

    def __call__(
        self, x: cvxopt.matrix, y: cvxopt.matrix, alpha: float = 1.0, beta: float = 0.0, trans: str = "N"
    ) -> None:
        """y := alpha M x + beta y, the form in which `solvers.coneqp` takes a matrix as a function."""
        source, target = view(x), view(y)
        target *= beta
        for rows, columns, block in self._placed:
            if trans == "N":
                target[rows] += alpha * self.sign * (block @ source[columns])
            else:
                target[columns] += alpha * self.sign * (block.T @ source[rows])

    def to_scipy(self, width: int) -> Matrix:
        def convert(block: Any) -> Matrix:
            if isinstance(block, Diagonal):
                return sparse.diags_array(block.entries)
            return None if block is None else sparse.csr_array(block)

        whole = self.sign * sparse.block_array([list(map(convert, line)) for line in self.grid], format="csr")
        whole.resize((whole.shape[0], width))
        return whole

    def to_cvxopt(self, width: int) -> cvxopt.matrix | cvxopt.spmatrix:
        """Dense if it is one full array, else sparse."""
        first = self.grid[0][0]
        if len(self._placed) == 1 and isinstance(first, np.ndarray) and first.shape[1] == width:
            return cvxopt.matrix(self.sign * first)
        entries = self.to_scipy(width).tocsc().tocoo()  # spmatrix is quick only on column order.
        return cvxopt.spmatrix(entries.data, entries.row.tolist(), entries.col.tolist(), entries.shape)


@dataclass(frozen=True, eq=False)
class QP:
    """min ½ xᵀPx + qᵀx, with Gx ≤ h and Ax = b."""

    P: Blocks
    q: cvxopt.matrix
    G: Blocks
    h: cvxopt.matrix
    A: Blocks | None = None
    b: cvxopt.matrix | None = None


def dual_qp(
    Q: Vector | Factor, p: cvxopt.matrix, G: Blocks, h: cvxopt.matrix, A: Blocks, b: cvxopt.matrix
) -> QP:
    """The QP with P = Q. A factor appends v to x, and rows to A whose multipliers are w."""
    if not isinstance(Q, Factor):
        return QP(Blocks([[Q]]), p, G, h, A, b)
    m, n = Q.Z.shape
    P = Blocks([[Diagonal(np.r_[np.zeros(m), np.ones(n)])]])
    linked = Blocks([[A.sign * A.grid[0][0], None], [Q.Z.T, -Diagonal(np.sqrt(Q.weights))]])
    return QP(P, column(view(p), np.zeros(n)), G, h, linked, column(view(b), np.zeros(n)))
