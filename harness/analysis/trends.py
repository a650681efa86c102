"""How cost and answers move across problems: with the problem, with its rows, and along C."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from harness.analysis.rows import Row, as_dicts, grouped

FIT_FEWEST, FIT_MOST = 3, 4
"""Sizes in a fit. Only the largest count, since fixed costs flatten the small ones."""
PATH_FEWEST = 3
_ALL_BUT_C = ["dataset", "data", "formulation", "kernel", "gamma", "degree", "coef0", "class_weight"]


@dataclass(frozen=True)
class Growth:
    """cost ≈ factor × rows^exponent, between two sizes."""

    exponent: float
    factor: float
    first: int
    last: int


def time_ratios(rows: pd.DataFrame) -> pd.DataFrame:
    """Cases by contenders: the time over the case's best certified time, and infinite where not certified.

    A case that none certified, such as one with no hard margin, has no best time and is left out.
    """
    seconds = rows.assign(seconds=rows["seconds_total"].where(rows["certified"]))
    times = seconds.pivot(index="case", columns="contender", values="seconds").dropna(how="all")
    return times.div(times.min(axis=1), axis=0).fillna(np.inf)


def size_series(rows: pd.DataFrame) -> list[list[Row]]:
    """The rows of each problem that was run at several sizes under one set of conditions, smallest first."""
    sized = rows[rows.groupby(["series", "conditions"])["rows"].transform("nunique") > 1]
    series = grouped(as_dicts(sized), "series", "conditions")
    return [sorted(each, key=lambda row: row["rows"]) for each in series]


def growth(rows: list[Row], cost: str) -> Growth | None:
    """Of one contender. Strategies grow differently, so a fit keeps to the last with enough sizes."""
    usable = [row for row in reversed(rows) if row["certified"] and row[cost]]
    for alike in grouped(usable, "strategy"):
        costs = {row["rows"]: row[cost] for row in alike}
        sizes = list(costs)[:FIT_MOST]
        if len(sizes) >= FIT_FEWEST:
            exponent, level = np.polyfit(np.log(sizes), np.log([costs[size] for size in sizes]), 1)
            return Growth(float(exponent), float(np.exp(level)), min(sizes), max(sizes))
    return None


def penalty_paths(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """For each problem that was certified at several C, the row with the smallest gap at each."""
    closest = rows[rows["certified"] & rows["C"].notna()].sort_values("relative_gap").drop_duplicates("case")
    for _, path in closest.sort_index().groupby(_ALL_BUT_C, sort=False, dropna=False):
        if path["C"].nunique() >= PATH_FEWEST:
            yield path.sort_values("C")
