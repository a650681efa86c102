"""How cost and answers move across problems: with the problem, with its rows, and along C."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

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


def size_series(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The rows of each problem that was run at several sizes under one set of conditions."""
    sized = rows[rows.groupby(["series", "conditions"])["rows"].transform("nunique") > 1]
    for _, series in sized.groupby(["series", "conditions"], sort=False):
        yield series.sort_values("rows", kind="stable")


def growth(rows: pd.DataFrame, cost: str) -> Growth | None:
    """Of one contender. Strategies grow differently, so a fit keeps to the last with enough sizes."""
    usable = rows[rows["certified"] & (rows[cost] > 0)].sort_values("rows", ascending=False)
    for _, alike in usable.groupby("strategy", sort=False):
        largest = alike.drop_duplicates("rows").head(FIT_MOST)
        if len(largest) >= FIT_FEWEST:
            sizes = largest["rows"].to_numpy(float)
            exponent, level = np.polyfit(np.log(sizes), np.log(largest[cost].to_numpy(float)), 1)
            return Growth(float(exponent), float(np.exp(level)), int(sizes.min()), int(sizes.max()))
    return None


def penalty_paths(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """For each problem that was certified at several C, the row with the smallest gap at each."""
    closest = rows[rows["certified"] & rows["C"].notna()].sort_values("relative_gap").drop_duplicates("case")
    for _, path in closest.sort_index().groupby(_ALL_BUT_C, sort=False, dropna=False):
        if path["C"].nunique() >= PATH_FEWEST:
            yield path.sort_values("C")
