"""The report's tables as a LaTeX document, from which any one can be copied."""

import math
import re
from collections.abc import Iterator

from harness.report import words
from harness.report.document import Entry, Report, Table

PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
\usepackage{array,booktabs}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\begin{document}
\small"""
PAGE_LINES, LINE_CHARACTERS, WRAP_FROM, PADDING = 32, 170, 52, 3
_SIGNS = {
    **{sign: rf"\{sign}" for sign in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"},
    # After the end of a row, a bracket or a star would be read as its argument.
    **{"[": "{[}", "]": "{]}", "*": "{*}", "--": "-{}-"},
    **{"–": "--", "…": r"\ldots{}", "“": "``", "”": "''", "−": "$-$", "×": r"$\times$", "→": r"$\to$"},
    **{"α": r"$\alpha$", "γ": r"$\gamma$", "λ": r"$\lambda$", "∝": r"$\propto$"},
}
# pdfLaTeX stops at a character that it has no glyph for. It has Latin-1's letters.
_SPECIAL = re.compile("|".join([*map(re.escape, _SIGNS), r"[^ -~À-ÿ]"]))


def text(report: Report, signature: str) -> str:
    blocks = [f"% {signature}\n{PREAMBLE}", rf"\section*{{SVM routes compared: {escape(report.title)}}}"]
    blocks += map(escape, [report.verdict, *([report.baseline.text] if report.baseline else [])])
    for section in report.sections:
        for table in section.tables:
            title = ": ".join(filter(None, (section.title, table.title)))
            blocks += [rf"\subsection*{{{escape(title)}}}", *_parts(table), escape(table.note)]
    return "\n\n".join([*filter(None, blocks), r"\end{document}"]) + "\n"


def escape(plain: str) -> str:
    return _SPECIAL.sub(lambda sign: _SIGNS.get(sign[0]) or f"(U+{ord(sign[0]):04X})", words.line(plain))


def _parts(table: Table) -> Iterator[str]:
    """A table that is too large for a page is split. Each part repeats the header and the first column."""
    rows = [[Entry(column.title) for column in table.columns], *table.entries()]
    lengths = [max(len(entry.plain) for entry in column) for column in zip(*rows, strict=True)]
    widths = [min(length, WRAP_FROM) + PADDING for length in lengths]
    parts = [[0]]
    for place in range(1, len(widths)):
        if sum(widths[each] for each in parts[-1]) + widths[place] > LINE_CHARACTERS:
            parts.append([0])
        parts[-1].append(place)
    for part in parts:
        wrapped = rf">{{\raggedright\arraybackslash}}p{{{WRAP_FROM / 2:g}em}}"
        layout = "".join(
            wrapped if lengths[place] > WRAP_FROM else "r" if table.columns[place].numeric else "l"
            for place in part
        )
        header, *body = ([row[place] for place in part] for row in rows)
        opening = [rf"\begin{{tabular}}{{{layout}}}", r"\toprule", _row(header), r"\midrule"]
        for page in _pages(body):
            yield "\n".join([*opening, *map(_row, page), r"\bottomrule", r"\end{tabular}"])


def _pages(rows: list[list[Entry]]) -> list[list[list[Entry]]]:
    pages: list[list[list[Entry]]] = []
    room = 0
    for row in rows:
        lines = math.ceil(max(len(entry.plain) for entry in row) / WRAP_FROM)
        if lines > room or not pages:
            pages.append([])
            room = PAGE_LINES
        pages[-1].append(row)
        room -= lines
    return pages


def _row(row: list[Entry]) -> str:
    return " & ".join(map(_entry, row)) + r" \\"


def _entry(entry: Entry) -> str:
    return rf"\textbf{{{escape(entry.plain)}}}" if entry.tone == "good" else escape(entry.plain)
