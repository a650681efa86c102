"""KKT solvers for `cvxopt.solvers.qp` that use the structure of each formulation.

Given the scaling W, each returns a function that overwrites (x, y, z) with (ux, uy, W uz), where

    P ux + Aᵀuy + Gᵀuz = x,    A ux = y,    G ux - W² uz = z.

Eliminating the bounds and slacks leaves one of the systems in `linear_systems`.
"""

from collections.abc import Callable
from typing import Any

import cvxopt
import numpy as np

from formulations.cvxopt_layer.linear_systems import bordered, saddle
from formulations.cvxopt_layer.matrices import view
from formulations.problems import Dual, Factor, HingePrimal, Problem

Solve = Callable[[cvxopt.matrix, cvxopt.matrix, cvxopt.matrix], None]
KKTSolver = Callable[[dict[str, Any]], Solve]


def solver_for(problem: Problem) -> KKTSolver:
    return _primal(problem) if isinstance(problem, HingePrimal) else _dual(problem)


def _primal(problem: HingePrimal) -> KKTSolver:
    m, n = problem.Z.shape
    system = saddle(problem.Z, problem.y, problem.weights)

    def factor(W: dict[str, Any]) -> Solve:
        d = view(W["d"]).reshape(2, m)
        margin, slack = d * d
        solve_system = system(margin + slack)

        def solve(x: cvxopt.matrix, _: cvxopt.matrix, z: cvxopt.matrix) -> None:
            wb, xi = np.split(view(x), [n + 1])
            z_margin, z_slack = view(z).reshape(2, m)
            a, wb[:], scores = solve_system(z_slack - z_margin - slack * xi, -wb)
            u_slack = -xi - a
            # Either block row gives ξ; this mean leans on the one that is better conditioned.
            xi[:] = (margin * slack * xi - slack * (scores + z_margin) - margin * z_slack) / (margin + slack)
            z_margin[:], z_slack[:] = d[0] * a, d[1] * u_slack

        return solve

    return factor


def _dual(problem: Dual) -> KKTSolver:
    Q, m = problem.Q, len(problem.y)
    if isinstance(Q, Factor):
        factored, roots = saddle(Q.Z, problem.y, Q.weights), np.sqrt(Q.weights)
    else:
        whole = bordered(Q, problem.y)

    def factor(W: dict[str, Any]) -> Solve:
        di = view(W["di"]).reshape(-1, m)  # A line for α ≥ 0 and, in a soft margin, one for α ≤ C.
        signs = np.array([[-1.0], [1.0]])[: len(di)]
        squares = di * di
        solve_system: Any = (factored if isinstance(Q, Factor) else whole)(squares.sum(axis=0))

        def solve(x: cvxopt.matrix, y: cvxopt.matrix, z: cvxopt.matrix) -> None:
            alpha, v, multipliers, bounds = view(x)[:m], view(x)[m:], view(y), view(z).reshape(-1, m)
            t = alpha + (signs * squares * bounds).sum(axis=0)
            if isinstance(Q, Factor):
                alpha[:], wb, _ = solve_system(t, np.r_[multipliers[1:] + roots * v, multipliers[0]])
                multipliers[:] = np.roll(wb, 1)
                v += roots * wb[:-1]
            else:
                alpha[:], multipliers[0] = solve_system(t, multipliers[0])
            bounds[:] = di * (signs * alpha - bounds)

        return solve

    return factor
