import math

import pytest

from harness.analysis import trends
from harness.analysis.phases import PHASES, breakdown

LATE = {"verdict": "timeout"}


def test_phases_are_means_over_the_same_problems_and_add_up(rows):
    found = breakdown(
        rows(
            ("pyomo:hipo", "a", 4.0, {"seconds_solve": 1.0, "seconds_translate": 2.0}),
            ("pyomo:hipo", "b", None, LATE),
            *(("cvxopt:hipo", name, t, {"seconds_solve": t}) for name, t in (("a", 1.0), ("b", 50.0))),
        )
    )
    assert found.cases == 1
    assert list(found.table["seconds_total"]) == list(found.table[PHASES].sum(axis=1)) == [1, 4]
    assert list(found.table["no_layer"]) == [True, False]
    assert found.table["layer_share"].iloc[1] == 0.5


@pytest.mark.parametrize(("route", "certified"), [("sklearn:libsvm", "abc"), ("cvxpy:osqp", "a")])
def test_a_weak_route_does_not_take_problems_from_the_others(rows, route, certified):
    found = breakdown(rows(*(("cvxpy:scs", name, 1) for name in "abcd"), *((route, n, 1) for n in certified)))
    assert (found.cases, found.left_out) == (4, [route])


def test_in_the_profile_a_wrong_answer_sets_no_best_time(rows):
    found = rows(
        ("cvxpy:osqp", "a", 0.1, {"verdict": "inaccurate"}), ("cvxopt:qp", "a", 2.0), ("pyomo:hipo", "a", 6.0)
    )
    assert trends.time_ratios(found).iloc[0].to_dict() == {
        "cvxpy:osqp": math.inf,
        "cvxopt:qp": 1,
        "pyomo:hipo": 3,
    }


def test_growth_is_fitted_to_the_largest_certified_sizes_of_one_strategy(rows):
    sized = [("cvxpy:scs", f"n{n}", max(n, 100) ** 2 * 1e-6, {"rows": n}) for n in (10, 100, 200, 400, 800)]
    switched = ("cvxpy:scs", "more", 0.1, {"rows": 1600, "strategy": "working-set"})
    (series,) = trends.size_series(rows(*sized, switched, ("cvxpy:scs", "most", 9.0, LATE | {"rows": 3200})))
    fit = trends.growth(series, "seconds_total")
    assert (fit.exponent, fit.factor, fit.first, fit.last) == pytest.approx((2, 1e-6, 100, 800))
    assert trends.growth(series[:2], "seconds_total") is None


def test_a_path_along_c_takes_the_closest_answer_at_each(rows):
    cells = [
        (route, f"c{C}", 1, {"dataset": "one", "C": C, "relative_gap": gap})
        for C in (10, 0.1, 1)
        for route, gap in (("cvxpy:scs", 1e-7), ("cvxopt:qp", 1e-10))
    ]
    (path,) = trends.penalty_paths(rows(*cells, ("cvxpy:scs", "other", 1)))
    assert list(path["C"]) == [0.1, 1, 10]
    assert set(path["route"]) == {"cvxopt:qp"}
