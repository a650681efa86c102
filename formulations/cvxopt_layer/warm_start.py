"""`initvals` for a dual from a feasible point near its optimum, which halves the interior-point steps."""

from typing import Any

import numpy as np

from formulations.cvxopt_layer.matrices import column
from formulations.problems import Factor, HingePrimal, KernelDual, Problem, Solution

RETREAT = 0.7
"""How far to step back from the boundary, in units of the point's distance from optimality."""


def initial_values(problem: Problem, start: Solution | None) -> dict[str, Any] | None:
    if start is None or start.alpha is None or start.b is None:
        return None
    if isinstance(problem, HingePrimal) or isinstance(problem.Q, Factor):
        return None
    alpha, curvature = start.alpha, float(problem.Q.diagonal().mean())
    gradient = problem.Q @ alpha + problem.p + start.b * problem.y
    C = problem.C if isinstance(problem, KernelDual) else np.inf
    # The projected gradient, which vanishes at the optimum.
    distance = gradient.clip((alpha - C) * curvature, alpha * curvature) if curvature > 0 else 0.0
    retreat = RETREAT * float(np.linalg.norm(distance)) / len(alpha) ** 0.5
    if not retreat > 0:
        return None
    slack, multiplier = alpha, gradient
    if isinstance(problem, KernelDual):
        slack, multiplier = np.r_[alpha, C - alpha], np.r_[gradient, -gradient]
    return {
        "x": column(alpha),
        "y": column(start.b),
        "s": column(slack.clip(min=0) + retreat / curvature),
        "z": column(multiplier.clip(min=0) + retreat),
    }
