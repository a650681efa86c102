"""Each mistake is really made, and must be named alone. Other faults must get no name at all."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

from harness.testing import assert_optimal, assert_solves, make_svm, parametrize_cases, solve


def named_causes(assertion, *arguments, **options):
    with pytest.raises(AssertionError, match="not optimal") as failure:
        assertion(*arguments, **options)
    found = re.findall(r"(?:Likely cause|Or): (.*)", str(failure.value))
    assert bool(found) != ("No known mistake" in str(failure.value))
    return found


def assert_cause(svm, answer, text):
    (cause,) = named_causes(assert_optimal, svm, answer)
    assert text in cause


def with_w(svm, alpha):
    return svm.X.T @ (alpha * svm.y), None


@pytest.mark.parametrize("factor", [2, 0.5, 1.37])
@pytest.mark.parametrize("name", ["linear", "class-weights", "rbf", "precomputed", "hard-linear", "hard-rbf"])
def test_a_scaled_hessian(named, dual, name, factor):
    svm = named[name].svm
    assert_cause(svm, dual(svm.kernel_matrix(), svm.y, svm.C, hessian=factor), f"with {factor} Q in place")


def test_a_scaled_hessian_seen_only_through_w(named, dual):
    svm = named["linear"].svm
    assert_cause(svm, with_w(svm, dual(svm.kernel_matrix(), svm.y, svm.C, hessian=2)), "with 2 Q in place")


def test_mistakes_that_give_the_same_answer_are_all_listed(named, dual):
    case = named["rbf"]
    svm = replace(case.svm, y=np.resize([1.0, -1.0], 40), C=np.full(40, 0.002))  # Every α is at its bound.
    other_c, scaled = named_causes(assert_optimal, svm, dual(svm.kernel_matrix(), svm.y, 0.001))
    assert "C = 0.001, not 0.002" in other_c
    assert "0.5 times" in scaled


@pytest.mark.parametrize("name", ["linear", "rbf", "hard-poly"])
def test_signs_of_alpha(named, name):
    svm = named[name].svm
    alpha = solve(svm).solution.alpha
    assert_cause(svm, -alpha, "-α is optimal")
    assert_cause(svm, alpha * svm.y, "dual_coef_")


def test_swapped_classes(named, primal):
    svm = named["linear"].svm
    assert_cause(svm, primal(svm.X, -svm.y, svm.C), "-w is optimal")


@pytest.mark.parametrize("name", ["linear", "hard-linear"])
def test_one_vector_right_and_the_other_scaled(named, name):
    svm = named[name].svm
    found = solve(svm).solution
    assert_cause(svm, (found.alpha, found.w / 2, found.b / 2), "w is 0.5 times")
    assert_cause(svm, (found.alpha * 0.013, found.w, found.b), "α is 0.013 times")


def test_a_hard_margins_w_must_have_its_length(named):
    svm = named["hard-linear"].svm
    found = solve(svm).solution
    assert_cause(svm, (3 * found.w, 3 * found.b), "w is 3 times")


@pytest.mark.parametrize("name", ["small-C", "rbf"])
def test_intercepts(named, name):
    svm = named[name].svm
    found = solve(svm, formulation="kernel-dual")
    alpha = found.solution.alpha
    residuals = svm.y - svm.kernel_matrix() @ (alpha * svm.y)
    assert_cause(svm, (alpha, None, -found.certificate.intercept), "-b is optimal")
    assert_cause(svm, (alpha, None, residuals[alpha > 1e-5].mean()), "all support vectors")
    assert_cause(svm, (alpha, None, residuals.mean()), "all rows")
    assert named_causes(assert_optimal, svm, (alpha, None, found.certificate.intercept + 7)) == []


def test_zero_one_labels_taken_as_they_come(named, dual, primal):
    X, labels = named["linear"].X, (named["linear"].y > 0).astype(int)
    for function in (primal, lambda X, y, K, C: dual(K, y, C)):
        (cause,) = named_causes(assert_solves, function, X, labels, C=2.5)
        assert cause.startswith("0/1 labels: the function passes when it is given -1 and +1")


def test_zero_one_labels_expected(named, primal):
    case = named["linear"]
    (cause,) = named_causes(assert_solves, lambda X, y, C: primal(X, 2 * y - 1, C), case.X, case.y, C=2.5)
    assert "given 0 and 1" in cause


def test_zero_one_labels_seen_in_the_answer(named, dual, primal):
    svm = named["linear"].svm
    assert_cause(svm, dual(svm.kernel_matrix(), (svm.y + 1) / 2, svm.C), "0/1 labels")
    assert_cause(svm, primal(svm.X, (svm.y + 1) / 2, svm.C), "0/1 labels")


def test_zero_one_labels_are_not_blamed_for_another_mistake(named, dual):
    X, labels = named["linear"].X, named["linear"].y > 0
    (cause,) = named_causes(assert_solves, lambda X, y, K: dual(K, np.where(y > 0, 1, -1), 1), X, labels, C=3)
    assert "another C" in cause


@pytest.mark.parametrize(
    ("name", "C", "text"),
    [
        ("linear", 1, "C = 1, not 2.5"),
        ("rbf", 7.31, "C = 7.31, not 2.5"),
        ("rbf", math.inf, "no bound C"),
        ("hard-rbf", 0.2, "C = 0.2, not inf"),
        ("class-weights", 2.5, "no class weights"),
    ],
)
def test_another_c_in_a_dual(named, dual, name, C, text):
    svm = named[name].svm
    assert_cause(svm, dual(svm.kernel_matrix(), svm.y, C), text)


@pytest.mark.parametrize(("C", "text"), [(1.25, "lacks its ½"), (2.5 / 40, "averaged"), (0.13, "C = 0.13,")])
def test_another_c_in_a_primal(named, primal, C, text):
    svm = named["linear"].svm
    assert_cause(svm, primal(svm.X, svm.y, C), text)


def test_where_w_is_proportional_to_c_the_two_are_both_listed(named, primal):
    svm = named["small-C"].svm
    other_c, scaled = named_causes(assert_optimal, svm, primal(svm.X, svm.y, 0.02))
    assert "C = 0.02, not 0.04" in other_c
    assert "w is 0.5 times" in scaled


def test_no_class_weights_in_a_primal(named, primal):
    svm = named["class-weights"].svm
    assert_cause(svm, primal(svm.X, svm.y, 2.5), "no class weights: the answer is optimal for C = 2.5 ")


@pytest.mark.parametrize("size", [0, 1e-9])
def test_a_vanishing_w_is_not_blamed_on_a_tiny_c(named, size):
    assert named_causes(assert_optimal, named["linear"].svm, (np.full(3, size), -1)) == []


@pytest.mark.parametrize(
    ("name", "change", "text"),
    [
        ("rbf", {"gamma": 0.175}, "γ = 0.175, not 0.35"),
        ("rbf", {"gamma": 1 / (2 * 0.35**2)}, "γ = 4.082, not 0.35"),
        ("hard-rbf", {"gamma": 0.123}, "γ = 0.123"),
        ("rbf", {"name": "linear"}, "another kernel"),
        ("poly", {"gamma": 1}, "γ = 1,"),
        ("poly", {"coef0": 0}, "coef0 = 0,"),
        ("poly", {"degree": 3}, "degree 3, not 2"),
    ],
)
def test_another_kernel(named, dual, name, change, text):
    svm = named[name].svm
    K = replace(svm, kernel=replace(svm.kernel, **change)).kernel_matrix()
    assert_cause(svm, dual(K, svm.y, svm.C), text)


@pytest.mark.parametrize("name", ["linear", "rbf", "hard-rbf"])
def test_a_missing_equality(named, dual, name):
    svm = named[name].svm
    assert_cause(svm, dual(svm.kernel_matrix(), svm.y, svm.C, balanced=False), "without an intercept")


@parametrize_cases()
def test_an_early_stop_or_other_data_gets_no_cause(case):
    svm = case.svm
    early = solve(svm, tolerance=0.9).solution.alpha + 1e-3 * np.random.default_rng(1).random(len(svm.y))
    order = np.roll(np.arange(len(svm.y)), 1)
    for alpha in (early, solve(replace(svm, y=svm.y[order], C=10 + 0 * svm.y)).solution.alpha, 0 * early):
        assert named_causes(assert_optimal, svm, alpha) == []


@pytest.mark.parametrize("seed", range(4))
def test_a_noisy_w_gets_no_cause(named, seed):
    svm = replace(named["small-C"].svm, X=named["small-C"].X[:, :2])
    found = solve(svm).solution
    noise = np.random.default_rng(seed).normal(size=2) * 0.3 / 3**seed
    assert named_causes(assert_optimal, svm, (found.w + noise, found.b)) == []


def test_a_value_that_fits_two_free_entries_by_chance_is_no_cause():
    random, y = np.random.default_rng(31), np.resize([1.0, -1.0, -1.0], 30)
    X = random.normal(size=(30, 3)) + 0.7 * y[:, None] + 1
    moved = X + 10 ** random.uniform(-3, 0) * random.normal(size=X.shape)
    alpha = solve(make_svm(moved, y, C=0.7)).solution.alpha
    assert named_causes(assert_optimal, make_svm(X, y, C=0.7), alpha) == []
