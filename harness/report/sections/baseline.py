"""What changed since an earlier run."""

import pandas as pd

from harness.analysis.comparison.gate import Gate
from harness.report import words
from harness.report.comparison import outline
from harness.report.document import Answer, Column, Section, Table


def strip(gate: Gate) -> Answer:
    (comparison,) = gate.comparisons.values()
    counts = ", ".join(f"{number:,} {name}" for name, number in comparison.counts.items() if number)
    versions = [f"{package} {old} → {new}" for package, (old, new) in comparison.versions.items()]
    sentences = [outline.headline(gate), f"Cells: {counts}."]
    sentences += [f"Versions: {words.listed(versions)}."] if versions else []
    text = words.line(" ".join([*sentences, *outline.notes(gate)]))
    return Answer("What changed since the baseline?", text, "good" if gate.passed else "bad")


def section(gate: Gate) -> Section:
    tables = []
    for part in (*outline.overview(gate), *outline.findings(gate)):
        columns = [Column.text(words.line(title), title) for title in part.header]
        name = f"baseline-{part.title.lower().replace(' ', '-')}"
        tables.append(Table(name, part.title, pd.DataFrame(part.rows, columns=part.header), columns))
    return Section("baseline", "Against the baseline", tables=tables)
