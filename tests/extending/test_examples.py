from pathlib import Path

import pytest

import harness
from harness.routes.table import ROUTES
from harness.testing import assert_conforms, conformance_test

EXAMPLES = Path(__file__).parents[2] / "examples"

test_the_tutorial_model_conforms = conformance_test(EXAMPLES / "tutorial_model.py")
test_the_other_solver_conforms = conformance_test(EXAMPLES / "another_solver.py")


@pytest.mark.parametrize("name", [name for name, route in ROUTES.items() if route.takes == "model"])
def test_a_built_in_layers_route_conforms(name):
    assert_conforms(name)


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("*.py")), ids=lambda file: file.name)
def test_a_route_takes_15_lines_or_fewer(file):
    assert len(file.read_text(encoding="utf-8").splitlines()) <= 15


def test_the_suite_of_two_tunings():
    assert harness.run(EXAMPLES / "two_tunings.toml").set_index("route")["verdict"].to_dict() == {
        "cvxpy:osqp": "certified",
        "cvxpy:osqp@loose": "inaccurate",
        "tutorial:cvxpy": "certified",
    }


def test_the_other_solver_serves_the_working_set():
    problem = {"data": "gaussians-overlap", "sample": 300, "kernel": "rbf", "gamma": 0.7, "C": 3}
    rows = harness.run(**problem, route=EXAMPLES / "another_solver.py", strategy="working-set", repeats=1)
    assert rows[["strategy", "verdict"]].to_numpy().tolist() == [["working-set", "certified"]]
