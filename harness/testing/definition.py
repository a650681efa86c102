"""The three formulations evaluated at a point, in NumPy and with no layer."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from formulations.problems import Dual, Factor, HingePrimal, KernelDual, Problem, Vector
from harness.svm import columns

Point = Mapping[str, Vector]


@dataclass(frozen=True, eq=False)
class Values:
    """An objective to minimise, and by name the constraints that must be ≥ 0 and those that must be 0."""

    objective: float
    inequalities: Mapping[str, Vector]
    equalities: Mapping[str, Vector]


def sizes(problem: Problem) -> dict[str, int]:
    """The variables, in the order that raw matrices have them."""
    rows = len(problem.y)
    if isinstance(problem, HingePrimal):
        return {"w": len(problem.weights), "b": 1, "xi": rows}
    return {"alpha": rows}


def _hessian(problem: Dual) -> Vector:
    if not isinstance(problem.Q, Factor):
        return problem.Q
    Z = columns.dense(problem.Q.Z)
    return (Z / problem.Q.weights) @ Z.T


def values(problem: Problem, point: Point) -> Values:
    """A primal's point with no ξ stands for the problem that has the hinge losses in its place."""
    if isinstance(problem, HingePrimal):
        w = point["w"]
        margins, penalty = problem.Z @ w + problem.y * point["b"] - 1, problem.weights @ w**2 / 2
        if (xi := point.get("xi")) is None:
            return Values(float(penalty + problem.C @ np.maximum(-margins, 0)), {}, {})
        return Values(float(penalty + problem.C @ xi), {"margin": margins + xi, "ξ ≥ 0": xi}, {})
    alpha = point["alpha"]
    objective = alpha @ _hessian(problem) @ alpha / 2 + problem.p @ alpha
    inequalities = {"α ≥ 0": alpha} | (
        {"α ≤ C": problem.C - alpha} if isinstance(problem, KernelDual) else {}
    )
    equalities = {"y·α = r": np.array([problem.y @ alpha - problem.r])}
    if "v" in point and isinstance(problem.Q, Factor):
        # ½‖v‖² stands in for ½ αᵀQα. They differ by this much where v is off its link.
        roots = np.sqrt(problem.Q.weights)
        linked = problem.Q.Z.T @ alpha / roots
        objective += (point["v"] @ point["v"] - linked @ linked) / 2
        equalities["link"] = roots * (linked - point["v"])
    return Values(float(objective), inequalities, equalities)
