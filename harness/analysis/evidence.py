"""Everything that a report draws on, read once from a results folder."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from harness.analysis.agreement import agreement
from harness.analysis.ranking import ranking
from harness.analysis.rows import Row, annotate, as_dicts
from harness.errors import InputError
from harness.store.folder import Folder
from harness.store.record import Record


@dataclass(frozen=True, eq=False)
class Heat:
    """The rows that were timed under one set of conditions, and so may be ranked."""

    rows: pd.DataFrame

    @cached_property
    def ranking(self) -> pd.DataFrame:
        return ranking(self.rows)

    @cached_property
    def conditions(self) -> Row:
        return as_dicts(self.rows.head(1))[0]


@dataclass(frozen=True, eq=False)
class Evidence:
    folder: Folder
    rows: pd.DataFrame
    """Annotated, with the shortest and longest of each cell's repeats."""
    records: dict[str, Record]
    """Without those that are missing or damaged."""
    environment: dict[str, Any]

    @classmethod
    def read(cls, folder: Folder) -> "Evidence":
        table = folder.table()
        if table.empty:
            raise InputError(f"{folder.path} has no rows yet, so there is nothing to report")
        records = {cell: record for cell in table["cell"] if (record := folder.find(cell))}
        table["data"] = [records[cell].data if cell in records else "" for cell in table["cell"]]
        # A row that lost its record stays with its problem.
        known = table["data"].where(table["data"] != "").groupby(table["problem"]).transform("last")
        table["data"] = table["data"].where(table["data"] != "", known).fillna("")
        seconds = folder.repeats().groupby("cell")["seconds_total"]
        table = table.join(seconds.agg(seconds_shortest="min", seconds_longest="max"), on="cell")
        return cls(folder, annotate(table), records, folder.environment())

    @cached_property
    def agreement(self) -> pd.DataFrame:
        return agreement(self.rows)

    @cached_property
    def heats(self) -> list[Heat]:
        """The largest first."""
        groups = (Heat(alike) for _, alike in self.rows.groupby("conditions"))
        return sorted(groups, key=lambda heat: -len(heat.rows))

    def arrays(self, kind: str, name: str) -> dict[str, Any]:
        """A damaged file costs the report one figure or number. `verify` is what complains of it."""
        try:
            return self.folder.arrays(kind, name)
        except InputError:
            return {}
