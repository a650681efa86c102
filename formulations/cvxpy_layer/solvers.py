"""CVXPY problems to six solvers and back, in the three public steps that `Problem.solve` takes."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import cvxpy as cp
import numpy as np

from formulations import highs
from formulations.cvxpy_layer import models
from formulations.problems import (
    HardMarginDual,
    HingePrimal,
    KernelDual,
    OptionError,
    Problem,
    Request,
    Solution,
)

MODELS: dict[type, Callable[[Any], cp.Problem]] = {
    HingePrimal: models.hinge_primal,
    HardMarginDual: models.hard_margin_dual,
    KernelDual: models.kernel_dual,
}


def _clarabel(problem: Problem, accuracy: float) -> dict[str, Any]:
    return {
        "tol_gap_abs": accuracy / 100,
        "tol_gap_rel": accuracy,
        "tol_feas": accuracy / 10,
        "accept_unknown": True,
        "max_threads": 1,  # Its parallel factorisation is slower on these matrices.
    }


def _piqp(problem: Problem, accuracy: float) -> dict[str, Any]:
    dense = not isinstance(problem, HingePrimal) and isinstance(problem.Q, np.ndarray)
    return {
        "backend": "dense" if dense else "sparse",
        "eps_abs": accuracy / 10,
        "eps_rel": accuracy / 100,
        "eps_duality_gap_abs": accuracy / 100,
        "eps_duality_gap_rel": accuracy,
    }


def _osqp(problem: Problem, accuracy: float) -> dict[str, Any]:
    return {"eps_abs": accuracy, "eps_rel": accuracy / 10, "max_iter": 50_000, "polishing": True}


def _scs(problem: Problem, accuracy: float) -> dict[str, Any]:
    return {"eps_abs": accuracy, "eps_rel": accuracy / 10, "max_iters": 50_000}


@dataclass(frozen=True)
class Solver:
    name: str
    tuned: Callable[[Problem, float], dict[str, Any]]


SOLVERS = {
    "clarabel": Solver(cp.CLARABEL, _clarabel),
    "piqp": Solver(cp.PIQP, _piqp),
    "osqp": Solver(cp.OSQP, _osqp),
    "scs": Solver(cp.SCS, _scs),
    "hipo": Solver(cp.HIGHS, lambda problem, accuracy: highs.tuned_options("hipo", problem, accuracy)),
    "highs": Solver(cp.HIGHS, lambda problem, accuracy: highs.tuned_options("highs", problem, accuracy)),
}


def required_options(solver: str, threads: int) -> dict[str, Any]:
    if solver in highs.ALGORITHMS:
        return highs.required_options(solver, threads)
    if solver == "clarabel":
        return {"max_threads": threads}
    return {"compute_timings": True} if solver == "piqp" else {}


def tuned_options(solver: str, problem: Problem, accuracy: float) -> dict[str, Any]:
    return SOLVERS[solver].tuned(problem, accuracy)


def solve(problem: Problem, request: Request) -> Solution:
    with request.phase("build"):
        model = MODELS[type(problem)](problem)
    with request.phase("translate"):
        data, chain, inverse = model.get_problem_data(SOLVERS[request.solver].name, solver_opts={})
        if request.solver in highs.ALGORITHMS:
            highs.configured(request.options)
    with request.phase("solve"):
        try:
            raw = chain.solve_via_data(model, data, False, request.verbose, dict(request.options))
        except (cp.SolverError, TypeError, ValueError) as error:
            # Each solver has its own way to reject an option, and ValueError also means a failed set-up.
            cause = str(error).partition("\n")[0]
            if "TypeError" in repr(error) or any(name in cause for name in request.options):
                raise OptionError(f"{request.solver} rejects an option: {cause}") from error
            return Solution(status=f"{cp.SOLVER_ERROR}: {cause}")
    with request.phase("extract"), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # They repeat the status, which is recorded.
        try:
            model.unpack_results(raw, chain, inverse)
        except (cp.SolverError, ValueError):
            return Solution(status=cp.SOLVER_ERROR)
        return _solution(problem, model, request.solver)


def _solution(problem: Problem, model: cp.Problem, solver: str) -> Solution:
    stats = model.solver_stats
    is_highs = solver in highs.ALGORITHMS
    outcome = Solution(
        status=model.status,
        claimed_optimal=model.status == cp.OPTIMAL,
        iterations=highs.iterations(solver, stats.extra_stats) if is_highs else stats.num_iters,
        native_seconds=stats.solve_time and stats.solve_time + (stats.setup_time or 0),
    )
    if model.status not in cp.settings.SOLUTION_PRESENT:
        return outcome
    outcome = replace(outcome, objective=float(model.value))
    values = {name: variable.value for name, variable in model.var_dict.items()}
    first, *links = (constraint.dual_value for constraint in model.constraints)
    if isinstance(problem, HingePrimal):
        return replace(outcome, alpha=first, w=values["w"], b=float(values["b"]))
    return replace(outcome, alpha=values["alpha"], w=np.ravel(links[0]) if links else None, b=float(first))
