"""Tiles, split columns and the cache against the kernels' definitions."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels

from formulations.problems import Solution
from harness.svm.certificate import certify
from harness.svm.gram import gram_of
from harness.svm.kernel import Kernel
from harness.svm.problem import Svm
from harness.svm.working_set.cache import RowCache


@pytest.mark.parametrize("kernel", [Kernel("rbf", 0.07), Kernel("poly", 0.07, 3, 0.5)], ids=["rbf", "poly"])
@pytest.mark.parametrize(
    ("width", "store"), [(700, np.asarray), (700, sparse.csr_array), (6000, sparse.csr_array)]
)
def test_common_rare_far_and_unused_columns(kernel, width, store):
    random = np.random.default_rng(3)
    X = random.random((1900, width)) * (
        random.random((1900, width)) < np.where(np.arange(width) < 30, 0.6, 0.01)
    )
    X[:, 0] += 5
    X[:1700, -1], X[1700:, -1] = 0, 2
    train, test, weights = X[:1700], X[1700:], random.normal(size=1700)
    gram = gram_of(store(train), kernel)
    assert sparse.issparse(gram.points.parts[1])
    options = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0, "filter_params": True}
    expected = pairwise_kernels(test, train, kernel.name, **options)
    assert np.allclose(gram.block(gram.embed(store(test)), gram.points), expected, rtol=1e-12, atol=0)
    assert np.allclose(
        gram.times(gram.embed(store(test)), gram.points, weights), expected @ weights, rtol=1e-9
    )


def test_the_certificate_never_holds_the_kernel():
    rows = 9000
    X, y = np.random.default_rng(0).normal(size=(rows, 12)), np.tile([1.0, -1.0], rows // 2)
    tracemalloc.start()
    certificate = certify(Svm(X, y, np.full(rows, 0.5), Kernel("rbf", 0.3)), Solution(np.full(rows, 0.1)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0 < certificate.lower < certificate.upper
    assert peak < rows * rows * 8 / 4


def test_the_cache_evicts_the_least_recently_used():
    K, computed = np.random.default_rng(0).random((8, 8)), []

    def fill(rows, table, slots):
        computed.extend(rows.tolist())
        table[slots] = K[rows]

    cache = RowCache(8, 8, np.float64, np.empty(3 * 8), fill)
    for rows in ([0, 1, 2], [0, 2], [3], [0, 2, 1]):
        assert cache.combine(np.array(rows), np.ones(len(rows))) == pytest.approx(K[rows].sum(axis=0))
    assert computed == [0, 1, 2, 3, 1]
    assert cache.combine(np.arange(8), np.arange(8.0)) == pytest.approx(np.arange(8.0) @ K)
