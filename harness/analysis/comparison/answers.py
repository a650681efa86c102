"""Whether two answers to one problem can both be right."""

import math
from typing import Any

import numpy as np

from harness.analysis.comparison.sides import Side

ROUNDING = 1e-9
"""Another build of NumPy may prepare the data, or add up a score, differently by this share."""
REPORTING_SLACK = 20
"""In tolerances: a solver's own objective belongs to a point that is only nearly feasible."""
TEST_REACH = 10
"""In diameters: how far from the training rows a test row of ordinary score is taken to lie."""
NEARLY_SEPARATED = 1e-3
"""A soft margin that is short by less than this may have been certified after a stretch."""


def difference(old: Side, new: Side) -> str | None:
    """The first thing that the two certificates cannot explain."""
    if found := _bounds(old.row, new.row):
        return found
    if old.row["verdict"] == new.row["verdict"] == "certified":
        return _own_values(old.row, new.row) or _predictions(old, new)
    return None


def _bounds(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    for below, above in ((old, new), (new, old)):
        upper, lower = below["primal_objective"], above["dual_objective"]
        if upper is not None and lower is not None and lower - upper > ROUNDING * abs(upper):
            return f"the bounds no longer overlap: {_interval(old)}, now {_interval(new)}"
    return None


def _interval(row: dict[str, Any]) -> str:
    return f"[{row['dual_objective']:.9g}, {row['primal_objective']:.9g}]"


def _own_values(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    if new["mismatch"] and not old["mismatch"]:
        return str(new["message"])
    before, after = old["reported_objective"], new["reported_objective"]
    if not new["mismatch"] or before is None or after is None:
        return None
    allowed = REPORTING_SLACK * max(old["tolerance"], new["tolerance"]) * old["primal_objective"]
    if abs(after - before) > allowed:
        return f"the route's own objective was {before:.9g} and is now {after:.9g}"
    return None


def _predictions(old: Side, new: Side) -> str | None:
    before, after = (side.folder.solution(side.row["cell"]) for side in (old, new))
    if "decision_values" not in before or "decision_values" not in after:
        return None  # The solutions are large, and may have been left out of a kept baseline.
    allowed = _play(old.row, before) + _play(new.row, after)
    largest = np.abs(before["decision_values"]).max()
    for rows, name in (("training", "decision_values"), ("test", "test_decision_values")):
        if name not in before or name not in after:
            continue
        if before[name].shape != after[name].shape:
            return f"there were {len(before[name])} {rows} rows and are now {len(after[name])}"
        reach = 1 if rows == "training" else TEST_REACH * np.maximum(np.abs(before[name]) / largest, 1)
        moved = np.abs(after[name] - before[name])
        if (beyond := ~(moved <= allowed * reach)).any():
            return (
                f"{beyond.sum()} of {len(moved)} {rows} decision values moved more than the gaps allow, "
                f"by up to {moved[beyond].max():.2g}"
            )
    return None


def _play(row: dict[str, Any], solution: dict[str, Any]) -> float:
    """How far a training row's decision value can lie from that of the exact optimum.

    ‖w − w*‖² ≤ 2 gap, so the scores' errors differ by at most that distance times the diameter. The
    intercept need not be unique, but the certificate's is a quantile of the scores, so it cancels an
    error that lies among theirs.
    """
    values = solution["decision_values"]
    play = math.sqrt(2 * max(row["duality_gap"], 0)) * float(solution["diameter"])
    # The upper bound of separated rows may be that of w stretched until the worst margin is 1.
    worst = float(np.abs(values).min())
    stretched = row["C"] is None or abs(1 - worst) < NEARLY_SEPARATED
    return play + float(np.ptp(values)) * (ROUNDING + (abs(1 / worst - 1) if stretched else 0))
