"""Models as tutorials write them in each layer, at their solvers' own tolerances, right and mistaken."""

import re
from functools import partial

import cvxopt
import cvxpy as cp
import numpy as np
import pyomo.environ as pyo
import pytest
from scipy.optimize import LinearConstraint, minimize

from harness.testing import assert_solves


def in_pyomo(Q, y, C):
    model, rows = pyo.ConcreteModel(), range(len(y))
    a = model.a = pyo.Var(rows, bounds=(0, C))
    square = sum(Q[i, j] * a[i] * a[j] for i in rows for j in rows)
    model.cost = pyo.Objective(expr=square / 2 - sum(a[i] for i in rows))
    model.balance = pyo.Constraint(expr=sum(y[i] * a[i] for i in rows) == 0)
    pyo.SolverFactory("highs").solve(model, options={"time_limit": 20})
    return np.array([a[i].value for i in rows])


def in_cvxpy(Q, y, C):
    a = cp.Variable(len(y))
    gain = cp.sum(a) - cp.quad_form(a, cp.psd_wrap(Q)) / 2
    cp.Problem(cp.Maximize(gain), [a >= 0, a <= C, y @ a == 0]).solve()
    return a.value


def in_cvxopt(Q, y, C):
    m = len(y)
    G, h = np.vstack([-np.eye(m), np.eye(m)]), np.r_[np.zeros(m), np.full(m, C)]
    parts = map(cvxopt.matrix, (Q, -np.ones(m), G, h, y[None, :].astype(float), 0.0))
    return np.ravel(cvxopt.solvers.qp(*parts, options={"show_progress": False})["x"])


def in_scipy(Q, y, C):
    rules = {"bounds": [(0, C)] * len(y), "constraints": LinearConstraint(y, 0, 0), "method": "SLSQP"}
    return minimize(lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1), np.zeros(len(y)), jac=True, **rules).x


def tutorial(layer, mistake, returns_w, X, y, K, C):
    y = (y + 1) / 2 if mistake == "labels" else y
    alpha = layer(K * np.outer(y, y) * (2 if mistake == "hessian" else 1), y, C)
    rows = (alpha > 1e-3 * C) & ((alpha < 0.999 * C) | (mistake == "intercept"))
    b = np.mean((y - K @ (alpha * y))[rows]) if rows.any() else 1.0
    sign = -1 if mistake == "sign" else 1
    return (sign * X.T @ (alpha * y), sign * b) if returns_w else (sign * alpha, None, b)


def complaint(function, case):
    """What is left once the user has taken the advice on tolerance, if there is any."""

    def message(**options):
        try:
            assert_solves(function, case.X, case.y, **case.options, **options)
        except AssertionError as failure:
            return str(failure)
        return None

    first = message()
    if advised := re.search(r"tighten its own tolerances.*\n.* pass tolerance=(\S+)\.$", first or ""):
        return message(tolerance=float(advised[1]))
    return first


def assert_named_alone(function, case, cause):
    found = complaint(function, case) or "it passed"
    assert re.search(f"Likely cause: {cause}[^\n]*$", found), found


every_layer = pytest.mark.parametrize("layer", [in_pyomo, in_cvxpy, in_cvxopt, in_scipy])
every_form = pytest.mark.parametrize(
    ("name", "returns_w"), [("linear", False), ("linear", True), ("rbf", False), ("poly", False)]
)


@every_layer
@every_form
def test_a_right_model_passes_or_is_told_the_tolerance_at_which_it_does(named, layer, name, returns_w):
    assert complaint(partial(tutorial, layer, None, returns_w), named[name]) is None


@every_layer
@every_form
@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("hessian", "a scaled Hessian: .* 2 Q "),
        ("sign", "a wrong sign: "),
        ("intercept", "a wrong intercept: .* all support vectors"),
        ("labels", "0/1 labels: "),
    ],
)
def test_a_mistake_is_named_alone(named, layer, name, returns_w, mistake, cause):
    assert_named_alone(partial(tutorial, layer, mistake, returns_w), named[name], cause)


def primal_in_pyomo(X, y, C, half):
    model, rows, features = pyo.ConcreteModel(), range(len(y)), range(X.shape[1])
    w, b, xi = model.w, model.b, model.xi = pyo.Var(features), pyo.Var(), pyo.Var(rows, bounds=(0, None))
    model.cost = pyo.Objective(expr=half * sum(w[j] ** 2 for j in features) + C * sum(xi[i] for i in rows))
    model.margin = pyo.Constraint(
        rows, rule=lambda _, i: y[i] * (sum(X[i, j] * w[j] for j in features) + b) >= 1 - xi[i]
    )
    pyo.SolverFactory("highs").solve(model, options={"time_limit": 20})
    return [w[j].value for j in features], b.value


def primal_in_cvxpy(X, y, C, half):
    w, b = cp.Variable((X.shape[1], 1)), cp.Variable()
    losses = cp.pos(1 - cp.multiply(y[:, None], X @ w + b))
    cp.Problem(cp.Minimize(half * cp.sum_squares(w) + C * cp.sum(losses))).solve()
    return w.value, b.value


def primal_in_cvxopt(X, y, C, half):
    m, n = X.shape
    P, q = np.diag(np.r_[np.full(n, 2.0 * half), np.zeros(1 + m)]), np.r_[np.zeros(n + 1), np.full(m, C)]
    G = -np.block([[y[:, None] * X, y[:, None], np.eye(m)], [np.zeros((m, n + 1)), np.eye(m)]])
    parts = map(cvxopt.matrix, (P, q, G, -np.r_[np.ones(m), np.zeros(m)]))
    x = cvxopt.solvers.qp(*parts, options={"show_progress": False})["x"]
    return x[:n], x[n]


@pytest.mark.parametrize("primal", [primal_in_pyomo, primal_in_cvxpy, primal_in_cvxopt])
def test_a_primal_right_and_mistaken(named, primal):
    case = named["linear"]

    def negated_intercept(X, y, C):
        w, b = primal(X, y, C, 0.5)
        return w, -b

    assert complaint(partial(primal, half=0.5), case) is None
    for function, cause in [
        (partial(primal, half=1), "another C: .* lacks its ½"),
        (lambda X, y, C: primal(X, -y, C, 0.5), "a wrong sign: "),
        (lambda X, y, C: primal(X, (y + 1) / 2, C, 0.5), "0/1 labels: "),
        (negated_intercept, "a wrong sign of the intercept"),
    ]:
        assert_named_alone(function, case, cause)
