"""The three formulations as CVXPY problems."""

import cvxpy as cp

from formulations.cvxpy_layer.expressions import half_quadratic_form
from formulations.problems import HardMarginDual, HingePrimal, KernelDual


def hinge_primal(problem: HingePrimal) -> cp.Problem:
    """min ½ Σ weights_j w_j² + C·ξ, with Zw + yb + ξ ≥ 1 and ξ ≥ 0."""
    Z, y, C, weights = problem.Z, problem.y, problem.C, problem.weights
    w = cp.Variable(len(weights), name="w")
    b = cp.Variable(name="b")
    xi = cp.Variable(len(y), name="xi", bounds=[0, None])
    cost = 0.5 * weights @ cp.square(w) + C @ xi
    margin = Z @ w + y * b + xi >= 1
    return cp.Problem(cp.Minimize(cost), [margin])


def hard_margin_dual(problem: HardMarginDual) -> cp.Problem:
    """min ½ αᵀQα + p·α, with y·α = r and α ≥ 0."""
    Q, p, y, r = problem.Q, problem.p, problem.y, problem.r
    alpha = cp.Variable(len(y), name="alpha", bounds=[0, None])
    quadratic, links = half_quadratic_form(Q, alpha)
    cost = quadratic + p @ alpha
    balance = y @ alpha == r
    return cp.Problem(cp.Minimize(cost), [balance, *links])


def kernel_dual(problem: KernelDual) -> cp.Problem:
    """min ½ αᵀQα + p·α, with y·α = r and 0 ≤ α ≤ C."""
    Q, p, y, r, C = problem.Q, problem.p, problem.y, problem.r, problem.C
    alpha = cp.Variable(len(y), name="alpha", bounds=[0, C])
    quadratic, links = half_quadratic_form(Q, alpha)
    cost = quadratic + p @ alpha
    balance = y @ alpha == r
    return cp.Problem(cp.Minimize(cost), [balance, *links])
