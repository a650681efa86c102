"""Named columns whose cells are not yet known to be numbers or categories."""

import numbers
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from harness.data.limits import check_columns
from harness.data.words import Words, listing, suggestion, tidy
from harness.errors import InputError


@dataclass(frozen=True, eq=False)
class Table:
    origin: str
    names: tuple[str, ...]
    columns: tuple[Any, ...]
    """Arrow arrays."""
    lines: NDArray[np.intp]
    named: bool = True
    """Without a header, the names are positions from 1."""
    categorical: frozenset[str] = frozenset()
    """Columns that the source declares to be categories, even if they look like numbers."""
    labels: Words | None = None
    """Labels that came apart from the columns."""
    left_out: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_columns(self.origin, len(self.names))
        if not len(self) or not self.columns:
            raise InputError(f"{self.origin} has no data rows.")
        if repeated := [name for name, count in Counter(self.names).items() if count > 1]:
            raise InputError(f"{self.origin} has several columns named {listing(repeated)}. Rename them.")

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, wanted: object, option: str) -> str:
        """The column with this name, however it is spelt, or else at this position."""
        name = str(wanted)
        if found := self.matches((name,))[0]:
            return found
        if name.isdecimal() and len(name) < 10 and 1 <= int(name) <= len(self.names):
            return self.names[int(name) - 1]
        known = (
            f"Its columns are {listing(self.names, 40)}."
            if self.named
            else f"It has no header, so give a position from 1 to {len(self.names)}."
        )
        raise InputError(
            f"{option}: {self.origin} has no column '{name}'.{suggestion(name, self.names)} {known}"
        )

    def matches(self, wanted: tuple[str, ...]) -> list[str | None]:
        """For each name, the column that has it, or the only one that has it in another spelling."""
        exact = set(self.names)
        loose: dict[str, str | None] = {}
        for name in exact.difference(wanted):
            loose[name_key(name)] = None if name_key(name) in loose else name
        return [name if name in exact else loose.get(name_key(name)) for name in wanted]


def name_key(name: str) -> str:
    return tidy(name).casefold().replace(" ", "").replace("_", "").replace("-", "")


def positions(count: int) -> tuple[str, ...]:
    return tuple(str(position) for position in range(1, count + 1))


def of_array(origin: str, matrix: NDArray[Any]) -> Table:
    columns = tuple(column_of(column.tolist()) for column in matrix.T)
    return Table(origin, positions(len(columns)), columns, np.arange(1, len(matrix) + 1), named=False)


def column_of(cells: list[Any]) -> Any:
    """Python values as numbers if they all are, else as text."""
    if set(map(type, cells)) <= {float, type(None)}:
        return pa.array(np.array(cells, dtype=np.float64))
    return pa.array(map(text_of, cells), pa.string())


def text_of(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, numbers.Real) and not isinstance(cell, numbers.Integral):
        text = repr(float(cell)).removesuffix(".0")
        # Beside text with decimal commas, 1.234 would be read as a thousand and more.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return "" if cell is None else str(cell)
