"""Optima that were computed apart from this project."""

import csv
import math
from dataclasses import replace

import pytest

import harness
from harness.routes.table import ROUTES
from harness.runner import judging
from harness.testing import make_svm, solve
from harness.testing.posing import formulations_of

LAYERS = ["pyomo:hipo", "cvxpy:clarabel", "cvxopt:structured"]
OTHERS = [name for name in ROUTES if name not in (*LAYERS, "sklearn:onedal")]
DIGITS = 1e-8
"""The references have ten digits, and bounds that agreed to 2e-9."""
SLACK = {"test_correct": 2, "intercept": 0.01, "margin": 0.005, "n_sv": 1, "n_bound_sv": 1}


def options_of(line):
    given = {name: float(line[name]) for name in ("gamma", "degree", "coef0") if line[name]}
    return {"kernel": line["kernel"], "C": float(line["C"] or math.inf), **given}


def rows_of(line, read_case, routes, tuned=True):
    svm = make_svm(*read_case(line["data"]), **options_of(line))
    for formulation in formulations_of(svm):
        for route in routes:
            found = solve(svm, route, formulation, tuned=tuned)
            row = judging.columns(svm, found.solution, found.certificate, found.witness, 1e-6)
            yield {"route": route, "formulation": formulation, **row}


def assert_true(line, row):
    """The row need not settle the problem, but nothing that it says may be false."""
    if line["optimum"] == "not_separable":
        assert row["verdict"] != "certified", row
        assert row.get("primal_objective", math.inf) == math.inf, row
        return
    assert row["verdict"] != "not_separable", row
    if line["optimum"] == "separable":
        return
    optimum = float(line["optimum"])
    assert row.get("dual_objective", -math.inf) <= optimum * (1 + DIGITS), row
    assert row.get("primal_objective", math.inf) >= optimum * (1 - DIGITS), row
    if row["verdict"] == "certified":
        assert row["primal_objective"] - row["dual_objective"] <= optimum * (1e-6 + DIGITS), row
        for name, slack in SLACK.items():
            if line[name]:
                assert row[name] == pytest.approx(float(line[name]), abs=slack), (name, row)


@pytest.mark.parametrize("route", LAYERS)
def test_the_default_routes_settle_each_case(line, read_case, route):
    for row in rows_of(line, read_case, [route]):
        assert_true(line, row)
        if line["optimum"] != "separable":  # That one is out of float64's reach.
            assert row["verdict"] == (
                "not_separable" if line["optimum"] == "not_separable" else "certified"
            ), row
            assert not row.get("mismatch"), row


def test_every_other_route_is_right_or_not_certified(line, read_case):
    for row in rows_of(line, read_case, OTHERS):
        assert_true(line, row)


def test_stock_settings_give_no_false_bound(line, read_case):
    """Only the caps on iterations are not stock: with none, HiGHS can cycle for ever in this process."""
    caps = {
        "highs": {"qp_iteration_limit": 2000},
        "libsvm": {"max_iter": 100_000},
        "scs": {"max_iters": 5000},
    }
    routes = [replace(ROUTES[name], options=caps.get(ROUTES[name].solver, {})) for name in (*LAYERS, *OTHERS)]
    for row in rows_of(line, read_case, routes, tuned=False):
        assert_true(line, row)


@pytest.mark.parametrize("index", range(9))
def test_public_references(public_data, index):
    folder = public_data / "libsvm"
    with (folder / "references.csv").open(newline="") as file:
        line = list(csv.DictReader(file))[index]
    test = folder / line["test"] if line["test"] else None
    table = harness.run(data=folder / line["data"], test=test, route=LAYERS, repeats=1, **options_of(line))
    assert table["verdict"].tolist() == ["certified"] * (6 if line["kernel"] == "linear" else 3)
    for row in table.to_dict("records"):
        assert_true(line, row)


@pytest.mark.parametrize(
    ("options", "accuracies"),
    [
        ({"formulation": "hinge-primal"}, {"train_accuracy": (0.92, 0.96), "test_accuracy": (0.86, 0.89)}),
        ({"kernel": "rbf", "gamma": 0.001}, {"train_accuracy": (0.61, 0.85)}),
    ],
    ids=["primal", "rbf"],
)
def test_a_thousand_mnist_digits(public_data, options, accuracies):
    even = [0, 2, 4, 6, 8]
    table = harness.run(
        data=public_data / "mnist",
        sample=1000,
        positive=even,
        lambda_=0.01,
        route=LAYERS,
        repeats=1,
        **options,
    )
    assert table["verdict"].tolist() == ["certified"] * 3
    assert table["dual_objective"].max() <= table["primal_objective"].min()
    assert table["test_correct"].max() - table["test_correct"].min() <= 2
    for name, (low, high) in accuracies.items():
        assert table[name].between(low, high).all(), table[name]
