"""Precomputed kernels, kernel functions, indefinite kernels and sparse rows."""

import re
import tracemalloc
from functools import partial

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import laplacian_kernel, polynomial_kernel, rbf_kernel, sigmoid_kernel
from sklearn.svm import SVC

import harness
from harness.svm import conditioning
from harness.testing import assert_agree, assert_optimal, make_svm, parametrize_routes, solve
from harness.testing.posing import formulations_of

every_layer = parametrize_routes("pyomo:hipo", "cvxpy:clarabel", "cvxopt:structured")
KERNELS = [{}, {"kernel": "rbf", "gamma": 0.2}, {"kernel": "poly", "gamma": 0.3, "degree": 3, "coef0": 0.8}]


@every_layer
def test_a_precomputed_kernel_is_the_named_one(blobs, route):
    (X, y), (new, _) = blobs(0), blobs(1, rows=7)
    named = harness.fit((X, y), kernel="rbf", gamma=0.3, C=2.3, route=route)
    given = harness.fit((rbf_kernel(X, gamma=0.3), y), kernel="precomputed", C=2.3, route=route)
    assert_optimal(named.model.svm, given.alpha)
    values = given.decision_function(rbf_kernel(new, X, gamma=0.3))
    assert values == pytest.approx(named.decision_function(new), abs=1e-4)


@every_layer
def test_a_kernel_function_is_libsvms(blobs, route):
    (X, y), (new, _), kernel = blobs(0), blobs(1, rows=7), partial(laplacian_kernel, gamma=0.3)
    ours = harness.fit((X, y), kernel=kernel, C=2.3, route=route).decision_function(new)
    assert ours == pytest.approx(
        SVC(kernel=kernel, C=2.3, tol=1e-9).fit(X, y).decision_function(new), abs=1e-4
    )


@pytest.mark.parametrize("way", ["matrix", "function", "poly"])
def test_an_indefinite_kernel_is_refused_with_its_smallest_eigenvalue(blobs, way):
    X, y = blobs(0)
    poly = {"gamma": 0.3, "degree": 2, "coef0": -1.5}
    K = polynomial_kernel(X, **poly) if way == "poly" else sigmoid_kernel(X)
    data, options = {
        "matrix": (K, {"kernel": "precomputed"}),
        "function": (X, {"kernel": sigmoid_kernel}),
        "poly": (X, {"kernel": "poly", **poly}),
    }[way]
    with pytest.raises(harness.InputError, match="indefinite") as refusal:
        harness.fit((data, y), C=2.3, **options)
    shown = float(re.search(r"eigenvalue is (\S+)\. ", str(refusal.value))[1])
    assert shown == pytest.approx(np.linalg.eigvalsh(K)[0], rel=1e-5)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_rounding_is_told_from_indefiniteness_at_any_scale(blobs, scale):
    X, y = blobs(0)
    K = scale * X @ X.T
    fitted = harness.fit((K, y), kernel="precomputed", C=2.3 / scale)
    assert_optimal(make_svm(X, y, C=2.3), fitted.alpha * scale)
    with pytest.raises(harness.InputError, match="indefinite"):
        harness.fit((K - 1e-9 * scale * np.eye(len(y)), y), kernel="precomputed")


def test_a_matrix_that_is_no_kernel_is_refused(blobs):
    X, y = blobs(0)
    for K, cause in ((np.tril(rbf_kernel(X)), "not symmetric"), (X, "square")):
        with pytest.raises(harness.InputError, match=cause):
            harness.fit((K, y), kernel="precomputed")


@parametrize_routes()
@pytest.mark.parametrize("features", [12, 300])
@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.get("kernel", "linear"))
def test_sparse_equals_dense(blobs, route, kernel, features):
    X, y = blobs(2, rows=40, features=features)
    X[np.random.default_rng(0).random(X.shape) > 4 / features] = 0
    dense, thin = (make_svm(rows, y, C=0.6, **kernel) for rows in (X, sparse.csr_array(X)))
    assert sparse.issparse(thin.X)
    for formulation in formulations_of(dense):
        answer = solve(thin, route, formulation).solution
        assert_optimal(dense, answer)
        assert_agree(thin, answer, solve(dense, route, formulation).solution)


def test_conditioning_fills_nothing_in():
    random = np.random.default_rng(0)
    X = np.where(random.random((60, 20)) < 0.1, random.normal(size=(60, 20)), 0) * np.logspace(-3, 6, 20)
    X[:, 0] = 1.7e9 + 1e3 * random.random(60)
    svm = make_svm(sparse.csr_array(X), np.resize([1, -1], 60), C=0.6)
    primal, dual = (
        conditioning.conditioned(svm, each, conditioning.Scale()).problem for each in (True, False)
    )
    for Z in (primal.Z, dual.Q.Z):
        assert sparse.issparse(Z)
        assert Z.nnz <= svm.X.nnz
        assert abs(Z).max() < 2


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.get("kernel", "linear"))
def test_wide_sparse_rows_are_never_made_dense(kernel):
    rows, width, random = 200, 400_000, np.random.default_rng(0)
    places = np.repeat(np.arange(rows), 200), random.integers(width, size=rows * 200)
    X = sparse.csr_array((random.normal(size=rows * 200) / 10, places), shape=(rows, width))
    y = np.resize([1, -1], rows)
    harness.fit((X[:4], y[:4]), C=0.6, **kernel)  # Imports would count as memory.
    tracemalloc.start()
    try:
        fitted = harness.fit((X, y), C=0.6, **kernel)
        values = fitted.decision_function(X)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert values == pytest.approx(fitted.certificate.decision_values, abs=1e-9)
    assert peak < 8 * rows * len(np.unique(X.indices)), "as much as the used columns alone, dense"
