"""What a report says, as plain text, tables and charts, before any format is chosen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import pandas as pd

from harness.analysis.rows import Row, as_dicts
from harness.report import words

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Tone = Literal["", "good", "bad", "muted"]


class Entry(NamedTuple):
    text: str
    order: float | None = None
    """What a number is sorted by."""
    tone: Tone = ""
    aside: str = ""
    """Smaller text beside it."""
    layer: str = ""
    """Whose colour marks it."""
    cell: str = ""
    """The cell that it opens."""

    @property
    def plain(self) -> str:
        return f"{self.text} ({self.aside})" if self.aside else self.text


@dataclass(frozen=True)
class Column:
    title: str
    entry: Callable[[Row], Entry]
    numeric: bool = True

    @classmethod
    def text(cls, title: str, name: str) -> "Column":
        return cls(title, lambda row: Entry(words.line(row[name] or words.UNKNOWN)), numeric=False)

    @classmethod
    def number(cls, title: str, name: str, show: words.Format = words.count) -> "Column":
        return cls(title, lambda row: Entry(show(row[name]), row[name]))

    @classmethod
    def route(cls) -> "Column":
        return cls("Route", lambda row: Entry(words.line(row["contender"]), layer=row["layer"]), False)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    title: str
    frame: pd.DataFrame
    """The numbers behind it, unrounded."""
    columns: Sequence[Column]
    note: str = ""
    folded: bool = False
    """Closed at first, where a format can fold."""
    records: Sequence[Row] | None = None
    """What the columns read, if not the frame's rows."""

    def entries(self) -> list[list[Entry]]:
        rows = as_dicts(self.frame) if self.records is None else self.records
        return [[column.entry(row) for column in self.columns] for row in rows]


@dataclass(frozen=True, eq=False)
class Chart:
    name: str
    title: str
    draw: Callable[[], "Figure"]
    note: str = ""

    @cached_property
    def figure(self) -> "Figure":
        """Shared by the formats, so not for a caller who may change it."""
        return self.draw()


@dataclass(frozen=True)
class Listing:
    """One formulation: its mathematics, and its source in each layer."""

    title: str
    mathematics: str
    sources: dict[str, str]


@dataclass(frozen=True, eq=False)
class Section:
    name: str
    title: str
    paragraphs: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    listings: Sequence[Listing] = ()

    def __bool__(self) -> bool:
        return bool(self.paragraphs or self.charts or self.tables or self.listings)


@dataclass(frozen=True)
class Answer:
    question: str
    text: str
    tone: Tone = ""


@dataclass(frozen=True, eq=False)
class Report:
    """Tables and figures go by name. A figure is drawn when it is asked for."""

    title: str
    description: str
    answers: list[Answer]
    scope: str
    baseline: Answer | None
    sections: list[Section] = field(repr=False)
    details: Callable[[], dict[str, Any]] = field(repr=False)
    """What each cell of the grid opens."""

    @property
    def verdict(self) -> str:
        return " ".join([*(answer.text for answer in self.answers), self.scope])

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {table.name: table.frame.copy() for section in self.sections for table in section.tables}

    @property
    def figures(self) -> list[str]:
        return [chart.name for chart in self.charts()]

    def figure(self, name: str) -> "Figure":
        for chart in self.charts():
            if chart.name == name:
                return chart.draw()
        raise KeyError(f"no figure {name!r}: this report has {', '.join(self.figures) or 'none'}")

    def charts(self) -> Iterator[Chart]:
        return (chart for section in self.sections for chart in section.charts)


def numbered(name: str, index: int) -> str:
    """The first of a kind keeps the plain name."""
    return f"{name}-{index + 1}" if index else name
