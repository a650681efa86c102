import math

import pandas as pd
import pytest

from harness.analysis.ranking import SHIFT, ranking
from harness.report import verdict

WRONG = {"verdict": "inaccurate", "relative_gap": 0.3}
LATE = {"verdict": "timeout", "claimed_optimal": None, "relative_gap": None}


def standings(rows):
    return ranking(rows).set_index("contender")


def test_a_wrong_answer_is_never_the_fastest(rows):
    found = rows(("cvxpy:osqp", "a", 0.001, WRONG), ("pyomo:hipo", "a", 5.0))
    table = standings(found)
    assert list(table.index) == ["pyomo:hipo", "cvxpy:osqp"]
    wrong = table.loc["cvxpy:osqp"]
    assert pd.isna(wrong["rank"])
    assert pd.isna(wrong["median_seconds"])
    assert (wrong["false_claim"], wrong["worst_gap"]) == (1, 0.3)
    assert verdict.on_false_claims(found) == "False claims: 1 by cvxpy:osqp."


def test_a_failure_counts_against_its_route_and_the_ratio_is_on_shared_problems(rows):
    found = rows(
        *(("cvxpy:osqp", "a", 0.1), ("cvxpy:osqp", "b", None, LATE)),
        *(("pyomo:hipo", "a", 0.4), ("pyomo:hipo", "b", 90.0)),
    )
    table = standings(found)
    assert table["rank"].to_dict() == {"pyomo:hipo": 1, "cvxpy:osqp": 2}
    assert table.loc["cvxpy:osqp", "ratio"] == pytest.approx(0.25)
    assert "cvxpy:osqp takes 0.25× as long where both certified, but settled 1 against 2" in verdict.on_speed(
        ranking(found)
    )


def test_the_ratio_is_of_shifted_geometric_means(rows):
    times = {"cvxpy:scs": (0.002, 0.05), "pyomo:hipo": (0.008, 0.09)}
    found = rows(*((route, name, t) for route in times for name, t in zip("ab", times[route], strict=True)))
    fast, slow = (math.sqrt((a + SHIFT) * (b + SHIFT)) - SHIFT for a, b in times.values())
    assert standings(found).loc["pyomo:hipo", "ratio"] == pytest.approx(slow / fast)


def test_overlapping_repeats_are_a_tie(rows):
    found = rows(("cvxpy:scs", "a", 1.0), ("cvxopt:qp", "a", 1.2), ("pyomo:hipo", "a", 2.0))
    steady = found.assign(seconds_shortest=found["seconds_total"], seconds_longest=found["seconds_total"])
    assert list(ranking(steady)["rank"]) == [1, 2, 3]
    noisy = ranking(steady.assign(seconds_longest=[1.3, 1.2, 2.0]))
    assert list(noisy["rank"]) == [1, 1, 3]
    assert verdict.on_speed(noisy).startswith("cvxpy:scs and cvxopt:qp tie for first place")


def test_a_reference_is_not_ranked(rows):
    table = standings(rows(("sklearn:libsvm", "a", 0.01), ("cvxpy:scs", "a", 1.0)))
    assert table["best"].to_dict() == {"cvxpy:scs": True, "sklearn:libsvm": False}
    assert pd.isna(table.loc["sklearn:libsvm", "rank"])


@pytest.mark.parametrize("other", [{"hardware": "another"}, {"threads": 1}, {"jobs": 2}, {"tolerance": 1e-3}])
def test_unlike_conditions_are_kept_apart(rows, other):
    found = rows(("cvxpy:scs", "a", 1.0), ("cvxopt:qp", "a", 2.0), ("pyomo:hipo", "a", 0.1, other))
    assert list(found["conditions"]) == [0, 0, 1]
