"""When a stored row may stand for a cell. Deciding this imports no layer and reads no data set."""

from collections.abc import Mapping
from dataclasses import dataclass

from harness.runner import environment
from harness.runner.bench import Bench
from harness.runner.cells import Cell, digest
from harness.runner.messages import SETTLED
from harness.store.record import Record

MORE_MEMORY = 1.25
"""Free memory drifts. A cell that did not fit is tried again once there is this much more."""

Packages = tuple[str, ...]


@dataclass(frozen=True)
class Place:
    """Where a cell could be measured now: a bench, and its versions of each route's packages."""

    bench: Bench
    software: Mapping[Packages, Mapping[str, str | None]]

    @classmethod
    def here(cls, bench: Bench, packages: set[Packages]) -> "Place":
        return cls(bench, {each: environment.software(each) for each in packages})


def key(cell: Cell, bench: Bench) -> str:
    """All that was asked, beyond what the cell's name says."""
    protocol = cell.tolerance, cell.repeats, bench.threads, "cluster" if bench.on_cluster else bench.jobs
    return digest(cell.source.fingerprint, cell.route.options, cell.route.source, protocol)


def limits(cell: Cell, bench: Bench) -> list[float | None]:
    return [cell.time_limit, bench.memory_limit, bench.memory_bytes]


def stands(record: Record, cell: Cell, place: Place) -> bool:
    """Whether measuring the cell in this place would repeat the record."""
    row, bench = record.row, place.bench
    if record.key != key(cell, bench) or record.software != place.software[cell.route.packages]:
        return False
    if row["verdict"] == "crashed":
        return False  # What ended the worker may have come from outside.
    if row["verdict"] in (*SETTLED, "inaccurate"):
        fits = bench.memory_limit is None or row["peak_mb"] * 2**20 <= bench.memory_bytes
        return bool(fits and row["seconds_total"] <= cell.time_limit)
    *asked, memory_bytes = record.limits
    roomier = bench.memory_bytes > MORE_MEMORY * (memory_bytes or 0)
    lacked_memory = row["verdict"] in ("out_of_memory", "skipped")
    return asked == limits(cell, bench)[:-1] and not (lacked_memory and roomier)
