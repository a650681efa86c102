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
        # By position, since a run may be named like another column.
        columns = [Column.text(words.line(title), str(place)) for place, title in enumerate(part.header)]
        records = [{str(place): text for place, text in enumerate(row)} for row in part.rows]
        name = f"baseline-{part.title.lower().replace(' ', '-')}"
        frame = pd.DataFrame(part.rows, columns=part.header)
        tables.append(Table(name, part.title, frame, columns, records=records))
    return Section("baseline", "Against the baseline", tables=tables)
