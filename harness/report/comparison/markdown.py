"""A comparison as Markdown, for a pull request or a CI summary."""

from harness.analysis.comparison.gate import Gate
from harness.report.comparison import outline
from harness.report.formats.markdown import escape, grid


def text(gate: Gate) -> str:
    blocks = ["# Upgrade gate", *map(escape, [outline.headline(gate), *outline.notes(gate)])]
    for section in (*outline.overview(gate), *outline.findings(gate)):
        header, *rows = ([escape(each) for each in row] for row in (section.header, *section.rows))
        blocks += [f"## {section.title}", grid(header, rows)]
    return "\n\n".join(blocks) + "\n"
