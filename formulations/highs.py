"""What the three layers share about HiGHS, so that each asks the same of it."""

from collections.abc import Mapping
from typing import Any

import highspy

from formulations.problems import OptionError, Problem

ALGORITHMS = {"hipo": "hipo", "highs": "qpasm"}
IGNORED = {"hipo": ("qp_",), "qpasm": ("ipm_", "hipo_")}
"""Prefixes of the options that HiGHS accepts, but that an algorithm never reads."""
NEVER_READ = ("mip_", "pdlp_", "iis_")


def required_options(solver: str, threads: int) -> dict[str, Any]:
    return {"solver": ALGORITHMS[solver], "threads": threads}


def tuned_options(solver: str, problem: Problem, accuracy: float) -> dict[str, Any]:
    feasibility = max(accuracy / 10, 1e-10)  # HiGHS rejects anything smaller.
    shared = {
        "primal_feasibility_tolerance": feasibility,
        "dual_feasibility_tolerance": feasibility,
        "small_matrix_value": 1e-12,
    }
    if solver == "hipo":
        # Its other system, the normal equations, is dense in the rows and loses the free intercept's digits.
        interior = {"hipo_system": "augmented", "ipm_iteration_limit": 300}
        return shared | interior | {"ipm_optimality_tolerance": max(accuracy / 10, 1e-12)}
    # The default regularisation changes the optimum, and the active set can cycle for ever.
    return shared | {"qp_regularization_value": 0.0, "qp_iteration_limit": 1000 + 50 * len(problem.y)}


def configured(options: Mapping[str, Any], verbose: bool = False) -> highspy.Highs:
    """A solver with these options. HiGHS itself only returns a status for one that it rejects."""
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", verbose)
    for name, value in options.items():
        if name.startswith((*NEVER_READ, *IGNORED.get(options.get("solver", ""), ()))):
            raise OptionError(f"HiGHS would ignore {name} when it solves a QP with {options.get('solver')}")
        try:
            accepted = highs.setOptionValue(name, value) == highspy.HighsStatus.kOk
        except TypeError:
            accepted = False
        if not accepted:
            raise OptionError(f"HiGHS does not accept {name} = {value!r}")
    return highs


def iterations(solver: str, info: Any) -> int | None:
    """Reads the counters, which also tell whether HiGHS quietly ran another algorithm."""
    interior, active_set = (getattr(info, f"{name}_iteration_count", -1) for name in ("ipm", "qp"))
    if solver == "hipo" and active_set > 0 and interior <= 0:
        raise RuntimeError("HiGHS ran its active set in place of HiPO: pip install 'highspy[extras]'")
    count: int = max(interior, active_set)
    return count if count >= 0 else None
