"""A comparison for the terminal."""

import textwrap
from collections.abc import Iterator

from harness.analysis.comparison.gate import Gate
from harness.report import words
from harness.report.comparison import outline
from harness.report.comparison.outline import Section

WIDTH = 100
MAX_LISTED = 30
MAX_COLUMN = 46


def text(gate: Gate) -> str:
    """The headline comes last, where a log ends."""
    blocks = [
        *("\n".join(_grid(section)) for section in outline.overview(gate)),
        *("\n".join(_listing(section)) for section in outline.findings(gate)),
        "\n".join(map(_wrap, [*outline.notes(gate), outline.headline(gate)])),
    ]
    return "\n\n".join(blocks)


def _wrap(line: str, indent: int = 0) -> str:
    margin = " " * indent
    return textwrap.fill(
        words.line(line), WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )


def _grid(section: Section) -> Iterator[str]:
    """Columns that do not fit continue below, beside the first column again."""
    yield section.title
    labels, *columns = map(_padded, zip(section.header, *section.rows, strict=True))
    lines = labels
    for column in columns:
        if len(lines[0]) + len(column[0]) > WIDTH:
            yield from (*map(str.rstrip, lines), "")
            lines = labels
        lines = [line + entry for line, entry in zip(lines, column, strict=True)]
    yield from map(str.rstrip, lines)


def _padded(column: tuple[str, ...]) -> list[str]:
    entries = [each if len(each) <= MAX_COLUMN else f"…{each[1 - MAX_COLUMN :]}" for each in column]
    return [f"  {words.line(each):<{max(map(len, entries))}}" for each in entries]


def _listing(section: Section) -> Iterator[str]:
    yield section.title
    for cell, detail in section.rows[:MAX_LISTED]:
        yield _wrap(cell, 2)
        yield _wrap(detail, 6)
    if (rest := len(section.rows) - MAX_LISTED) > 0:
        yield f"  and {rest} more, which --markdown lists"
