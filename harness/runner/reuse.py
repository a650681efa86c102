"""When a stored row may stand for a cell. Deciding this imports no layer and reads no data set."""

from collections.abc import Mapping
from typing import Any

from harness.runner.bench import Bench
from harness.runner.cells import Cell, digest
from harness.runner.messages import SETTLED
from harness.store.record import Record


def key(cell: Cell, bench: Bench) -> str:
    """All that was asked, beyond what the cell's name says."""
    protocol = cell.tolerance, cell.repeats, bench.threads, bench.jobs
    return digest(cell.source.fingerprint, cell.route.options, cell.route.source, protocol)


def limits(cell: Cell, bench: Bench) -> list[float | None]:
    return [cell.time_limit, bench.memory_limit]


def stands(record: Record, cell: Cell, bench: Bench, software: Mapping[tuple[str, ...], Any]) -> bool:
    """Whether measuring on this bench, with this software for each route's packages, would repeat the record."""
    row = record.row
    if record.key != key(cell, bench) or record.software != software[cell.route.packages]:
        return False
    if row["verdict"] == "crashed":
        return False  # What ended the worker may have come from outside.
    if record.limits == limits(cell, bench):
        return True
    answered = row["verdict"] in (*SETTLED, "inaccurate")
    return (
        answered
        and row["seconds_total"] <= cell.time_limit
        and row["peak_mb"] * 2**20 <= bench.memory_bytes()
    )
