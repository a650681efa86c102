"""`harness.fit`, held against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

import harness

random = np.random.default_rng(0)
X, NEW = random.normal(size=(50, 3)), random.normal(size=(9, 3))
Y = (X[:, 0] + X[:, 1] ** 2 > 1.3).astype(int)


def radial(left, right):
    return rbf_kernel(left, right, gamma=0.7)


def expected(**options):
    return pytest.approx(SVC(C=3, tol=1e-9, **options).fit(X, Y).decision_function(NEW), abs=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        {"kernel": "linear"},
        {"kernel": "rbf"},
        {"kernel": "poly", "gamma": 0.4, "degree": 2, "coef0": 1.5},
        {"kernel": "rbf", "gamma": 0.7, "class_weight": "balanced"},
        {"kernel": "linear", "class_weight": {1: 4}},
    ],
    ids=str,
)
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix], ids=["dense", "sparse"])
def test_decision_values_on_new_rows(options, form):
    assert harness.fit((form(X), Y), C=3, **options).decision_function(form(NEW)) == expected(**options)


def test_w_and_the_intercept_are_the_model():
    model = harness.fit((X, Y), C=3)
    assert NEW @ model.w + model.intercept == expected(kernel="linear")


@pytest.mark.parametrize("labels", [(0, 1), (-1.5, 2.5), (False, True), ("no", "yes")], ids=str)
def test_predictions_are_the_users_own_labels(labels):
    y = np.array(labels)[Y]
    predicted = harness.fit((X, y), kernel="rbf", gamma=2, C=1000).predict(X)
    assert predicted.tolist() == y.tolist()
    assert predicted.dtype.kind == y.dtype.kind


def test_a_frame_is_encoded_as_in_training(frame):
    model = harness.fit(frame, kernel="rbf", gamma=2, C=1000, scale="standard")
    assert list(model.predict(frame[["kind", "b", "a"]])) == list(frame["label"])
    with pytest.raises(harness.InputError, match="kind"):
        model.predict(frame[["a", "b"]])


def test_a_precomputed_kernel():
    model = harness.fit((radial(X, X), Y), kernel="precomputed", C=3)
    assert model.decision_function(radial(NEW, X)) == expected(gamma=0.7)
    with pytest.raises(harness.InputError, match="3 feature columns"):
        model.predict(NEW)


def test_a_kernel_function():
    model = harness.fit((X, Y), kernel=radial, C=3, class_weight={1: 2})
    assert model.decision_function(NEW) == expected(gamma=0.7, class_weight={1: 2})


def test_a_kernel_function_sees_encoded_rows_and_merged_classes():
    options = {"positive": ["setosa", "virginica"], "scale": "standard", "sample": 60, "C": 3}
    own = harness.fit("iris", kernel=radial, **options)
    built_in = harness.fit("iris", kernel="rbf", gamma=0.7, **options)
    rows = np.array([[5, 3.5, 1.4, 0.2], [6, 2.8, 4.4, 1.3]])
    assert own.decision_function(rows) == pytest.approx(built_in.decision_function(rows), abs=1e-3)
    assert list(own.predict(rows)) == list(built_in.predict(rows))


def test_an_indefinite_kernel_is_refused_with_its_smallest_eigenvalue():
    def sigmoid(left, right):
        return np.tanh(left @ right.T - 1)

    smallest = np.linalg.eigvalsh(sigmoid(X, X))[0]
    for options in (
        {"data": (X, Y), "kernel": sigmoid},
        {"data": (sigmoid(X, X), Y), "kernel": "precomputed"},
    ):
        with pytest.raises(harness.InputError, match=f"smallest eigenvalue is {smallest:.6g}"):
            harness.fit(**options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"C": [1, 2]}, "these options span 2"),
        ({"time_limit": 5}, "is an option of harness.run"),
        ({"class_weight": {}}, "should be balanced"),
        ({"class_weight": {7: 2}}, "class-weight names '7'"),
        ({"kernel": "precomputed"}, "must be square"),
        ({"kernel": lambda left, right: 1.0}, r"shape \(50, 50\)"),
        ({"kernel": lambda left, right: radial(left, right) * np.nan}, "returned NaN"),
        ({"kernel": lambda left, right: np.triu(radial(left, right))}, "not symmetric"),
        ({"route": lambda svm: svm.C}, "@harness.route"),
        ({"route": {"name": "t", "route": "cvxopt:qp", "options": {"maxiter": 5}}}, "maxiter"),
    ],
)
def test_bad_input(options, cause):
    with pytest.raises(harness.InputError, match=cause):
        harness.fit((X, Y), **options)


def test_no_model_comes_without_a_certificate():
    with pytest.raises(harness.NotCertified, match="no hard margin exists"):
        harness.fit(pd.DataFrame({"x": [0, 1, 2], "y": [0, 1, 0]}), formulation="hard-margin-dual")
    with pytest.raises(harness.NotCertified, match="relative gap"):
        harness.fit((X, Y), route=harness.route("toy:wrong")(lambda svm: svm.C / 2))
