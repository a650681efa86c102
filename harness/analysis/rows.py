"""The results table, with the columns that every analysis shares."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from harness.analysis import labels
from harness.runner.messages import SETTLED

Row = dict[str, Any]

REFERENCE_LAYER = "sklearn"
NO_LAYER_ROUTES = ("cvxopt:hipo", "cvxopt:highs")
CONDITIONS = ["hardware", "threads", "jobs", "tolerance"]
"""Timings are held against each other only where all of these are alike."""


def annotate(table: pd.DataFrame) -> pd.DataFrame:
    """A `data` column of fingerprints, if there is one, keeps apart the versions of a file that changed.

    `case` names a problem on one version of its data, and `conditions` numbers the sets of CONDITIONS.
    """
    rows = table.reset_index(drop=True)
    verdict = rows["verdict"]
    rows = rows.assign(
        data=rows.get("data", ""),
        contender=labels.contenders(rows),
        reference=rows["layer"] == REFERENCE_LAYER,
        certified=verdict == "certified",
        not_separable=verdict == "not_separable",
        settled=verdict.isin(SETTLED),
        skipped=verdict == "skipped",
        failed=~verdict.isin((*SETTLED, "skipped")),
        false_claim=_flag(rows["claimed_optimal"]) & verdict.isin(("inaccurate", "not_separable")),
        mismatch=_flag(rows["mismatch"]),
        conditions=rows.groupby(CONDITIONS, sort=False, dropna=False).ngroup(),
    )
    return rows.assign(case=labels.cases(rows))


def troubled(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows whose message a reader needs, false claims first."""
    found = rows[~rows["certified"] | rows["mismatch"]]
    return found.sort_values(["false_claim", "failed", "mismatch"], ascending=False, kind="stable")


def as_dicts(frame: pd.DataFrame) -> list[Row]:
    """What is unknown is None."""
    names = [str(name) for name in frame.columns]
    values = frame.to_numpy(object, copy=True)
    values[pd.isna(values)] = None
    return [dict(zip(names, each, strict=True)) for each in values.tolist()]


def grouped(rows: Iterable[Row], *names: str) -> list[list[Row]]:
    """In order of appearance. For many small groups this is far quicker than a frame for each."""
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[name] for name in names), []).append(row)
    return list(groups.values())


def _flag(column: "pd.Series[Any]") -> "pd.Series[bool]":
    return column.astype("boolean").fillna(False).astype(bool)
