"""Whether the answers agree, and why some are missing."""

import pandas as pd

from harness.analysis.agreement import AGREE, DISAGREE, decision_spread
from harness.analysis.evidence import Evidence
from harness.analysis.rows import Row, troubled
from harness.report import words
from harness.report.document import Column, Entry, Section, Table, Tone

MAX_MESSAGE = 300
NOTE = (
    "Over each problem's certified rows. The spread is the largest objective over the smallest, less 1. "
    "The last column is the most that two routes differ on any training row's decision value. Support-vector "
    "counts can differ between right answers, since α need not be unique."
)


def agreement(evidence: Evidence) -> Section:
    if not evidence.rows["settled"].any():
        return Section("agreement", "")
    spreads = decision_spread(
        evidence.rows, lambda cell: evidence.arrays("solutions", cell).get("decision_values")
    )
    frame = evidence.agreement.assign(decision_spread=evidence.agreement["case"].map(spreads).astype(float))
    columns = [
        Column.text("Problem", "case"),
        Column("Layers", _status, numeric=False),
        Column("Certified", lambda row: Entry(f"{row['certified']} of {row['routes']}", row["certified"])),
        Column("Objective", _objective),
        Column.number("Spread", "objective_spread", words.gap),
        Column.number("Worst gap", "worst_gap", words.gap),
        _range("Support vectors", "n_sv", words.count),
        _range("Train accuracy", "train_accuracy", words.percent),
        _range("Test accuracy", "test_accuracy", words.percent),
        Column.number("Decision values differ by", "decision_spread", words.gap),
    ]
    return Section("agreement", "Agreement", tables=[Table("agreement", "", frame, columns, NOTE)])


def failures(evidence: Evidence) -> Section:
    rows = troubled(evidence.rows)
    rows = rows[rows["failed"] | rows["false_claim"] | rows["mismatch"]]
    names = ["cell", "case", "contender", "layer", "verdict", "false_claim", "relative_gap", "message"]
    frame: pd.DataFrame = rows[names].reset_index(drop=True)
    columns = [
        Column.route(),
        Column.text("Problem", "case"),
        Column("Verdict", _verdict, numeric=False),
        Column.number("Gap", "relative_gap", words.gap),
        Column("Cause", lambda row: Entry(words.line(row["message"] or "", MAX_MESSAGE)), numeric=False),
    ]
    tables = [Table("failures", "", frame, columns)] if len(frame) else []
    return Section("failures", "Failures and false claims", tables=tables)


def _status(row: Row) -> Entry:
    tones: dict[str, Tone] = {AGREE: "good", DISAGREE: "bad"}
    return Entry(row["status"], tone=tones.get(row["status"], "muted"))


def _objective(row: Row) -> Entry:
    if row["not_separable"] and row["objective"] is None:
        return Entry("not separable", tone="muted")
    return Entry(words.objective(row["objective"]), row["objective"])


def _range(title: str, name: str, show: words.Format) -> Column:
    low, high = f"{name}_min", f"{name}_max"
    return Column(title, lambda row: Entry(words.span(show, row[low], row[high]), row[low]))


def _verdict(row: Row) -> Entry:
    text = "mismatch" if row["verdict"] == "certified" else words.verdict(row["verdict"])
    return Entry("false claim" if row["false_claim"] else text, tone="bad", cell=row["cell"])
