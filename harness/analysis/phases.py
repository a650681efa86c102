"""Where each contender's time goes, on problems that all of them certified."""

from dataclasses import dataclass

import pandas as pd

from harness.analysis.rows import NO_LAYER_ROUTES

MEASURED = ["seconds_solve", "seconds_kernel", "seconds_build", "seconds_translate", "seconds_extract"]
LAYER_PHASES = MEASURED[2:]
PHASES = [*MEASURED, "seconds_other"]


@dataclass(frozen=True, eq=False)
class Breakdown:
    table: pd.DataFrame
    """A row for each contender, by solver: arithmetic means, so that the phases add up to the total."""
    cases: int
    left_out: list[str]


def breakdown(rows: pd.DataFrame) -> Breakdown | None:
    """None if nothing was certified."""
    timed = rows[rows["certified"] & rows["seconds_total"].notna()]
    if timed.empty:
        return None
    names, cases = _common_ground(timed)
    groups = timed[timed["contender"].isin(names) & timed["case"].isin(cases)].groupby("contender")
    table = groups[["route", "layer", "solver", "reference"]].first()
    table = table.join(groups[[*MEASURED, "seconds_total"]].mean())
    table["seconds_other"] = (table["seconds_total"] - table[MEASURED].sum(axis=1)).clip(lower=0)
    table["layer_share"] = table[LAYER_PHASES].sum(axis=1, min_count=1) / table["seconds_total"]
    table["no_layer"] = table["route"].isin(NO_LAYER_ROUTES)
    solvers = table.groupby("solver")
    # A solver that several layers reach shows what a layer costs, so it leads.
    table = table.assign(layers=-solvers["layer"].transform("nunique"))
    table = table.assign(quickest=solvers["seconds_total"].transform("min"))
    table = table.sort_values(["reference", "layers", "quickest", "solver", "seconds_total"])
    left_out = [name for name in rows["contender"].unique() if name not in names]
    return Breakdown(table.drop(columns=["layers", "quickest"]).reset_index(), len(cases), left_out)


def _common_ground(timed: pd.DataFrame) -> tuple[set[str], set[str]]:
    """Those that certified most come first; one that shares no case with them all is left out."""
    certified = {str(name): set(cases) for name, cases in timed.groupby("contender", sort=False)["case"]}
    names, common = set(), set(timed["case"])
    for name in sorted(certified, key=lambda name: -len(certified[name])):
        if shared := common & certified[name]:
            names.add(name)
            common = shared
    return names, common
