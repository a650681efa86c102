"""Orders the contenders that were timed under one set of conditions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

SHIFT = 0.001
"""Seconds. The usual shift of 10 s would make all runs of a few milliseconds look alike."""
LEAST_NOISE, UNREPEATED_NOISE = 0.025, 0.1
"""The share by which a time may be off: at the least, and if it was taken only once."""
COUNTS = ["certified", "not_separable", "false_claim", "failed", "skipped"]


@dataclass(frozen=True)
class Ratio:
    """Of two contenders' shifted geometric means, on the cases that both certified."""

    ratio: float = np.nan
    ratio_low: float = np.nan
    ratio_high: float = np.nan
    shared: int = 0

    @property
    def is_tie(self) -> bool:
        return self.ratio_low <= 1 <= self.ratio_high


class Timings:
    """The certified rows' median, shortest and longest times, as cases by contenders."""

    def __init__(self, rows: pd.DataFrame) -> None:
        rows = rows[rows["certified"] & (rows["seconds_total"] > 0)]
        middle = rows["seconds_total"]
        noise = 1 + np.where(rows["repeats"].fillna(1) > 1, LEAST_NOISE, UNREPEATED_NOISE)
        rows = rows.assign(
            low=np.fmin(rows.get("seconds_shortest", middle), middle / noise),
            high=np.fmax(rows.get("seconds_longest", middle), middle * noise),
        ).set_index(["case", "contender"])
        self.middle, low, high = (
            pd.DataFrame(rows[name].unstack()) for name in ("seconds_total", "low", "high")
        )
        self._times = dict(
            zip(self.middle, np.stack([self.middle, low, high]).transpose(2, 0, 1), strict=True)
        )

    def ratio(self, one: str, other: str) -> Ratio:
        if one not in self._times or other not in self._times:
            return Ratio()
        both = ~np.isnan(self._times[one][0] + self._times[other][0])
        if not both.any():
            return Ratio()
        (middle, low, high), (their_middle, their_low, their_high) = (
            map(shifted_mean, self._times[name][:, both]) for name in (one, other)
        )
        interval = (np.nan, np.nan) if one == other else (low / their_high, high / their_low)
        return Ratio(middle / their_middle, *interval, shared=int(both.sum()))

    def slowness(self) -> "pd.Series[float]":
        """Against the best time of each case, so that having only easy cases is no advantage."""
        shifted = self.middle + SHIFT
        return pd.DataFrame(np.log(shifted.div(shifted.min(axis=1), axis=0))).mean()


def shifted_mean(seconds: np.ndarray) -> float:
    return float(np.exp(np.log(seconds + SHIFT).mean()) - SHIFT)


def ranking(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each contender: those that settled more first, then the faster. References come last.

    Ratios are to the first row. A reference has no rank, nor has a contender that has no ratio.
    """
    table, timings = _tally(rows), Timings(rows)
    table = table.assign(
        slowness=timings.slowness(), unsettled=-table["settled"], untimed=table["certified"] == 0
    )
    best = table.sort_values(["untimed", "reference", "unsettled", "slowness"]).index[0]
    ratios = pd.DataFrame([vars(timings.ratio(name, best)) for name in table.index], index=table.index)
    table = table.join(ratios).assign(best=table.index == best, untimed=ratios["ratio"].isna())
    table["best"] &= ~table["untimed"]
    table = table.sort_values(
        ["reference", "untimed", "unsettled", "best", "ratio"], ascending=[True, True, True, False, True]
    )
    table["rank"] = pd.Series(_ranks(table[~table["reference"] & ~table["untimed"]], timings), dtype="Int64")
    return table.drop(columns=["slowness", "unsettled", "untimed"]).reset_index()


def _tally(rows: pd.DataFrame) -> pd.DataFrame:
    everything = rows.groupby("contender", sort=False)
    certified = rows[rows["certified"]].groupby("contender")
    table = everything[["route", "layer", "reference"]].first()
    table = table.join(everything[["settled", *COUNTS]].sum())
    for name in ("layer_version", "solver_version"):
        table[name] = everything[name].agg(lambda versions: ", ".join(versions.dropna().unique()))
    return table.assign(
        problems=everything.size(),
        median_seconds=certified["seconds_total"].median(),
        worst_gap=everything["relative_gap"].max(),
        peak_mb=certified["peak_mb"].max(),
    )


def _ranks(ordered: pd.DataFrame, timings: Timings) -> dict[str, int]:
    """A tie is with the head of a group, so that a chain of near ties does not join the slow to the fast."""
    ranks: dict[str, int] = {}
    settled, head = ordered["settled"].to_dict(), ""
    for place, name in enumerate(ordered.index, 1):
        if head and settled[name] == settled[head] and timings.ratio(name, head).is_tie:
            ranks[name] = ranks[head]
        else:
            ranks[name], head = place, name
    return ranks
