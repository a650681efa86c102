"""When a stored row may stand for a cell. Deciding this imports no layer and reads no data set."""

from collections.abc import Sequence
from typing import Any

from harness.runner.cells import Cell, digest
from harness.runner.messages import SETTLED
from harness.store.record import Record


def key(cell: Cell, threads: int, jobs: int) -> str:
    """All that was asked, beyond what the cell's name says."""
    route = cell.route
    return digest(
        cell.source.fingerprint, route.options, route.source, cell.tolerance, cell.repeats, threads, jobs
    )


def limits(cell: Cell, memory_limit: float | None) -> list[float | None]:
    return [cell.time_limit, memory_limit]


def stands(record: Record, key: str, limits: list[float | None], software: Sequence[dict[str, Any]]) -> bool:
    """`software` has an entry for each machine that could run the cell now."""
    row = record.row
    if record.key != key or record.software not in software or row["verdict"] == "crashed":
        return False  # What ended a crashed worker may have come from outside.
    if record.limits == limits:
        return True
    seconds, memory = limits
    fits = row["verdict"] in (*SETTLED, "inaccurate") and (
        not memory or row["peak_mb"] <= 1024 * memory / row["jobs"]
    )
    return bool(fits and row["seconds_total"] <= seconds)
