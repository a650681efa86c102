"""A comparison as Markdown, for a pull request or a CI summary."""

import re

from harness.analysis.comparison.gate import Gate
from harness.report.comparison import outline

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")


def text(gate: Gate) -> str:
    blocks = ["# Upgrade gate", *map(_escape, [outline.headline(gate), *outline.notes(gate)])]
    for section in (*outline.overview(gate), *outline.findings(gate)):
        rows = [section.header, ["---"] * len(section.header), *section.rows]
        blocks += [f"## {section.title}", "\n".join(f"| {' | '.join(map(_escape, row))} |" for row in rows)]
    return "\n\n".join(blocks) + "\n"


def _escape(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", outline.printable(words))
