"""The duals' quadratic term in CVXPY."""

import cvxpy as cp
import numpy as np

from formulations.problems import Factor, Vector


def half_quadratic_form(Q: Vector | Factor, alpha: cp.Variable) -> tuple[cp.Expression, list[cp.Constraint]]:
    """½ αᵀQα, and the constraints that it needs: for a factor one, whose multipliers are w."""
    if isinstance(Q, Factor):
        v = cp.Variable(len(Q.weights), name="v")
        return 0.5 * cp.sum_squares(v), [Q.Z.T @ alpha - cp.multiply(np.sqrt(Q.weights), v) == 0]
    # CVXPY's own check has an absolute tolerance and rejects valid kernels. The caller vouches for Q.
    return 0.5 * cp.quad_form(alpha, Q, assume_PSD=True), []
