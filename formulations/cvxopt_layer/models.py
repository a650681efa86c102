"""The three formulations as min ½ xᵀPx + qᵀx, with Gx ≤ h and Ax = b."""

import numpy as np

from formulations.cvxopt_layer.matrices import QP, Blocks, Diagonal, column, dual_qp, identity
from formulations.problems import HardMarginDual, HingePrimal, KernelDual


def hinge_primal(problem: HingePrimal) -> QP:
    """min ½ Σ weights_j w_j² + C·ξ, with Zw + yb + ξ ≥ 1 and ξ ≥ 0. Here x = (w, b, ξ)."""
    Z, y, C, weights = problem.Z, problem.y, problem.C, problem.weights
    m, n = Z.shape
    P = Blocks([[Diagonal(np.r_[weights, 0, np.zeros(m)])]])
    q = column(np.zeros(n), 0, C)
    G = -Blocks([[Z, y[:, None], identity(m)], [None, None, identity(m)]])
    h = -column(np.ones(m), np.zeros(m))
    return QP(P, q, G, h)


def hard_margin_dual(problem: HardMarginDual) -> QP:
    """min ½ αᵀQα + p·α, with y·α = r and α ≥ 0. Here x = α."""
    Q, p, y, r = problem.Q, problem.p, problem.y, problem.r
    m = len(y)
    G = Blocks([[-identity(m)]])
    h = column(np.zeros(m))
    A, b = Blocks([[y[None, :]]]), column(r)
    return dual_qp(Q, column(p), G, h, A, b)


def kernel_dual(problem: KernelDual) -> QP:
    """min ½ αᵀQα + p·α, with y·α = r and 0 ≤ α ≤ C. Here x = α."""
    Q, p, y, r, C = problem.Q, problem.p, problem.y, problem.r, problem.C
    m = len(y)
    G = Blocks([[-identity(m)], [identity(m)]])
    h = column(np.zeros(m), C)
    A, b = Blocks([[y[None, :]]]), column(r)
    return dual_qp(Q, column(p), G, h, A, b)
