"""`not_separable` is said only with a proof."""

import math

import numpy as np
import pytest
from scipy import sparse

import harness
from harness.svm.witness import find_witness, is_witness
from harness.testing import make_svm, parametrize_routes, solve

every_layer = parametrize_routes("pyomo:hipo", "cvxpy:clarabel", "cvxopt:structured")
RBF = {"kernel": "rbf", "gamma": 0.3}
CHANGES = {
    "plain": lambda X: X,
    "tiny": lambda X: X * 1e-4,
    "huge": lambda X: X * 1e8,
    "far": lambda X: X + 1.7e9,
    "mixed": lambda X: X * [1e-4, 1e6],
    "sparse": lambda X: sparse.csr_array(X.clip(min=[0, -np.inf])),
}


@every_layer
@pytest.mark.parametrize("change", CHANGES)
def test_overlapping_classes_get_weights_whose_means_coincide(blobs, route, change):
    X, y = blobs(0, features=2, distance=0.5)
    svm = make_svm(CHANGES[change](X), y, C=math.inf)
    weights = solve(svm, route).witness
    assert weights is not None
    assert weights.min() >= 0
    assert (weights[y > 0].sum(), weights[y < 0].sum()) == pytest.approx((1, 1))
    rows = sparse.csr_array(svm.X).toarray()
    rows -= rows[0]
    assert (np.abs(rows.T @ (weights * y)) <= 1e-13 * np.abs(rows).max(axis=0)).all()
    assert is_witness(svm, weights)
    assert not is_witness(svm, weights + 1e-6 * (np.arange(len(y)) == 0))


@every_layer
def test_a_polynomial_and_a_precomputed_kernel(blobs, route):
    X, y = blobs(0, rows=40, features=2, distance=0.5)
    K = (0.3 * X @ X.T + 1.5) ** 2
    poly = make_svm(X, y, C=math.inf, kernel="poly", gamma=0.3, degree=2, coef0=1.5)
    for svm in (poly, make_svm(K, y, C=math.inf, kernel="precomputed")):
        weights = solve(svm, route).witness
        assert weights is not None
        assert K @ (weights * y) == pytest.approx(0, abs=1e-11)


def thin(blobs, width, turned):
    """Separable by the first coordinate, with rows of both classes facing each other across the gap."""
    X, y = blobs(1, features=2)
    X[:, 0] = y * (width + np.abs(X[:, 0]) * (np.arange(len(y)) >= 10))
    X[:10, 1] = np.arange(10) / 3
    return make_svm(X @ [[0.6, 0.8], [-0.8, 0.6]] if turned else X, y, C=math.inf)


@parametrize_routes()
@pytest.mark.parametrize(
    ("width", "turned"),
    [(1e-7, True), (1e-10, True), (1e-13, True), (1e-10, False), (1e-17, False), (1e-40, False)],
)
def test_separable_rows_get_no_witness_however_thin(blobs, route, width, turned):
    svm = thin(blobs, width, turned)
    assert solve(svm, route).witness is None
    # The very weights that would be a witness if the gap were closed.
    nearly = solve(thin(blobs, 0, turned=False)).witness
    assert nearly is not None
    assert find_witness(svm, nearly) is None
    assert not is_witness(svm, nearly)


@parametrize_routes()
@pytest.mark.parametrize("gamma", [0.3, 1e-3, 1e-9])
def test_rbf_gets_no_witness_from_rows_one_rounding_apart(blobs, route, gamma):
    X, y = blobs(2, rows=20, features=2)
    X[1] = np.nextafter(X[0], np.inf)
    assert y[0] != y[1]
    assert solve(make_svm(X, y, C=math.inf, kernel="rbf", gamma=gamma), route).witness is None


@every_layer
@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
def test_rbf_gets_twins_as_its_witness(blobs, route, store):
    X, y = blobs(2, rows=20, features=2)
    X[7] = X[3]
    weights = solve(make_svm(store(X), y, C=math.inf, **RBF), route).witness
    assert weights is not None
    assert np.flatnonzero(weights).tolist() == [3, 7]


def test_what_is_no_weighting_is_no_witness(read_case):
    svm = make_svm(*read_case("xor"), C=math.inf)
    assert is_witness(svm, np.ones(4))
    for weights in (np.zeros(4), -np.ones(4), np.full(4, np.nan), np.ones(3), (svm.y > 0) * 1.0):
        assert not is_witness(svm, weights)


def test_the_message_points_to_the_soft_margin(read_case):
    with pytest.raises(harness.NotCertified, match=r"no hard margin exists.*soft margin"):
        harness.fit(read_case("nonseparable"), formulation="hard-margin-dual")
