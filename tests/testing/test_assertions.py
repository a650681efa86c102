import math

import numpy as np
import pytest
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.svm import SVC

from harness import InputError, Solution
from harness.testing import (
    assert_agree,
    assert_optimal,
    assert_solves,
    cases,
    make_svm,
    parametrize_cases,
    problem_of,
    solve,
)


@parametrize_cases()
def test_a_right_dual_passes(case, dual):
    certificate = assert_solves(lambda X, y, K, C: dual(K, y, C), case.X, case.y, **case.options)
    assert certificate.relative_gap <= 1e-6


@parametrize_cases(formulations=["hinge-primal"])
def test_a_right_primal_passes_on_a_borrowed_lower_bound(case, primal):
    certificate = assert_solves(primal, case.X, case.y, **case.options)
    assert certificate.relative_gap <= 1e-6
    assert certificate.support is None


@parametrize_cases()
def test_no_case_has_the_optimum_w_0_behind_which_mistakes_hide(case):
    assert np.ptp(solve(case.svm).certificate.decision_values) > 0.5


def test_lists_and_text_labels_reach_the_function_as_given():
    def fit(X, y, C):
        assert y == ["no", "no", "yes", "yes"]
        machine = SVC(kernel="linear", C=C, tol=1e-9).fit(X, y)
        return machine.coef_, machine.intercept_

    certificate = assert_solves(fit, [[0], [1], [3], [5]], ["no", "no", "yes", "yes"], C=7)
    assert certificate.w == pytest.approx([1])


def test_the_function_gets_the_parameters_that_it_names(named, dual):
    X, y = named["poly"].X, named["poly"].y

    def fit(X, y, lambda_, kernel, gamma, degree, coef0, other=5):
        assert (kernel, degree, coef0, other) == ("poly", 2, 0.5, 5)
        assert (lambda_, gamma) == pytest.approx((0.02, 1 / (3 * X.var())))
        return dual((gamma * X @ X.T + coef0) ** degree, y, 1 / (len(y) * lambda_))

    assert_solves(fit, X, y, lambda_=0.02, kernel="poly", degree=2, coef0=0.5)


def test_a_kernel_function(named, dual):
    X, y = named["rbf"].X, named["rbf"].y
    assert_solves(lambda X, y, C, kernel: dual(kernel(X, X), y, C), X, y, C=3, kernel=laplacian_kernel)


def test_a_function_cannot_change_the_problem_that_it_is_judged_on(named, dual):
    def fit(X, y, C):
        X *= 3
        return dual(X @ X.T, y, C)

    with pytest.raises(AssertionError, match="9 Q in place of Q"):
        assert_solves(fit, named["linear"].X, named["linear"].y, C=2.5)


def test_a_failure_gives_each_quantity_and_its_distance(named, primal):
    case = named["linear"]
    w, b = primal(case.X, case.y, 2.5)
    with pytest.raises(AssertionError) as failure:
        assert_optimal(case.svm, (w + np.array([0, 0, 0.5]), b))
    failure.match(r"relative gap is \S+, above the tolerance of 1e-06")
    failure.match(r"objective is \S+ against \S+, off by")
    failure.match(r"w \[2\] is \S+ against \S+, off by 0.5 ")
    failure.match(r"decision value \[\d+\] is")


def test_the_tolerance_decides(named, primal):
    case = named["linear"]
    w, b = primal(case.X, case.y, 2.5)
    assert_optimal(case.svm, (w + 1e-3, b), tolerance=1e-2)
    with pytest.raises(AssertionError, match="relative gap"):
        assert_optimal(case.svm, (w + 1e-3, b))


@pytest.mark.parametrize("error", [0.003, -0.003, math.nan])
def test_an_intercept_that_is_only_just_wrong_fails(named, primal, error):
    case = named["linear"]
    w, b = primal(case.X, case.y, 2.5)
    with pytest.raises(AssertionError, match=r"(?s)the intercept is \S+, not \S+: off by.*Take b from"):
        assert_optimal(case.svm, (w, b + error))


def test_a_w_cannot_pass_on_the_borrowed_alpha(named):
    with pytest.raises(AssertionError, match="this kernel has no w"):
        assert_optimal(named["rbf"].svm, (np.ones(3), None))


def test_a_returned_objective_is_checked(named):
    svm = named["rbf"].svm
    found = solve(svm)
    assert_optimal(svm, Solution(alpha=found.solution.alpha, objective=-found.certificate.lower))
    with pytest.raises(AssertionError, match=r"returned objective \S+ lies outside the bounds"):
        assert_optimal(svm, Solution(alpha=found.solution.alpha, objective=1.001 * found.certificate.lower))


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("linear", None, "neither α nor w"),
        ("linear", np.ones(7), "α has 7 entries for 40 rows"),
        ("linear", (np.ones(40), 0.0), r"there are 3 features. .*\(alpha, None, b\)"),
        ("rbf", (np.ones(3), 0.0), "this kernel has no w"),
        ("rbf", np.full(40, np.nan), "NaN"),
    ],
)
def test_a_malformed_answer_is_named(named, name, answer, message):
    with pytest.raises(AssertionError, match=message):
        assert_optimal(named[name].svm, answer)


def test_no_answer_passes_where_no_hard_margin_exists(named):
    with pytest.raises(AssertionError, match="cannot be separated"):
        assert_solves(lambda X, y: (np.ones(3), 0), named["linear"].X, named["linear"].y, C=math.inf)


def test_agreement_needs_no_optimum(named):
    svm, alpha = named["linear"].svm, np.linspace(0, 1, 40)
    w = svm.X.T @ (alpha * svm.y)
    assert_agree(svm, alpha, (w, 0))
    with pytest.raises(AssertionError, match=r"(?s)objective is.*w \[\d\] is.*decision value"):
        assert_agree(svm, alpha, (1.1 * w, 0))
    with pytest.raises(AssertionError, match="second answer has no finite"):
        assert_agree(svm, alpha, None)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda case: make_svm(case.X, case.y, c=2), "no option c"),
        (lambda case: make_svm(case.X, case.y, C=-2), "greater than 0"),
        (lambda case: make_svm(case.X, case.y, C=[2, 3]), "one value"),
        (lambda case: make_svm(case.X, case.y, gamma=2), "name a kernel"),
        (lambda case: make_svm(case.X, np.ones(40)), "one class"),
        (lambda case: problem_of(case.svm, "hinge-primal"), "stated as kernel-dual"),
        (lambda case: assert_optimal(case.svm, [np.ones(3), 0.0]), "a tuple .* this list is none"),
        (lambda case: assert_optimal(case.svm, {"x": np.ones(40)}), "this dict is none"),
        (lambda case: solve(case.svm, "cvxpy"), "pick one"),
        (lambda case: cases(without=["spares"]), "'spares' is not one of"),
        (lambda case: cases(kernels=["rbf"], formulations=["hinge-primal"]), "no case"),
    ],
)
def test_misuse_is_an_input_error(named, misuse, message):
    with pytest.raises(InputError, match=message):
        misuse(named["rbf"])
