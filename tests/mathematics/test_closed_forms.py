import math

import numpy as np
import pytest

from harness.testing import assert_optimal, make_svm, parametrize_routes, solve

pytestmark = parametrize_routes()


def solved(route, X, y, formulation=None, **options):
    svm = make_svm(X, y, **options)
    solution = solve(svm, route, formulation).solution
    return solution, assert_optimal(svm, solution)


def test_xor(route, read_case):
    solution, found = solved(route, *read_case("xor"), C=math.inf, kernel="poly", gamma=1, degree=2, coef0=1)
    assert solution.alpha == pytest.approx([1 / 8] * 4, rel=1e-4)
    assert found.lower <= 1 / 4 <= found.upper
    assert found.intercept == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize(
    ("formulation", "C"),
    [("hard-margin-dual", math.inf), ("hinge-primal", 3), ("hinge-primal", 0.03), ("kernel-dual", 0.03)],
)
def test_two_rows(route, formulation, C):
    X, y = np.array([[4.0, 6], [1, 2]]), [1, -1]
    alpha = min(2 / 25, C)
    solution, found = solved(route, X, y, formulation, C=C)
    w = alpha * (X[0] - X[1])
    assert solution.alpha == pytest.approx([alpha] * 2, rel=1e-4)
    assert found.w == pytest.approx(w, rel=1e-4)
    assert found.intercept == pytest.approx(-w @ X.mean(axis=0), rel=1e-4)
    assert found.margin == pytest.approx(2 / (5 * alpha), rel=1e-4)
    assert found.upper == pytest.approx(2 * alpha - 25 * alpha**2 / 2, rel=1e-6)
    assert found.support.tolist() == [2 if alpha == C else 1] * 2


def test_two_rows_under_rbf(route):
    _, found = solved(route, [[0, 1], [2, 0]], [1, -1], C=math.inf, kernel="rbf", gamma=0.13)
    assert found.upper == pytest.approx(1 / (1 - math.exp(-0.13 * 5)), rel=1e-6)


def test_orthogonal_rows(route):
    """With K = I, each class shares out the same total evenly."""
    y = np.r_[np.ones(3), -np.ones(7)]
    solution, found = solved(route, np.eye(10), y, C=math.inf)
    assert solution.alpha == pytest.approx(np.where(y > 0, 2 * 7 / 10, 2 * 3 / 10), rel=1e-4)
    assert found.intercept == pytest.approx((3 - 7) / 10, rel=1e-4)


@pytest.mark.parametrize("formulation", ["hinge-primal", "kernel-dual"])
def test_with_no_free_support_vector_the_intercept_is_the_midpoint(route, formulation):
    x, y = np.array([-3.0, -1, 2, 7]), np.array([-1, -1, 1, 1])
    _, found = solved(route, x[:, None], y, formulation, C=0.004)
    w = 0.004 * x @ y
    assert found.support.tolist() == [2] * 4
    assert found.intercept_range == pytest.approx((-1 + 3 * w, 1 - 7 * w), rel=1e-4)
    assert found.intercept == pytest.approx(-2 * w, rel=1e-4)
