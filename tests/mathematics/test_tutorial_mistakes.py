"""Each test first shows that the tutorials' way goes wrong on its data."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from harness import Solution, certify
from harness.testing import make_svm, parametrize_routes, solve

every_layer = parametrize_routes("pyomo:hipo", "cvxpy:clarabel", "cvxopt:structured")


def test_support_vectors_are_not_counted_by_a_cut_off(read_case):
    X, y = read_case("imbalanced_intercept")
    found = solve(make_svm(X, y, C=1.7), "cvxopt:qp", "kernel-dual", tuned=False)
    support = SVC(kernel="linear", C=1.7, tol=1e-9).fit(X, y).support_
    assert np.sum(found.solution.alpha > 1e-12) > 3 * len(support)
    assert np.flatnonzero(found.certificate.support).tolist() == sorted(support)


@every_layer
def test_the_hessian_has_no_stray_factor(blobs, route):
    X, y = blobs(0, distance=7)
    svm = make_svm(X, y, C=np.inf)
    ours = solve(svm, route).certificate
    doubled = certify(svm, Solution(alpha=solve(replace(svm, X=X * 2**0.5), route).solution.alpha))
    assert np.array_equal(np.sign(doubled.decision_values), y)
    assert doubled.w == pytest.approx(ours.w / 2, rel=1e-3)
    assert not doubled.holds(1e-6)
    assert ours.holds(1e-6)
    assert (y * (X @ ours.w + ours.intercept)).min() == pytest.approx(1, abs=1e-5)


@every_layer
def test_the_intercept_leaves_out_bound_support_vectors(read_case, route):
    X, y = read_case("imbalanced_intercept")
    found = solve(make_svm(X, y, C=0.8), route, "kernel-dual").certificate
    residuals = y - X @ found.w
    assert abs(residuals[found.support > 0].mean() - found.intercept) > 0.05
    assert found.intercept == pytest.approx(residuals[found.support == 1].mean(), abs=1e-4)
    assert found.intercept == pytest.approx(
        SVC(kernel="linear", C=0.8, tol=1e-9).fit(X, y).intercept_, abs=1e-4
    )
