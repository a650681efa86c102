"""Names for contenders and problems, short but never shared."""

from collections import Counter
from typing import Any

import pandas as pd

_PARAMETERS = {"gamma": "γ", "degree": "degree", "coef0": "coef0", "C": "C"}


def contenders(rows: pd.DataFrame) -> list[str]:
    """The route, with any settings or strategy that is not the default and not shared by all rows."""
    defaults = {"settings": "tuned", "requested_strategy": "auto"}
    # The references take no strategy, so it is told apart only where one route ran under several.
    several = {
        "settings": rows["settings"].nunique(),
        "requested_strategy": rows.groupby("route")["requested_strategy"].nunique().max(),
    }
    varied = [name for name in defaults if several[name] > 1]
    names = []
    for route, *values in zip(rows["route"], *(rows[name] for name in varied), strict=True):
        extras = [value for value in values if value not in defaults.values()]
        names.append(f"{route} ({', '.join(extras)})" if extras else route)
    return names


def cases(rows: pd.DataFrame) -> list[str]:
    """Problems that differ in something that has no column, such as the positive class, are numbered."""
    firsts = rows.drop_duplicates(["problem", "data"])
    seeded = firsts["seed"].nunique() > 1
    rescaled = firsts.groupby("dataset")["scale"].nunique() > 1
    seen: Counter[str] = Counter()
    names = {}
    for row in firsts.to_dict("records"):
        name = describe(row) + (f", seed {row['seed']}" if seeded else "")
        name += f", scale {row['scale']}" if rescaled[row["dataset"]] else ""
        seen[name] += 1
        names[row["problem"], row["data"]] = name + (f", variant {seen[name]}" if seen[name] > 1 else "")
    return [names[key] for key in zip(rows["problem"], rows["data"], strict=True)]


def describe(row: Any, without: tuple[str, ...] = ()) -> str:
    """A row's problem in words."""
    words = {
        "dataset": row["dataset"],
        "rows": f"{row['rows']:,} rows",
        "formulation": row["formulation"],
        "kernel": row["kernel"],
        **{name: f"{sign}={row[name]:.4g}" for name, sign in _PARAMETERS.items() if pd.notna(row[name])},
    }
    if pd.notna(row["class_weight"]):
        words["class_weight"] = f"weights {row['class_weight']}"
    return ", ".join(str(text) for name, text in words.items() if name not in without)
