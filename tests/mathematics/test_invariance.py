"""Changes to the data whose effect on the answer is known."""

import math

import numpy as np
import pytest
from scipy.stats import ortho_group

from harness.testing import assert_optimal, make_svm, parametrize_routes, solve

RBF, POLY = {"kernel": "rbf", "gamma": 0.4}, {"kernel": "poly", "gamma": 0.3, "degree": 3, "coef0": 1.7}
OPTIONS = [{"C": 0.7}, {"C": math.inf}, {"C": 4, **RBF}, {"C": math.inf, **RBF}, {"C": 0.7, **POLY}]

pytestmark = parametrize_routes("pyomo:hipo", "cvxpy:clarabel", "cvxopt:structured")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("options", OPTIONS, ids=lambda options: f"{options.get('kernel')}-{options['C']}")
def test_reordering_flipping_rotating_and_shifting(blobs, route, options, seed):
    X, y = blobs(seed, distance=7 if options["C"] == math.inf else 1.5)
    random, same = np.random.default_rng(seed), np.arange(len(y))
    order = random.permutation(len(y))

    def certified(X, y):
        svm = make_svm(X, y, **options)
        return assert_optimal(svm, solve(svm, route).solution)

    before = certified(X, y)
    changes = [
        (X[order], y[order], order, 1),
        (X, -y, same, -1),
        (X @ ortho_group.rvs(3, random_state=seed), y, same, 1),
    ]
    if options.get("kernel") != "poly":
        changes.append((X + 1e3 * random.normal(size=3), y, same, 1))
    for changed_X, changed_y, rows, sign in changes:
        after = certified(changed_X, changed_y)
        assert after.upper == pytest.approx(before.upper, rel=2e-6)
        assert after.decision_values == pytest.approx(sign * before.decision_values[rows], abs=2e-3)
        assert after.support.tolist() == before.support[rows].tolist()


@pytest.mark.parametrize("scale", [1e-4, 37, 1e6])
def test_scaling_the_features_scales_alpha(blobs, route, scale):
    X, y = blobs(5)
    plain = solve(make_svm(X, y, C=0.7), route)
    scaled = solve(make_svm(scale * X, y, C=0.7 / scale**2), route)
    found = scaled.solution
    assert_optimal(make_svm(X, y, C=0.7), (found.alpha * scale**2, found.w * scale, found.b))
    assert scaled.certificate.support.tolist() == plain.certificate.support.tolist()
