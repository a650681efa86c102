"""Every cell, as problems by routes, and what each opens."""

from functools import partial
from typing import Any

from harness.analysis.evidence import Evidence
from harness.analysis.rows import Row, as_dicts
from harness.report import words
from harness.report.document import Column, Entry, Section, Table, Tone
from harness.store.command import repeat_command

LOG_BUDGET, LOG_LEAST, LOG_MOST = 3_000_000, 1_000, 20_000
"""Characters: of all logs together, and of each."""
FACTS: dict[str, tuple[str, Any]] = {
    "solver_status": ("Solver status", words.line),
    "strategy": ("Strategy", words.line),
    "primal_objective": ("Upper bound", "{:.10g}".format),
    "dual_objective": ("Lower bound", "{:.10g}".format),
    "relative_gap": ("Relative gap", words.gap),
    "iterations": ("Iterations", words.count),
    "n_sv": ("Support vectors", words.count),
    "test_accuracy": ("Test accuracy", words.percent),
    "seconds_total": ("Total time", words.seconds),
    "seconds_solve": ("In the solver", words.seconds),
    "peak_mb": ("Peak memory", words.megabytes),
    "host": ("Host", words.line),
}
NOTE = "A time stands for a certified answer. The fastest modeling route on each problem is in bold."


def section(evidence: Evidence) -> Section:
    rows = evidence.rows
    modeled = rows["seconds_total"].where(rows["certified"] & ~rows["reference"])
    rivals = modeled.groupby([rows["case"], rows["conditions"]])
    rows = rows.assign(fastest=(modeled == rivals.transform("min")) & (rivals.transform("count") > 1))
    frame = rows[["case", "contender", "cell", "verdict", "false_claim", "fastest", "seconds_total"]]
    lines: dict[str, Row] = {}
    for row in as_dicts(frame):
        lines.setdefault(row["case"], {"case": row["case"], "cells": {}})["cells"][row["contender"]] = row
    names = dict.fromkeys(name for heat in evidence.heats for name in heat.ranking["contender"])
    columns = [Column.text("Problem", "case"), *(Column(words.line(n), partial(_entry, n)) for n in names)]
    table = Table("cells", "", frame, columns, NOTE, records=list(lines.values()))
    return Section("cells", "Every cell", tables=[table])


def details(evidence: Evidence) -> dict[str, Any]:
    room = min(max(LOG_BUDGET // len(evidence.rows), LOG_LEAST), LOG_MOST)
    found = {}
    for row in as_dicts(
        evidence.rows[["cell", "case", "contender", "verdict", "message", "options", *FACTS]]
    ):
        record = evidence.records.get(cell := row["cell"])
        found[cell] = {
            "title": words.line(f"{row['contender']}: {words.verdict(row['verdict'])}"),
            "problem": words.line(row["case"]),
            "message": words.line(row["message"] or ""),
            "facts": {
                label: show(row[name]) for name, (label, show) in FACTS.items() if row[name] is not None
            },
            "options": row["options"] or "{}",
            "command": repeat_command(record) if record else "",
            "log": _ends(evidence.folder.log(cell), room),
        }
    return found


def _entry(contender: str, line: Row) -> Entry:
    if (row := line["cells"].get(contender)) is None:
        return Entry("")
    if row["verdict"] == "certified":
        seconds = row["seconds_total"]
        return Entry(words.seconds(seconds), seconds, "good" if row["fastest"] else "", cell=row["cell"])
    text = "false claim" if row["false_claim"] else words.verdict(row["verdict"])
    harmless = row["verdict"] in ("skipped", "not_separable") and not row["false_claim"]
    tone: Tone = "muted" if harmless else "bad"
    return Entry(text, tone=tone, cell=row["cell"])


def _ends(log: str, room: int) -> str:
    if len(log) <= room:
        return log
    cut = f"\n[… {len(log) - room:,} characters left out: svm-harness show prints them all …]\n"
    return log[: room // 3] + cut + log[room // 3 - room :]
