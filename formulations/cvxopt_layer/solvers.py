"""The matrices to `cvxopt.solvers`, with its KKT solver or ours, or to highspy."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import highspy
import numpy as np
from cvxopt import solvers

from formulations import highs
from formulations.cvxopt_layer import kkt, models, native_highs, warm_start
from formulations.cvxopt_layer.matrices import QP, view
from formulations.problems import (
    Factor,
    HardMarginDual,
    HingePrimal,
    KernelDual,
    OptionError,
    Problem,
    Request,
    Solution,
    Vector,
)

MODELS: dict[type, Callable[[Any], QP]] = {
    HingePrimal: models.hinge_primal,
    HardMarginDual: models.hard_margin_dual,
    KernelDual: models.kernel_dual,
}
OPTIONS = ("abstol", "feastol", "maxiters", "refinement", "reltol", "use_correction")
"""What `coneqp` reads with these KKT solvers. It ignores other keys in silence."""


@dataclass(frozen=True, eq=False)
class Point:
    """The variables x, and the multipliers y of Ax = b and z of Gx ≤ h."""

    x: Vector
    y: Vector
    z: Vector


def required_options(solver: str, threads: int) -> dict[str, Any]:
    return highs.required_options(solver, threads) if solver in highs.ALGORITHMS else {}


def tuned_options(solver: str, problem: Problem, accuracy: float) -> dict[str, Any]:
    if solver in highs.ALGORITHMS:
        return highs.tuned_options(solver, problem, accuracy)
    options = {
        "abstol": accuracy / 1000,
        "reltol": accuracy,
        "feastol": max(accuracy, 1e-11),
        "maxiters": 150,
    }
    # Normal equations square the condition number, which a thin margin or a tight tolerance cannot afford.
    squared = isinstance(problem, HingePrimal) or isinstance(problem.Q, Factor)
    delicate = isinstance(problem, HardMarginDual) or accuracy < 1e-9
    return options | {"refinement": int(squared and delicate)}


def solve(problem: Problem, request: Request) -> Solution:
    with request.phase("build"):
        qp = MODELS[type(problem)](problem)
    run = _highs if request.solver in highs.ALGORITHMS else _cvxopt
    outcome, point = run(problem, qp, request)
    if point is None:
        return outcome
    with request.phase("extract"):
        m = len(problem.y)
        if isinstance(problem, HingePrimal):
            n = len(problem.weights)
            return replace(outcome, alpha=point.z[:m], w=point.x[:n], b=float(point.x[n]))
        w = point.y[1:] if len(point.y) > 1 else None
        return replace(outcome, alpha=point.x[:m], w=w, b=float(point.y[0]))


def _cvxopt(problem: Problem, qp: QP, request: Request) -> tuple[Solution, Point | None]:
    if unknown := sorted(set(request.options) - set(OPTIONS)):
        raise OptionError(f"CVXOPT would ignore {', '.join(unknown)}; it reads {', '.join(OPTIONS)}")
    with request.phase("translate"):
        matrices: list[Any] = [qp.P, qp.G, qp.A]
        structured = request.solver == "structured"
        P, G, A = matrices if structured else (M and M.to_cvxopt(len(qp.q)) for M in matrices)
        extras = {
            "kktsolver": kkt.solver_for(problem) if structured else None,
            "initvals": warm_start.initial_values(problem, request.start),
        }
    with request.phase("solve"), np.errstate(all="ignore"):
        options = {**request.options, "show_progress": request.verbose}
        try:
            result = solvers.qp(P, qp.q, G, qp.h, A, qp.b, options=options, **extras)
        except (ArithmeticError, ValueError) as error:
            if "options[" in str(error):
                raise OptionError(f"CVXOPT: {error}") from error
            # A failed first factorisation, or iterates that overflow on an unbounded problem.
            return Solution(status=f"failed: {error}"), None
    outcome = Solution(
        objective=result["primal objective"],
        status=result["status"],
        claimed_optimal=result["status"] == "optimal",
        iterations=result["iterations"],
    )
    return outcome, Point(*(view(result[name]).copy() for name in "xyz"))


def _highs(problem: Problem, qp: QP, request: Request) -> tuple[Solution, Point | None]:
    with request.phase("translate"):
        solver = highs.configured(request.options, request.verbose)
        rows = native_highs.load(solver, qp)
    if rows is None:
        return Solution(status="Model rejected"), None
    with request.phase("solve"):
        solver.run()
    with request.phase("extract"):
        status, info, found = solver.getModelStatus(), solver.getInfo(), solver.getSolution()
        outcome = Solution(
            status=solver.modelStatusToString(status),
            claimed_optimal=status == highspy.HighsModelStatus.kOptimal,
            iterations=highs.iterations(request.solver, info),
        )
        if not (found.value_valid and found.dual_valid):
            return outcome, None
        point = Point(np.array(found.col_value), *rows.multipliers(np.array(found.row_dual)))
        return replace(outcome, objective=info.objective_function_value), point
