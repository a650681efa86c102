"""What is kept of one cell."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Record:
    row: dict[str, Any]
    timings: list[dict[str, float]]
    """The cost columns of each repeat."""
    request: dict[str, Any]
    """The options that ask for this cell again."""
    key: str
    limits: list[float | None]
    software: dict[str, str | None]
    data: str
    """The data set's fingerprint."""


@dataclass(frozen=True)
class Measurement:
    record: Record
    arrays: dict[str, Any]
    log: str
    exhibit: dict[str, Any]
