"""Layers agree with each other, formulations with each other, and all with LIBSVM."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

import harness
from harness.testing import (
    assert_agree,
    assert_optimal,
    conformance_test,
    make_svm,
    parametrize_cases,
    parametrize_routes,
    solve,
)
from harness.testing.posing import formulations_of

LAYERS = ("pyomo:hipo", "cvxpy:clarabel", "cvxopt:structured")
KERNELS = [
    {"kernel": "linear"},
    {"kernel": "rbf", "gamma": 0.4},
    {"kernel": "poly", "gamma": 0.3, "degree": 2, "coef0": 1.7},
]

test_pyomo_conforms = conformance_test("pyomo")
test_cvxpy_conforms = conformance_test("cvxpy")
test_cvxopt_conforms = conformance_test("cvxopt")


@parametrize_cases()
def test_layers_and_formulations_agree(case):
    svm = case.svm
    first, *others = (solve(svm, route, each) for each in formulations_of(svm) for route in LAYERS)
    ours = assert_optimal(svm, first.solution)
    for other in others:
        theirs = assert_optimal(svm, other.solution)
        assert_agree(svm, first.solution, other.solution)
        assert theirs.decision_values == pytest.approx(ours.decision_values, abs=1e-3)
        assert theirs.intercept == pytest.approx(ours.intercept, abs=1e-3)
        assert theirs.margin == pytest.approx(ours.margin, rel=1e-4)
        assert theirs.support.tolist() == ours.support.tolist()


@parametrize_routes(*LAYERS)
@parametrize_cases(formulations=["hard-margin-dual"])
def test_a_hard_margin_is_a_large_c(case, route):
    hard = solve(case.svm, route)
    largest = hard.solution.alpha.max()
    for C in (1.5 * largest, 1e4 * largest):
        soft = solve(replace(case.svm, C=np.full(len(case.y), C)), route)
        assert soft.certificate.holds(1e-6)
        assert_optimal(case.svm, soft.solution)
    assert solve(replace(case.svm, C=np.full(len(case.y), largest / 2)), route).certificate.upper < (
        hard.certificate.lower
    )


@parametrize_routes(*LAYERS)
def test_lambda_is_c_and_minimises_the_averaged_form(blobs, route):
    X, y = blobs(0)
    averaged = harness.fit((X, y), lambda_=0.07, route=route)
    assert_optimal(make_svm(X, y, C=1 / (30 * 0.07)), (averaged.alpha, averaged.w, averaged.intercept))
    w, b = averaged.w, averaged.intercept
    value = np.maximum(1 - y * (X @ w + b), 0).mean() + 0.07 / 2 * w @ w
    assert 0.07 * averaged.certificate.upper == pytest.approx(value, rel=1e-9)


@parametrize_routes(*LAYERS)
@pytest.mark.parametrize("weights", [None, "balanced", {1: 4, -1: 0.5}], ids=str)
@pytest.mark.parametrize("kernel", [*KERNELS, {"kernel": "rbf"}, {"kernel": "poly"}], ids=str)
def test_libsvm_is_of_the_same_opinion(blobs, route, kernel, weights):
    """`SVC` is called directly, so this also holds our kernels, defaults and weights against its own."""
    (X, y), (new, _) = blobs(1, rows=40), blobs(2)
    theirs = SVC(C=2.3, class_weight=weights, tol=1e-9, **kernel).fit(X, y)
    ours = harness.fit((X, y), C=2.3, class_weight=weights, route=route, **kernel)
    assert ours.decision_function(new) == pytest.approx(theirs.decision_function(new), rel=1e-3, abs=1e-3)
    assert ours.predict(new).tolist() == theirs.predict(new).tolist()
    assert np.flatnonzero(ours.certificate.support).tolist() == sorted(theirs.support_)


@parametrize_routes()
def test_a_whole_class_weight_is_that_class_repeated(blobs, route):
    X, y = blobs(3)
    rows = np.repeat(np.arange(len(y)), np.where(y > 0, 3, 1))
    weighted = harness.fit((X, y), C=0.6, class_weight={1: 3}, route=route)
    assert_optimal(make_svm(X[rows], y[rows], C=0.6), (weighted.w, weighted.intercept))


@parametrize_routes(*LAYERS)
@pytest.mark.parametrize("C", [2.3, math.inf])
@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel["kernel"])
def test_the_problem_as_given_has_the_conditioned_ones_optimum(blobs, route, kernel, C):
    X, y = blobs(4, distance=1.5 if math.inf > C else 7)
    svm = make_svm(X + 6, y, C=C, **kernel)
    tuned, stock = (solve(svm, route, tuned=tuned).solution for tuned in (True, False))
    assert_optimal(svm, tuned)
    assert_agree(svm, tuned, stock, tolerance=1e-3)
