"""What a user asks to have read."""

from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal

Scale = Literal["none", "standard", "minmax"]
Missing = Literal["refuse", "drop", "impute"]


@dataclass(frozen=True, eq=False)
class DataSpec:
    """`data` and `test` are each a built-in name, a path, a DataFrame, or a pair (X, y)."""

    data: Any
    test: Any = None
    test_fraction: float | None = None
    sample: int | None = None
    seed: int = 0
    label: str | None = None
    positive: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    scale: Scale = "none"
    missing: Missing = "refuse"
    sheet: str | None = None


def is_in_memory(source: Any) -> bool:
    return source is not None and not isinstance(source, str | PathLike)
