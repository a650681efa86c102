"""Answers made wrong on purpose are rejected, and their bounds are still true."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels

from harness import Solution, certify
from harness.testing import parametrize_cases, solve


def one_entry(svm, alpha, value):
    return np.where(np.arange(len(alpha)) == alpha.argmax(), value, alpha)


WRONG = {
    "halved": lambda svm, alpha: alpha / 2,
    "tripled": lambda svm, alpha: alpha * 3,
    "one-percent-short": lambda svm, alpha: alpha * 0.99,
    "zero": lambda svm, alpha: alpha * 0,
    "negated": lambda svm, alpha: -alpha,
    "broken-equality": lambda svm, alpha: np.where(svm.y > 0, alpha, 1.5 * alpha),
    "nan": lambda svm, alpha: one_entry(svm, alpha, np.nan),
    "infinite": lambda svm, alpha: one_entry(svm, alpha, np.inf),
    "overflowing": lambda svm, alpha: alpha * 1e200,
    "short": lambda svm, alpha: alpha[1:],
    "column": lambda svm, alpha: alpha[:, None],
    "another-C": lambda svm, alpha: solve(replace(svm, C=np.minimum(svm.C, alpha.max()) / 2)).solution.alpha,
}


@parametrize_cases()
def test_a_wrong_alpha_is_rejected(case):
    svm, right = case.svm, solve(case.svm, tolerance=1e-8)
    assert certify(svm, Solution(alpha=right.solution.alpha)).holds(1e-6)
    for name, spoil in WRONG.items():
        found = certify(svm, Solution(alpha=spoil(svm, right.solution.alpha), claimed_optimal=True))
        assert not found.holds(1e-6), name
        assert found.lower <= right.certificate.upper, name
        assert found.upper >= right.certificate.lower, name


@parametrize_cases(kernels=["rbf", "poly"])
def test_another_gamma_is_rejected(case):
    svm = case.svm
    other = solve(replace(svm, kernel=replace(svm.kernel, gamma=1.1 * svm.kernel.gamma)))
    assert other.certificate.holds(1e-6)
    assert not certify(svm, other.solution).holds(1e-6)


@parametrize_cases(kernels=["linear"])
@pytest.mark.parametrize("factor", [0, 0.5, 3, -1, np.nan])
def test_a_wrong_w_is_rejected_beside_a_right_alpha(case, factor):
    right = solve(case.svm)
    wrong = Solution(alpha=right.solution.alpha, w=factor * right.certificate.w)
    assert not certify(case.svm, wrong).holds(1e-6)


@parametrize_cases(kernels=["linear"])
def test_w_alone_proves_no_lower_bound(case):
    right = solve(case.svm).certificate
    found = certify(case.svm, Solution(w=right.w))
    assert found.upper == pytest.approx(right.upper, rel=1e-6)
    assert found.relative_gap == np.inf


@parametrize_cases(formulations=["kernel-dual"])
def test_the_bounds_are_the_textbook_objectives_of_any_feasible_alpha(case):
    svm, y = case.svm, case.y
    alpha = np.random.default_rng(0).uniform(0.2, 1, len(y))
    alpha *= svm.C.min() / np.where(y > 0, alpha[y > 0].sum(), alpha[y < 0].sum())
    K = pairwise_kernels(svm.X, metric=svm.kernel.name, filter_params=True, **vars(svm.kernel))
    scores = K @ (alpha * y)
    half_square = (alpha * y) @ scores / 2
    losses = [svm.C @ np.maximum(1 - y * (scores + b), 0) for b in y - scores]
    found = certify(svm, Solution(alpha=alpha))
    assert found.lower == pytest.approx(alpha.sum() - half_square, rel=1e-11)
    assert found.upper == pytest.approx(half_square + min(losses), rel=1e-11)
    assert found.relative_gap == pytest.approx((found.upper - found.lower) / found.lower)


def test_the_certificate_imports_no_layer():
    program = "import sys, harness; harness.certify; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert "numpy" in loaded.stdout.split()
    assert not {"pyomo", "cvxpy", "cvxopt", "highspy", "sklearn"} & set(loaded.stdout.split())
