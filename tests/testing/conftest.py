import cvxpy as cp
import numpy as np
import pytest

from harness.testing import cases

TIGHT = {"solver": cp.CLARABEL, "tol_gap_abs": 1e-11, "tol_gap_rel": 1e-11, "tol_feas": 1e-11}


@pytest.fixture(scope="session")
def named():
    return {case.name: case for case in cases()}


@pytest.fixture(scope="session")
def dual():
    """α of a tutorial's dual, with room for a mistake."""

    def solve(K, y, C, hessian=1.0, balanced=True):
        alpha = cp.Variable(len(y), nonneg=True)
        cost = cp.quad_form(alpha, cp.psd_wrap(hessian * K * np.outer(y, y))) / 2 - cp.sum(alpha)
        rows = [y @ alpha == 0] * balanced + [alpha <= C] * bool(np.isfinite(C).all())
        cp.Problem(cp.Minimize(cost), rows).solve(**TIGHT)
        return alpha.value

    return solve


@pytest.fixture(scope="session")
def primal():
    def solve(X, y, C):
        w, b = cp.Variable(X.shape[1]), cp.Variable()
        losses = cp.pos(1 - cp.multiply(y, X @ w + b))
        cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + cp.sum(cp.multiply(C, losses)))).solve(**TIGHT)
        return w.value, b.value

    return solve
