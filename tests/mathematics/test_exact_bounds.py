"""Bounds against an optimum worked out to 25 digits, with no allowance for rounding."""

import decimal
import math
from decimal import Decimal

import numpy as np
import pytest

from harness import Solution, certify
from harness.testing import make_svm, solve
from harness.testing.posing import formulations_of

exact = np.vectorize(Decimal, otypes=[object])
NO_BOUND = Decimal("1e60")


@pytest.fixture(autouse=True)
def many_digits():
    with decimal.localcontext(prec=200, Emin=-(10**17)):
        yield


def kernel_matrix(svm):
    X, kernel = exact(svm.X), svm.kernel
    if kernel.name == "rbf":
        return np.exp(-Decimal(kernel.gamma) * ((X[:, None] - X) ** 2).sum(axis=2))
    if kernel.name == "poly":
        return (Decimal(kernel.gamma) * (X @ X.T) + Decimal(kernel.coef0)) ** kernel.degree
    return X @ X.T


def eliminate(matrix, right):
    """Gauss-Jordan. The leading minors of a KKT matrix with a definite block are not zero."""
    table = np.column_stack([matrix, right])
    for i in range(len(table)):
        pivot = table[i] / table[i, i]
        table -= np.outer(table[:, i], pivot)
        table[i] = pivot
    return table[:, -1]


def optimum(svm):
    """(lower, upper, α) by a plain interior-point method, which stops on its own duality gap."""
    y, K = exact(svm.y), kernel_matrix(svm)
    C = np.minimum(exact(svm.C), NO_BOUND)
    Q, m = K * np.outer(y, y), len(y)
    alpha = C.min() / 2 / exact(np.where(svm.y > 0, np.sum(svm.y > 0), np.sum(svm.y < 0)) * 1.0)
    below = above = np.abs(Q @ alpha) + 1
    for _ in range(500):
        room, mu = C - alpha, (below @ alpha + above @ (C - alpha)) / (20 * m)
        system = np.block([[Q + np.diag(below / alpha + above / room), y[:, None]], [y, np.zeros(1, object)]])
        *step, b = eliminate(system, np.r_[1 - Q @ alpha + mu / alpha - mu / room, -y @ alpha])
        half_square = alpha @ Q @ alpha / 2
        lower, upper = alpha.sum() - half_square, half_square + C @ np.maximum(1 - Q @ alpha - y * b, 0)
        if upper - lower < lower * Decimal("1e-25"):
            return lower, upper, alpha.astype(float)
        step = np.array(step)
        moves = [(mu - below * step) / alpha - below, (mu + above * step) / room - above]
        shrinking = max(-np.r_[step / alpha, -step / room, moves[0] / below, moves[1] / above])
        length = 1 / max(Decimal(1), shrinking * Decimal("1.05"))
        alpha, below, above = alpha + length * step, below + length * moves[0], above + length * moves[1]
    raise AssertionError("the exact solver did not converge")


def random_svm(blobs, kernel, seed):
    random, hard = np.random.default_rng(seed), seed % 4 == 3
    X, y = blobs(seed, rows=9, features=2, distance=10 if hard else 1)
    scales = 10 ** random.uniform(-4, 8, size=2 if seed % 2 else 1)
    X = (X + random.choice([0, 1]) * 10 ** random.uniform(0, 8, size=2)) * scales
    options = {"kernel": kernel, "C": math.inf if hard else 10 ** random.uniform(-4, 6)}
    if kernel != "linear":
        options["gamma"] = 10 ** random.uniform(-5, 1) / scales.max() ** 2
    if kernel == "poly":
        options |= {"degree": 2, "coef0": 1.5}
    if not hard and seed % 3 == 0:
        options["class_weight"] = {1: 3.3}
    return make_svm(X, y, **options)


def test_the_exact_solver_on_a_closed_form(read_case):
    lower, upper, _ = optimum(
        make_svm(*read_case("xor"), C=math.inf, kernel="poly", gamma=1, degree=2, coef0=1)
    )
    assert lower <= Decimal("0.25") <= upper


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_no_bound_is_false(blobs, kernel, seed):
    svm = random_svm(blobs, kernel, seed)
    lower, upper, alpha = optimum(svm)
    # The rounded optimum and its neighbours leave the bounds the least room.
    noise = np.random.default_rng(seed).normal(size=len(alpha))
    found = [
        certify(svm, Solution(alpha=alpha * (1 + size * noise))) for size in (0, 1e-15, 1e-12, 1e-8, 1e-3)
    ]
    for formulation in formulations_of(svm):
        for route, tuned in (("cvxopt:structured", True), ("cvxpy:clarabel", True), ("cvxopt:qp", False)):
            outcome = solve(svm, route, formulation, tuned=tuned)
            assert outcome.witness is None
            found.append(outcome.certificate)
    for certificate in found:
        assert Decimal(certificate.lower) <= upper
        assert Decimal(certificate.upper) >= lower
    # Bounds that are merely wide would pass all of the above.
    if kernel != "poly":
        assert any(certificate.holds(1e-6) for certificate in found)
