"""The working set against the direct solve, with steps far smaller than the problem."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from formulations.problems import Solution
from harness.routes import solving
from harness.routes.adapter import Adapter
from harness.routes.stopwatch import Stopwatch
from harness.routes.table import ROUTES
from harness.svm.certificate import certify
from harness.svm.kernel import Kernel
from harness.svm.problem import Svm
from harness.svm.working_set import driver

RBF = Kernel("rbf", 0.3)
KERNELS = [Kernel("linear"), Kernel("poly", 0.2, 3, 0.7), RBF]


def noisy(rows=300, features=10, C=2.5, kernel=RBF, noise=0.6):
    random = np.random.default_rng(rows)
    X = random.normal(size=(rows, features))
    y = np.where(X[:, 0] + X[:, 1] / 2 + noise * random.normal(size=rows) > 0.3, 1.0, -1.0)
    return Svm(X, y, np.full(rows, C), kernel)


def solve(svm, route="cvxopt:structured", rows=40, strategy="working-set", **options):
    formulation = "hard-margin-dual" if svm.hard else "kernel-dual"
    method = solving.Method(replace(ROUTES[route], subproblem_rows=rows), formulation, strategy, **options)
    return solving.solve(svm, method)


def assert_matches_direct(svm, **options):
    stepped, whole = solve(svm, **options), solve(svm, strategy="direct").certificate
    assert stepped.certificate.holds(1e-6)
    assert stepped.solution.iterations > 1
    assert stepped.certificate.lower == pytest.approx(whole.upper, rel=2e-6)
    assert stepped.certificate.decision_values == pytest.approx(whole.decision_values, abs=5e-3)
    return stepped


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)
@pytest.mark.parametrize("hard", [False, True], ids=["soft", "hard"])
def test_both_duals_with_every_kernel(kernel, hard):
    assert_matches_direct(noisy(C=np.inf, kernel=kernel, noise=0) if hard else noisy(kernel=kernel))


@pytest.mark.parametrize("route", ["pyomo:hipo", "pyomo:highs", "cvxpy:clarabel", "cvxpy:piqp", "cvxopt:qp"])
def test_every_layer(route):
    assert_matches_direct(noisy(120), route=route)


@pytest.mark.parametrize("C", [1e-4, 1e3, 1e6])
@pytest.mark.parametrize("features", [2, 10])
def test_extreme_bounds(C, features):
    assert solve(noisy(features=features, C=C), rows=64).certificate.holds(1e-6)


def test_free_rows_outnumber_the_largest_step():
    stepped = assert_matches_direct(noisy(), rows=24, cache_bytes=30_000)
    assert np.count_nonzero(stepped.certificate.support == 1) > 5 * 25


def test_a_cache_of_a_few_costly_rows():
    assert_matches_direct(noisy(600, 250, kernel=Kernel("rbf", 0.002)), rows=64, cache_bytes=200_000)


def test_class_weights_and_rare_positives():
    svm = noisy()
    y = np.where(np.cumsum(svm.y > 0) <= 4, svm.y, -1.0)
    assert_matches_direct(replace(svm, y=y, C=np.where(y > 0, 40.0, 0.3)))


@pytest.mark.parametrize("kernel", KERNELS[::2], ids=lambda kernel: kernel.name)
def test_rows_far_from_the_origin(kernel):
    svm = noisy(kernel=kernel)
    assert_matches_direct(replace(svm, X=svm.X + 1.7e9))


def test_sparse_and_precomputed_rows():
    svm = noisy()
    assert_matches_direct(replace(svm, X=sparse.csr_array(svm.X.clip(0))))
    assert_matches_direct(replace(svm, X=svm.kernel_matrix(), kernel=Kernel("precomputed")))


def test_a_tight_tolerance_outlasts_single_precision():
    assert solve(noisy(), tolerance=1e-9).certificate.holds(1e-9)


@pytest.mark.parametrize("route", ["cvxopt:structured", "cvxpy:clarabel", "pyomo:hipo"])
@pytest.mark.parametrize("kernel", [Kernel("linear"), RBF], ids=lambda kernel: kernel.name)
def test_inseparable_classes_give_a_witness(route, kernel):
    svm = noisy(120, 3, np.inf, kernel)
    if kernel is RBF:
        svm.X[7], svm.y[7] = svm.X[90], -svm.y[90]
    outcome = solve(svm, route)
    assert outcome.witness is not None
    assert not outcome.certificate.holds(1e-6)


def drive(svm, solver, max_rows):
    return driver.solve(svm, solver, driver.Plan(32, max_rows, 1e-6, 2**24, True), lambda text: None)


def test_creeping_steps_give_way_to_one_over_all_free_rows():
    svm, sizes = noisy(300, 6, 300.0, Kernel("rbf", 0.1), noise=2), []
    adapter = Adapter(ROUTES["cvxopt:structured"], True, 1, Stopwatch())

    def solver(problem, accuracy, start):
        sizes.append(len(problem.y))
        return adapter.solve(problem, accuracy, start=start)

    certificate = certify(svm, drive(svm, solver, 400))
    assert certificate.holds(1e-6)
    assert sizes[0] == 32
    assert sizes[-1] > np.count_nonzero(certificate.support == 1) > 100


@pytest.mark.parametrize(
    "answer", [lambda problem: None, lambda problem: problem.C / 3], ids=["none", "wrong"]
)
def test_a_broken_route_is_not_rescued(answer):
    svm = noisy()
    solution = drive(svm, lambda problem, accuracy, start: Solution(answer(problem)), 32)
    assert not solution.claimed_optimal
    assert not certify(svm, solution).holds(1e-2)


def test_auto_falls_back_on_the_whole_problem(monkeypatch):
    route = replace(ROUTES["cvxopt:structured"], direct_rows=150, subproblem_rows=40)
    method = solving.Method(route, "kernel-dual")
    assert solving.solve(noisy(150), method).strategy == "direct"
    assert solving.solve(noisy(), method).strategy == "working-set"
    monkeypatch.setattr(driver, "solve", lambda *_: Solution(status="stalled"))
    outcome = solving.solve(noisy(), method)
    assert (outcome.strategy, outcome.attempts, outcome.certificate.holds(1e-6)) == ("direct", 2, True)
    assert not solving.solve(noisy(), replace(method, strategy="working-set")).certificate.holds(1e-6)
