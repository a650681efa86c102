"""Pyomo models to HiGHS and back, through `pyomo.contrib.solver`."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.contrib.solver.common.factory import SolverFactory
from pyomo.contrib.solver.common.results import SolutionStatus
from pyomo.contrib.solver.common.util import NoDualsError, NoSolutionError

from formulations import highs
from formulations.problems import HardMarginDual, HingePrimal, KernelDual, Problem, Request, Solution, Vector
from formulations.pyomo_layer import models

MODELS: dict[type, Callable[[Any], pyo.ConcreteModel]] = {
    HingePrimal: models.hinge_primal,
    HardMarginDual: models.hard_margin_dual,
    KernelDual: models.kernel_dual,
}

required_options = highs.required_options
tuned_options = highs.tuned_options


def solve(problem: Problem, request: Request) -> Solution:
    with request.phase("build"):
        model = MODELS[type(problem)](problem)
    with request.phase("solve"):
        highs.configured(request.options)  # Pyomo would drop a rejected option in silence.
        results = SolverFactory("highs").solve(
            model,
            solver_options=dict(request.options),
            tee=[sys.stdout] if request.verbose else [],
            load_solutions=False,
            raise_exception_on_nonoptimal_result=False,
        )
    with request.phase("extract"):
        outcome = Solution(
            objective=results.incumbent_objective,
            status=results.termination_condition.name,
            claimed_optimal=results.solution_status == SolutionStatus.optimal,
            iterations=highs.iterations(request.solver, results.extra_info),
            native_seconds=results.timing_info.highs_time,
        )
        try:
            values, duals = results.solution_loader.get_vars(), results.solution_loader.get_duals()
        except (NoSolutionError, NoDualsError):
            return outcome
        if isinstance(problem, HingePrimal):
            return replace(
                outcome, alpha=_read(duals, model.margin), w=_read(values, model.w), b=values[model.b]
            )
        w = -_read(duals, model.link) if hasattr(model, "link") else None
        return replace(outcome, alpha=_read(values, model.alpha), w=w, b=-duals[model.balance])


def _read(numbers: Mapping[Any, float], component: Any) -> Vector:
    return np.array([numbers[entry] for entry in component.values()])
