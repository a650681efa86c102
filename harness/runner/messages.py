"""What passes between the supervisor and a worker."""

from dataclasses import dataclass, field
from typing import Any

from harness.runner.cells import Cell

JOB, RESULT, LOG = "job", "result", "log"
SETTLED = ("certified", "not_separable")


@dataclass(frozen=True)
class Job:
    """One repeat of a cell."""

    cell: Cell
    threads: int
    memory_bytes: int
    first: bool
    """The first repeat also predicts, and returns the vectors."""
    exhibit: bool = False

    @property
    def overdue(self) -> str:
        return f"passed the time limit of {self.cell.time_limit:g} s"


@dataclass(frozen=True)
class Repeat:
    columns: dict[str, Any]
    """The row's outcome and answer."""
    seconds: dict[str, float] = field(default_factory=dict)
    peak_bytes: int = 0
    arrays: dict[str, Any] = field(default_factory=dict)
    exhibit: dict[str, Any] = field(default_factory=dict)
    log: str = ""
    bad_option: bool = False

    @classmethod
    def failed(cls, verdict: str, message: str, bad_option: bool = False) -> "Repeat":
        return cls({"verdict": verdict, "message": message}, bad_option=bad_option)
