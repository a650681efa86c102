"""`assert_states` on models written as users write them, and on our own with one number changed."""

from dataclasses import fields, replace
from importlib import import_module

import cvxopt
import cvxpy as cp
import numpy as np
import pyomo.environ as pyo
import pytest

from formulations.problems import Factor
from harness import InputError
from harness.routes.route import FORMULATIONS
from harness.testing import assert_states, random_problem

LAYERS = ("pyomo", "cvxpy", "cvxopt")
SHOWN_BY = {"Z": "margin", "y": "margin|y·α = r", "r": "y·α = r", "C": "objective|α ≤ C"}


def build(layer, formulation, problem):
    return getattr(import_module(f"formulations.{layer}_layer.models"), formulation.replace("-", "_"))(
        problem
    )


def nudged(holder, name):
    """The last entry is off by a ten-thousandth. In Q that is on the diagonal, so Q stays symmetric."""
    values = np.array(getattr(holder, name))
    values.flat[-1] += 1e-4
    return replace(holder, **{name: values if values.ndim else float(values)})


@pytest.mark.parametrize("formulation", FORMULATIONS)
@pytest.mark.parametrize("layer", LAYERS)
def test_one_wrong_coefficient_is_caught(layer, formulation):
    problem = random_problem(formulation)
    for field in fields(problem):
        with pytest.raises(AssertionError, match=f"({SHOWN_BY.get(field.name, 'objective')}).* off by"):
            assert_states(build(layer, formulation, nudged(problem, field.name)), problem)


@pytest.mark.parametrize("name", [field.name for field in fields(Factor)])
@pytest.mark.parametrize("layer", LAYERS)
def test_one_wrong_coefficient_of_a_factor_is_caught(layer, name):
    problem = random_problem("kernel-dual", factored=True)
    with pytest.raises(AssertionError, match=r"link \[3\]"):
        assert_states(build(layer, "kernel-dual", replace(problem, Q=nudged(problem.Q, name))), problem)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_missing_or_extra_bound_is_caught(layer):
    soft, hard = random_problem("kernel-dual"), random_problem("hard-margin-dual")
    with pytest.raises(AssertionError, match=r"α ≤ C \[0\] is missing \(12 in all\)"):
        assert_states(build(layer, "hard-margin-dual", hard), soft)
    with pytest.raises(AssertionError, match="inequality that the definition lacks"):
        assert_states(build(layer, "kernel-dual", soft), hard)


@pytest.mark.parametrize("layer", LAYERS)
def test_other_variables_are_named(layer):
    dual = build(layer, "kernel-dual", random_problem("kernel-dual"))
    with pytest.raises(AssertionError, match="other variables"):
        assert_states(dual, random_problem("hinge-primal"))


def test_a_users_cvxpy_problem_keeps_its_values():
    problem = random_problem("kernel-dual")
    alpha = cp.Variable(12, name="alpha", nonneg=True, value=np.ones(12))
    gain = -problem.p @ alpha - cp.quad_form(alpha, problem.Q) / 2
    assert_states(
        cp.Problem(cp.Maximize(gain), [problem.r == problem.y @ alpha, alpha <= problem.C]), problem
    )
    assert alpha.value.tolist() == [1] * 12


def test_a_users_pyomo_model_and_a_fixed_variable():
    problem, model, rows = random_problem("kernel-dual"), pyo.ConcreteModel(), range(12)
    alpha = model.alpha = pyo.Var(rows, within=pyo.NonNegativeReals)
    square = sum(problem.Q[i, j] * alpha[i] * alpha[j] for i in rows for j in rows)
    model.gain = pyo.Objective(
        expr=-sum(problem.p[i] * alpha[i] for i in rows) - square / 2, sense=pyo.maximize
    )
    model.cap = pyo.Constraint(rows, rule=lambda _, i: alpha[i] <= problem.C[i])
    model.balance = pyo.Constraint(expr=sum(problem.y[i] * alpha[i] for i in rows) == problem.r)
    assert_states(model, problem)
    assert alpha[0].value is None
    alpha[0].fix(0)
    with pytest.raises(AssertionError, match="equality that the definition lacks"):
        assert_states(model, problem)


def test_a_users_matrices_are_read_as_cvxopt_reads_them():
    problem = random_problem("kernel-dual")
    G, h = np.vstack([np.eye(12), -np.eye(12)]), np.r_[problem.C, np.zeros(12)]
    rest = [cvxopt.matrix(part) for part in (problem.p, G, h, problem.y[None, :], problem.r)]
    assert_states((cvxopt.matrix(np.tril(problem.Q)), *rest), problem)
    with pytest.raises(AssertionError, match="objective"):
        assert_states((cvxopt.matrix(np.triu(problem.Q)), *rest), problem)
    with pytest.raises(InputError, match="the matrices"):
        assert_states(rest, problem)


def hinge_in_cvxpy(problem):
    w, b = cp.Variable(len(problem.weights)), cp.Variable()
    losses = cp.pos(1 - problem.Z @ w - problem.y * b)
    return cp.Problem(cp.Minimize(problem.weights @ w**2 / 2 + problem.C @ losses))


def test_a_primal_with_unnamed_variables_and_no_slacks():
    problem = random_problem("hinge-primal")
    assert_states(hinge_in_cvxpy(problem), problem)
    for field in fields(problem):
        with pytest.raises(AssertionError, match=r"objective .* off by"):
            assert_states(hinge_in_cvxpy(nudged(problem, field.name)), problem)


def test_variables_of_one_size_need_their_names():
    problem = random_problem("hinge-primal")
    problem = replace(problem, Z=problem.Z[:, :1], weights=problem.weights[:1])
    with pytest.raises(InputError, match="name them w, b"):
        assert_states(hinge_in_cvxpy(problem), problem)


def test_integer_variables_are_refused():
    problem = random_problem("kernel-dual")
    in_pyomo = build("pyomo", "kernel-dual", problem)
    in_pyomo.alpha[3].domain = pyo.Integers
    for model in (in_pyomo, cp.Problem(cp.Minimize(cp.sum(cp.Variable(12, integer=True))))):
        with pytest.raises(InputError, match="integer variables"):
            assert_states(model, problem)
