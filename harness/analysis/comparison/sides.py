"""What one results folder knows of a cell, gathered for a comparison."""

from dataclasses import dataclass
from typing import Any

from harness.store.folder import Folder
from harness.store.record import Record


@dataclass(frozen=True)
class Side:
    folder: Folder
    row: dict[str, Any]
    """What is unknown is None."""
    record: Record
    digest: str | None
    """Of the arrays that were solved."""
    seconds: list[float]
    """Of each repeat."""
    other_cores_busy: float


def sides(folder: Folder) -> dict[str, Side]:
    """The folder's cells, in the order of its table."""
    table = folder.table()
    seconds = folder.repeats().dropna(subset="seconds_total").groupby("cell")["seconds_total"].agg(list)
    busy = folder.environment().get("other_cores_busy", 0)
    rows: list[Any] = table.astype(object).where(table.notna(), None).to_dict("records")
    found = {}
    for row in rows:
        record = folder.record(cell := row["cell"])
        digest = folder.dataset(record.data)["digest"]
        found[cell] = Side(folder, row, record, digest, seconds.get(cell, []), busy)
    return found
