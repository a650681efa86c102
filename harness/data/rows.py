"""Rows as they were read: typed, but not yet sampled, imputed or scaled."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.data.words import Words


@dataclass(frozen=True)
class Layout:
    """The part that each column of the training table plays, by which later tables are read."""

    columns: tuple[str, ...]
    named: bool
    label: str | None
    numeric: tuple[str, ...]
    text: tuple[str, ...]
    decimal_mark: str | None


@dataclass(frozen=True, eq=False)
class Rows:
    origin: str
    numbers: Any
    """A matrix of any real type, or a `csr_array`. NaN marks a missing value."""
    labels: Words | None
    text: tuple[Words, ...] = ()
    layout: Layout | None = None
    lines: NDArray[np.intp] | None = None
    """Each row's number in its file, where that is not its position."""
    divisor: float = 1.0
    """Pixels stay bytes until the sample is drawn, and are then divided by this."""
    image_shape: tuple[int, int] | None = None
    first_index: int | None = None
    """What a LIBSVM file calls its first column."""
    test: "Rows | None" = None
    left_out: tuple[str, ...] = ()

    def __len__(self) -> int:
        return int(self.numbers.shape[0])

    @property
    def width(self) -> int:
        return int(self.numbers.shape[1])

    @property
    def sparse(self) -> bool:
        return not isinstance(self.numbers, np.ndarray)

    def line(self, row: int) -> int:
        return int(row + 1 if self.lines is None else self.lines[row])

    def column_name(self, column: int) -> str:
        if self.layout:
            return self.layout.numeric[column]
        return str(column + (1 if self.first_index is None else self.first_index))

    def take(self, rows: NDArray[np.intp]) -> "Rows":
        """`rows` are distinct and ascending."""
        if len(rows) == len(self):
            return self
        return replace(
            self,
            numbers=self.numbers[rows],
            labels=self.labels and self.labels.take(rows),
            text=tuple(column.take(rows) for column in self.text),
            lines=rows + 1 if self.lines is None else self.lines[rows],
        )
