import pickle
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from harness.data.loading import load
from harness.data.spec import DataSpec
from harness.errors import InputError

FRAME = pd.DataFrame(
    {
        "size": pd.array([1, 3, 5, 7], "Int64"),
        "grade": pd.Categorical([2, 1, 2, 2]),
        "member": [True, False, False, True],
        "colour": ["red", "blue", "red", "red"],
        "target": ["b", "a", "b", "a"],
    }
)


def dense(X):
    return X.toarray() if sparse.issparse(X) else X


@pytest.mark.parametrize("form", [np.asfortranarray, sparse.csr_array, sparse.coo_matrix, pd.DataFrame])
@pytest.mark.parametrize("empty_columns", [0, 20])
@pytest.mark.parametrize(
    ("scale", "scaler"),
    [("none", FunctionTransformer), ("standard", StandardScaler), ("minmax", MinMaxScaler)],
)
def test_imputing_and_scaling_match_scikit_learn(form, empty_columns, scale, scaler):
    random = np.random.default_rng(1)
    X = random.normal(size=(40, 6)) * (random.random((40, 6)) < 0.5)
    X[:, 1], X[:, 2] = 0.1, np.abs(X[:, 2])
    X[[3, 4, 35], [0, 1, 2]] = np.nan
    X = np.pad(X, ((0, 0), (0, empty_columns)))
    X[39, -1] = 9
    y = np.arange(40) % 2
    train, test = form(X[:30]), form(X[30:])
    data = load(DataSpec((train, y[:30]), test=(test, y[30:]), scale=scale, missing="impute"))
    filled = SimpleImputer().fit(X[:30]).transform(X)
    expected = scaler().fit(filled[:30]).transform(filled)
    np.testing.assert_allclose(dense(data.X), expected[:30], atol=1e-12)
    np.testing.assert_allclose(dense(data.X_test), expected[30:], atol=1e-12)
    np.testing.assert_array_equal(dense(data.encoder.transform(X[30:])), dense(data.X_test))
    np.testing.assert_array_equal(dense(train), X[:30])
    assert sparse.issparse(data.X) == sparse.issparse(data.X_test)
    assert sparse.issparse(data.X) == sparse.issparse(train) or not empty_columns


def test_a_sparse_matrix_is_made_canonical_in_a_copy():
    X = sparse.csr_matrix(([1.0, 2.0, 3.0, 0.0], [1, 0, 1, 0], [0, 3, 4]))
    data = load(DataSpec((X, [False, True])))
    assert (data.X.data.tolist(), data.X.indices.tolist()) == ([2, 4], [0, 1])
    assert X.indices.tolist() == [1, 0, 1, 0]


def test_a_dataframe_and_its_encoder():
    data = load(DataSpec(FRAME, scale="minmax"))
    assert data.feature_names == ("size", "member", "grade=1", "grade=2", "colour=blue", "colour=red")
    assert data.X[1].tolist() == [1 / 3, 0, 1, 0, 1, 0]
    encoder = pickle.loads(pickle.dumps(data.encoder))
    features = FRAME.drop(columns="target")
    for rows in (FRAME, features.iloc[:, ::-1], features.to_numpy()):
        assert encoder.transform(rows).tolist() == data.X.tolist()
    assert load(DataSpec((features, FRAME.target), scale="minmax")).X.tolist() == data.X.tolist()
    with pytest.raises(InputError, match="1 in column size"):
        encoder.transform(FRAME.assign(size=[1, None, 2, 3]))
    with pytest.raises(InputError, match="has 2 columns, but 4 are needed"):
        encoder.transform(np.ones((1, 2)))


def test_an_encoder_of_arrays_needs_only_numpy():
    encoder = load(DataSpec(([[1.0], [3.0]], [0, 1]), scale="standard")).encoder
    code = (
        "import pickle, sys; X = pickle.load(sys.stdin.buffer).transform([[5]]);"
        "print(X, {'pandas', 'sklearn', 'pyarrow', 'scipy'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(encoder), capture_output=True)
    assert run.stdout.strip() == b"[[3.]] set()"


def test_samples_are_stratified_seeded_nested_and_apart_from_the_test_rows():
    pair = np.arange(200.0)[:, None], np.arange(200) < 40

    def draw(sample, seed=3):
        return load(DataSpec(pair, sample=sample, test_fraction=0.25, seed=seed))

    small, large = draw(20), draw(150)
    assert [(y > 0).sum() for y in (small.y, large.y, large.y_test)] == [4, 30, 10]
    assert set(small.X.flat) < set(draw(21).X.flat) < set(large.X.flat)
    assert sorted([*large.X.flat, *small.X_test.flat]) == list(range(200))
    assert draw(20).X.tolist() == small.X.tolist() != draw(20, seed=4).X.tolist()


def test_the_only_positive_row_is_trained_on():
    data = load(DataSpec((np.eye(50), np.arange(50) == 7), sample=2, test_fraction=0.5))
    assert sorted(data.y) == [-1, 1]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (np.eye(2), "pair (X, y), not ndarray"),
        (([1, 2], [0, 1]), "X has shape (2,)"),
        ((np.empty((0, 2)), []), "X has shape (0, 2)"),
        (([[1], [2, 3]], [0, 1]), "rows of one length"),
        ((np.eye(2) * 1j, [0, 1]), "complex128"),
        ((np.eye(2), [0, 1, 1]), "2 rows but y has 3 labels"),
        ((np.eye(2), np.eye(2)), "y has shape (2, 2)"),
        ((np.eye(2), None), "y has shape ()"),
        ((np.eye(2), []), "y has 0 labels"),
        ((np.eye(3), ["a", None, "b"]), "first in row 2: 1 in the labels"),
        ((np.ma.masked_equal([[1], [2]], 2), [0, 1]), "1 in column 1"),
        ((np.float32([[1], [np.inf]]), [0, 1]), "row 2, column 1: inf is infinite"),
        ((sparse.csr_array((2, 2 * 10**9)), [0, 1]), "over the limit"),
        (FRAME[:0], "no data rows"),
        (FRAME.assign(size=[1, 2.5, "many", 4]), "row 3, column size: 'many'"),
    ],
)
def test_bad_objects_name_their_fault(data, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(DataSpec(data))
