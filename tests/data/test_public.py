"""A file is encoded rightly if LIBSVM reaches the optimum that others found for it."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from harness.data.loading import load
from harness.data.spec import DataSpec

STANDARD = {"scale": "standard"}


@pytest.mark.parametrize(
    ("file", "options", "gamma", "C", "optimum"),
    [
        ("tabular/wisc_bc_data.csv", {"label": "diagnosis", **STANDARD}, 0.03, 5, 140.2342936),
        ("tabular/sonar.csv", {}, None, 2, 185.9582914),
        ("tabular/breast-cancer-wisconsin.data", {"ignore": ("1",), "missing": "drop"}, None, 1, 44.08269213),
        ("tabular/credit.a.arff", {"missing": "drop", **STANDARD}, 0.05, 1, 188.4767892),
        ("tabular/Raisin_Dataset.xlsx", STANDARD, None, 1, 321.1867926),
        ("libsvm/australian_scale", {}, 0.2, 8, 1120.058549),
    ],
)
def test_known_optimum(public_data, file, options, gamma, C, optimum):
    data = load(DataSpec(public_data / file, **options))
    K = pairwise_kernels(data.X, metric="rbf" if gamma else "linear", filter_params=True, gamma=gamma)
    model = SVC(kernel="precomputed", C=C, tol=1e-6).fit(K, data.y)
    signed, support = model.dual_coef_[0], model.support_
    assert np.abs(signed).sum() - signed @ K[np.ix_(support, support)] @ signed / 2 == pytest.approx(optimum)


def test_bank_has_a_column_per_category(public_data):
    data = load(DataSpec(public_data / "tabular/bank.csv"))
    assert (data.X.shape, (data.y > 0).sum(), data.classes) == ((4521, 51), 521, ("no", "yes"))


def test_a_narrower_test_file(public_data):
    data = load(DataSpec(public_data / "libsvm/a9a", test=public_data / "libsvm/a9a.t"))
    assert (data.X.shape, data.X_test.shape) == ((32_561, 123), (16_281, 123))
