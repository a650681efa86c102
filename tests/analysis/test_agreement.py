import numpy as np
import pytest

from harness.analysis.agreement import agreement, decision_spread
from harness.report import verdict

HIGHER = {"primal_objective": 11.0, "dual_objective": 11 - 1e-8}


@pytest.mark.parametrize(
    ("route", "changes", "status"),
    [
        ("pyomo:hipo", {}, "agree"),
        ("pyomo:hipo", HIGHER, "disagree"),
        ("pyomo:hipo", {"verdict": "not_separable"}, "disagree"),
        ("pyomo:hipo", HIGHER | {"verdict": "inaccurate"}, "not compared"),
        ("cvxpy:osqp", {}, "not compared"),
        ("sklearn:libsvm", {}, "not compared"),
    ],
)
def test_agreement_takes_two_modeling_layers_with_bounds_that_overlap(rows, route, changes, status):
    found = rows(("cvxpy:scs", "a", 1.0), (route, "a", 1.0, changes))
    table = agreement(found)
    assert list(table["status"]) == [status]
    assert ("DISAGREE" in verdict.on_agreement(found, table)) == (status == "disagree")


def test_the_primal_and_the_dual_of_one_svm_must_agree(rows):
    primal = HIGHER | {"instance": "a", "formulation": "hinge-primal"}
    found = rows(("cvxpy:scs", "a", 1.0), ("cvxpy:scs", "b", 1.0, primal))
    assert set(agreement(found)["status"]) == {"disagree"}


def test_decision_values_are_compared_among_certified_rows(rows):
    found = rows(
        ("cvxpy:scs", "a", 1), ("cvxopt:qp", "a", 1), ("pyomo:hipo", "a", 1, {"verdict": "inaccurate"})
    )
    values = dict(zip(found["cell"], np.array([[1, -2], [1.25, -2.1], [9, 9]]), strict=True))
    assert list(decision_spread(found, values.get).values()) == [0.25]
