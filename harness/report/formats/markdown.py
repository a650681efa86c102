"""The report as Markdown, with its figures as files beside it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from harness.report import words
from harness.report.document import Chart, Entry, Report, Section, Table

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")
_BLOCK_START = re.compile(r"^(\d*)([#+=-]|(?<=\d)[.)](?= |$))")


def text(report: Report, signature: str) -> str:
    answers = [*report.answers, *filter(None, [report.baseline])]
    blocks = [
        f"<!-- {signature} -->",
        f"# SVM routes compared: {escape(report.title)}",
        _paragraph(report.description),
        "\n".join(f"- **{answer.question}** {escape(answer.text)}" for answer in answers),
        _paragraph(report.scope),
        *(block for section in report.sections for block in _section(section)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def figure_path(chart: Chart) -> str:
    return f"figures/{chart.name}.png"


def escape(plain: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", words.line(plain))


def grid(header: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[bool] = ()) -> str:
    """A table of texts that are already escaped."""
    rule = ["---:" if right else "---" for right in numeric or [False] * len(header)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _section(section: Section) -> Iterator[str]:
    yield f"## {section.title}"
    yield from map(_paragraph, section.paragraphs)
    for chart in section.charts:
        yield chart.title and f"### {escape(chart.title)}"
        yield f"![{escape(chart.title or section.title)}]({figure_path(chart)})"
        yield _paragraph(chart.note)
    for table in section.tables:
        yield from _table(table)
    for listing in section.listings:
        yield f"### {listing.title}"
        yield _paragraph(listing.mathematics)
        for layer, source in listing.sources.items():
            yield f"**{layer}**\n\n```python\n{source}\n```"


def _table(table: Table) -> Iterator[str]:
    yield table.title and f"### {escape(table.title)}"
    rows = ([_entry(entry) for entry in row] for row in table.entries())
    yield grid([escape(each.title) for each in table.columns], rows, [each.numeric for each in table.columns])
    yield _paragraph(table.note)


def _entry(entry: Entry) -> str:
    return f"**{escape(entry.plain)}**" if entry.tone == "good" else escape(entry.plain)


def _paragraph(plain: str) -> str:
    """Text that starts like a heading or a list stays a paragraph."""
    return _BLOCK_START.sub(r"\1\\\2", escape(plain))
