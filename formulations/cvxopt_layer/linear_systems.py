"""The two linear systems behind every interior-point step, each by one Cholesky factorisation."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack

from formulations.cvxopt_layer.normal_matrix import STEP_ERROR, Inverse, NormalMatrix
from formulations.problems import Matrix, Vector
from formulations.threads import blas_threads

Bordered = Callable[[Vector, float], tuple[Vector, float]]
Saddle = Callable[[Vector, Vector], tuple[Vector, Vector, Vector]]

SINGLE_FROM_ROWS = 800
THREADED_FROM_ROWS = 1500
ALWAYS_BY_FEATURES = 200
"""Up to this many features cost nothing, and going through them copes better with mixed scales."""


def cholesky(S: Any, diagonal: Vector, work: Any) -> Inverse:
    """Solves with S + diag(diagonal) for a symmetric S, factored in `work` and in its precision."""
    total = S.diagonal() + diagonal
    potrf, trsv = lapack.get_lapack_funcs("potrf", (work,)), blas.get_blas_funcs("trsv", (work,))
    # Near the optimum rounding can make the matrix indefinite. A slightly damped step still converges.
    for damping in (0.0, 1e-14, 1e-12, 1e-9) if work.dtype == np.float64 else (0.0,):
        np.copyto(work, S)
        np.fill_diagonal(work, total * (1 + damping))
        # SciPy's threads are not NumPy's, and once woken the two sets compete for the cores.
        with blas_threads().limit(limits=1) if len(S) < THREADED_FROM_ROWS else nullcontext():
            L, failed = potrf(work.T, lower=True, overwrite_a=True, clean=False)
        if not failed:
            break
    else:
        raise ArithmeticError("the KKT matrix is singular")
    return lambda t: trsv(L, trsv(L, t, lower=True), lower=True, trans=True).astype(np.float64, copy=False)


def bordered(Q: Vector, y: Vector) -> Callable[[Vector], Bordered]:
    """For a diagonal E: (a, b) from (Q + E) a + y b = t and y·a = g."""
    work = np.empty(Q.shape)
    single = [Q.astype(np.float32), np.empty(Q.shape, np.float32)] if len(y) >= SINGLE_FROM_ROWS else []

    def invert(E: Vector) -> tuple[Inverse, Vector]:
        """In single precision with one refinement, for as long as that gives a good step."""
        if single:
            with suppress(ArithmeticError):
                rough = cholesky(single[0], E.clip(max=1e30), single[1])

                def refined(t: Vector) -> Vector:
                    a = rough(t)
                    return a + rough(t - blas.dsymv(1.0, Q.T, a) - E * a)

                along_y = refined(y)
                if np.abs(Q @ along_y + E * along_y - y).max() < STEP_ERROR**3:
                    return refined, along_y
            single.clear()
        inverse = cholesky(Q, E, work)
        return inverse, inverse(y)

    def factor(E: Vector) -> Bordered:
        inverse, along_y = invert(E)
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
