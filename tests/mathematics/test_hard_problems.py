"""Kinds of input on which solvers say "optimal" and are wrong. The default routes must certify them."""

import math

import numpy as np
import pytest

from harness.testing import assert_optimal, make_svm, parametrize_routes, solve
from harness.testing.posing import formulations_of

pytestmark = parametrize_routes("pyomo:hipo", "cvxpy:clarabel", "cvxopt:structured")

KINDS = {
    "timestamps": lambda X, y: (X * [1, 1, 86400] + [0, 0, 1.7e9], y),
    "far-from-origin": lambda X, y: (X + 1e8, y),
    "tiny": lambda X, y: (X * 1e-4, y),
    "large": lambda X, y: (X * 1e4, y),
    "huge": lambda X, y: (X * 1e8, y),
    "mixed-scales": lambda X, y: (X * [1e-4, 1, 1e8], y),
    "duplicate-rows": lambda X, y: (np.tile(X[:10], (3, 1)), np.tile(y[:10], 3)),
    "both-labels": lambda X, y: (np.vstack([X, X[:5]]), np.r_[y, -y[:5]]),
    "every-row-under-both-labels": lambda X, y: (np.vstack([X, X]), np.r_[y, -y]),
    "constant-columns": lambda X, y: (np.c_[X, 0 * y, 0 * y + 1, 0 * y - 3e7], y),
    "only-constant-columns": lambda X, y: (0 * X + 5, y),
    "collinear-columns": lambda X, y: (np.c_[X, X @ [1e3, 2, -1], X[:, 0]], y),
    "more-features-than-rows": lambda X, y: (np.sin(X @ np.arange(240).reshape(3, 80)), y),
    "one-positive-row": lambda X, y: (X, np.where(np.arange(len(y)) == 4, 1, -1)),
}


def assert_certified(svm, route):
    for formulation in formulations_of(svm):
        assert_optimal(svm, solve(svm, route, formulation).solution)


def assert_true_bounds(svm, route):
    proved = solve(svm).certificate
    for formulation in formulations_of(svm):
        found = solve(svm, route, formulation).certificate
        assert found.lower <= proved.upper
        assert proved.lower <= found.upper < math.inf


@pytest.mark.parametrize("C", [1e-4, 0.7, 1e6])
@pytest.mark.parametrize("kind", KINDS)
def test_linear(blobs, route, kind, C):
    svm = make_svm(*KINDS[kind](*blobs(0)), C=C)
    if route.solver == "clarabel" and C == 1e6 and kind in ("huge", "mixed-scales"):
        # The lower bound needs 14 digits of α, and Clarabel's multipliers of the primal have 12.
        assert_true_bounds(svm, route)
    else:
        assert_certified(svm, route)


@pytest.mark.parametrize("kind", KINDS)
def test_rbf(blobs, route, kind):
    assert_certified(make_svm(*KINDS[kind](*blobs(1)), C=13, kernel="rbf", gamma=0.3), route)


@pytest.mark.parametrize("C", [1e-4, 1e6])
@pytest.mark.parametrize("kernel", [{"kernel": "rbf"}, {"kernel": "poly", "coef0": 1.5}], ids=str)
def test_extreme_c_with_a_kernel(blobs, route, kernel, C):
    assert_certified(make_svm(*blobs(2), C=C, gamma=0.3, **kernel), route)


@pytest.mark.parametrize(
    "kind", ["timestamps", "far-from-origin", "tiny", "huge", "mixed-scales", "duplicate-rows"]
)
def test_hard_margins(blobs, route, kind):
    assert_certified(make_svm(*KINDS[kind](*blobs(3, distance=12)), C=math.inf), route)


@pytest.mark.parametrize("width", [1e-2, 1e-4, 1e-6])
def test_a_thin_hard_margin_is_measured(blobs, route, width):
    X, y = blobs(4, features=2)
    X[:, 0] = y * (width / 2 + np.abs(X[:, 0]))
    X[:4] = [[width / 2, -3], [-width / 2, -2], [-width / 2, 2], [width / 2, 3]]
    svm = make_svm(X @ [[0.6, 0.8], [-0.8, 0.6]], y, C=math.inf)
    if route.solver == "hipo" and width < 1e-5:  # It calls so thin a margin unbounded.
        assert_true_bounds(svm, route)
    else:
        assert assert_optimal(svm, solve(svm, route).solution).margin == pytest.approx(width, rel=1e-5)
