"""The three formulations as Pyomo models."""

import pyomo.environ as pyo

from formulations.problems import HardMarginDual, HingePrimal, KernelDual
from formulations.pyomo_layer.expressions import dot, half_quadratic_form, products


def hinge_primal(problem: HingePrimal) -> pyo.ConcreteModel:
    """min ½ Σ weights_j w_j² + C·ξ, with Zw + yb + ξ ≥ 1 and ξ ≥ 0."""
    Z, y, C, weights = problem.Z, problem.y.tolist(), problem.C, problem.weights.tolist()
    model = pyo.ConcreteModel()
    model.rows, model.features = pyo.RangeSet(0, len(y) - 1), pyo.RangeSet(0, len(weights) - 1)
    w = model.w = pyo.Var(model.features)
    b = model.b = pyo.Var()
    xi = model.xi = pyo.Var(model.rows, bounds=(0, None))
    Zw = products(Z, w)
    model.cost = pyo.Objective(expr=pyo.quicksum(0.5 * weights[j] * w[j] ** 2 for j in w) + dot(C, xi))
    model.margin = pyo.Constraint(model.rows, rule=lambda _, i: Zw[i] + y[i] * b + xi[i] >= 1)
    return model


def hard_margin_dual(problem: HardMarginDual) -> pyo.ConcreteModel:
    """min ½ αᵀQα + p·α, with y·α = r and α ≥ 0."""
    Q, p, y, r = problem.Q, problem.p, problem.y, problem.r
    model = pyo.ConcreteModel()
    model.rows = pyo.RangeSet(0, len(y) - 1)
    alpha = model.alpha = pyo.Var(model.rows, bounds=(0, None))
    model.cost = pyo.Objective(expr=half_quadratic_form(model, Q, alpha) + dot(p, alpha))
    model.balance = pyo.Constraint(expr=dot(y, alpha) == r)
    return model


def kernel_dual(problem: KernelDual) -> pyo.ConcreteModel:
    """min ½ αᵀQα + p·α, with y·α = r and 0 ≤ α ≤ C."""
    Q, p, y, r, C = problem.Q, problem.p, problem.y, problem.r, problem.C.tolist()
    model = pyo.ConcreteModel()
    model.rows = pyo.RangeSet(0, len(y) - 1)
    alpha = model.alpha = pyo.Var(model.rows, bounds=lambda _, i: (0, C[i]))
    model.cost = pyo.Objective(expr=half_quadratic_form(model, Q, alpha) + dot(p, alpha))
    model.balance = pyo.Constraint(expr=dot(y, alpha) == r)
    return model
