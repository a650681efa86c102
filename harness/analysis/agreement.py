"""Whether the layers found the same answer to each problem."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from harness.analysis.comparison.answers import ROUNDING

AGREE, DISAGREE, UNCOMPARED, UNSETTLED = "agree", "disagree", "not compared", "unsettled"
RANGES = ("n_sv", "n_free_sv", "train_accuracy", "test_accuracy")


def agreement(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each case. Layers agree when two or more settled it and no two certificates conflict."""
    cases = rows.assign(conflict=_conflicts(rows)).groupby("case", sort=False)
    found = cases.agg(
        routes=("cell", "size"),
        certified=("certified", "sum"),
        not_separable=("not_separable", "sum"),
        conflict=("conflict", "any"),
    )
    modeled = rows[~rows["reference"]]
    for name, among in (("layers", modeled), ("layers_settled", modeled[modeled["settled"]])):
        found[name] = among.groupby("case")["layer"].nunique().reindex(found.index, fill_value=0)
    certified = rows[rows["certified"]].groupby("case")
    objectives = certified["primal_objective"]
    found["objective"] = objectives.min()
    found["objective_spread"] = objectives.max() / objectives.min() - 1
    found["worst_gap"] = certified["relative_gap"].max()
    found.loc[found["certified"] < 2, "objective_spread"] = np.nan
    for name in RANGES:
        found[f"{name}_min"], found[f"{name}_max"] = certified[name].min(), certified[name].max()
    found["status"] = np.select(
        [found.pop("conflict"), found["layers_settled"] > 1, found["certified"] + found["not_separable"] > 0],
        [DISAGREE, AGREE, UNCOMPARED],
        UNSETTLED,
    )
    return found.reset_index()


def decision_spread(rows: pd.DataFrame, values_of: Callable[[str], np.ndarray | None]) -> dict[str, float]:
    """For each case, the most that two certified routes differ on a training row's decision value."""
    spreads = {}
    for case, cells in rows[rows["certified"]].groupby("case")["cell"].agg(list).items():
        values = [each for each in map(values_of, cells) if each is not None]
        if len(values) > 1 and len({each.shape for each in values}) == 1:
            spreads[str(case)] = float(np.ptp(values, axis=0).max())
    return spreads


def _conflicts(rows: pd.DataFrame) -> "pd.Series[bool]":
    """Every formulation of an SVM has one optimum, so all its certified bounds must hold it."""
    svm = [rows["instance"], rows["data"]]
    lower = rows["dual_objective"].where(rows["certified"]).groupby(svm).transform("max")
    upper = rows["primal_objective"].where(rows["certified"]).groupby(svm).transform("min")
    denied = rows["not_separable"].groupby(svm).transform("any")
    return (lower - upper > ROUNDING * upper.abs()) | (denied & upper.notna())
