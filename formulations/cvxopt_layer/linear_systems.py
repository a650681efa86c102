"""The two linear systems behind every interior-point step, each by one Cholesky factorisation."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack

from formulations.cvxopt_layer.normal_matrix import NormalMatrix
from formulations.problems import Matrix, Vector

Bordered = Callable[[Vector, float], tuple[Vector, float]]
Saddle = Callable[[Vector, Vector], tuple[Vector, Vector, Vector]]

ALWAYS_BY_FEATURES = 200
"""Up to this many features cost nothing, and going through them copes better with mixed scales."""


def cholesky(S: Vector, diagonal: Vector, work: Vector) -> Callable[[Vector], Vector]:
    """Solves with S + diag(diagonal), factored in `work`. S is symmetric and stays as it is."""
    total = S.diagonal() + diagonal
    # Near the optimum rounding can make the matrix indefinite. A slightly damped step still converges.
    for damping in (0.0, 1e-14, 1e-12, 1e-9):
        np.copyto(work, S)
        np.fill_diagonal(work, total * (1 + damping))
        L, failed = lapack.dpotrf(work.T, lower=True, overwrite_a=True, clean=False)
        if not failed:
            return lambda t: blas.dtrsv(L, blas.dtrsv(L, t, lower=True), lower=True, trans=True)
    raise ArithmeticError("the KKT matrix is singular")


def bordered(Q: Vector, y: Vector) -> Callable[[Vector], Bordered]:
    """For a diagonal E: (a, b) from (Q + E) a + y b = t and y·a = g."""
    work = np.empty(Q.shape)

    def factor(E: Vector) -> Bordered:
        inverse = cholesky(Q, E, work)
        along_y = inverse(y)
        curvature = y @ along_y

        def solve(t: Vector, g: float) -> tuple[Vector, float]:
            a = inverse(t)
            b = float((y @ a - g) / curvature)
            return a - b * along_y, b

        return solve

    return factor


def saddle(Z: Matrix, y: Vector, weights: Vector) -> Callable[[Vector], Saddle]:
    """For a diagonal E: (a, u, Bu) from E a + B u = t and Bᵀa - R u = g.

    B is [Z y] and R is diag(weights, 0). It factors a matrix of the smaller dimension of Z.
    """
    m, n = Z.shape
    return (_by_features if n <= max(m, ALWAYS_BY_FEATURES) else _by_rows)(Z, y, weights)


def _by_features(Z: Matrix, y: Vector, weights: Vector) -> Callable[[Vector], Saddle]:
    R = np.r_[weights, 0.0]
    normal, work = NormalMatrix(Z, y), np.empty((len(R), len(R)))

    def factor(E: Vector) -> Saddle:
        inverse = normal.factor(1 / E, lambda S: cholesky(S, R, work))

        def solve(t: Vector, g: Vector) -> tuple[Vector, Vector, Vector]:
            scaled = t / E
            u = inverse(np.r_[Z.T @ scaled, y @ scaled] - g)
            scores = Z @ u[:-1] + y * u[-1]
            return (t - scores) / E, u, scores

        return solve

    return factor


def _by_rows(Z: Matrix, y: Vector, weights: Vector) -> Callable[[Vector], Saddle]:
    Q = (Z * (1 / weights)) @ Z.T
    system = bordered(Q.toarray() if sparse.issparse(Q) else Q, y)

    def factor(E: Vector) -> Saddle:
        solve_rows = system(E)

        def solve(t: Vector, g: Vector) -> tuple[Vector, Vector, Vector]:
            a, b = solve_rows(t + Z @ (g[:-1] / weights), g[-1])
            w = (Z.T @ a - g[:-1]) / weights
            return a, np.r_[w, b], Z @ w + y * b

        return solve

    return factor
