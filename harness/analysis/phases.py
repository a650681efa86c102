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
    """Those that certified most come first, and each narrows the cases to those that it certified too.

    The first route of a modeling layer may narrow them to one, a later route to half, a reference not at all.
    """
    groups = timed.groupby("contender", sort=False)
    routes = groups.agg(cases=("case", set), layer=("layer", "first"), reference=("reference", "first"))
    routes = routes.assign(missed=-groups.size()).sort_values(["reference", "missed"], kind="stable")
    common: set[str] = routes["cases"].iloc[0]
    names, layers, half = set(), set(), len(common) / 2
    for name, route in routes.iterrows():
        shared = common & route["cases"]
        needed = len(common) if route["reference"] else half if route["layer"] in layers else 1
        if len(shared) >= min(needed, len(common)):
            names.add(str(name))
            layers.add(route["layer"])
            common = shared
    return names, common
