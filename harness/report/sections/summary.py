"""The verdict, and how far it reaches."""

from harness.analysis.agreement import AGREE, DISAGREE
from harness.analysis.comparison.costs import BUSY_CORES
from harness.analysis.evidence import Evidence
from harness.report import verdict, words
from harness.report.document import Answer, Tone
from harness.report.words import counted


def answers(evidence: Evidence) -> list[Answer]:
    rows, status = evidence.rows, evidence.agreement["status"]
    agreed: Tone = "bad" if (status == DISAGREE).any() else "good" if (status == AGREE).all() else ""
    sound: Tone = "bad" if (rows["failed"] | rows["false_claim"] | rows["mismatch"]).any() else "good"
    outcomes = f"{verdict.on_outcomes(rows)} {verdict.on_false_claims(rows)}"
    return [
        Answer("Do the layers agree?", words.line(verdict.on_agreement(rows, evidence.agreement)), agreed),
        Answer("Which route is fastest?", words.line(_speed(evidence))),
        Answer("What failed?", words.line(outcomes), sound if not rows["skipped"].all() else ""),
    ]


def scope(evidence: Evidence) -> str:
    rows, heats = evidence.rows, evidence.heats
    sizes = words.span(words.count, rows["rows"].min(), rows["rows"].max())
    conditions = verdict.on_conditions(heats[0].conditions)
    text = (
        f"Scope: {counted(len(evidence.agreement), 'problem')} with {sizes} training rows, from "
        f"{words.listed(rows['dataset'].unique())}, at "
        f"{conditions if len(heats) == 1 else f'{len(heats)} sets of conditions, ranked apart'}."
    )
    if (rows.loc[rows["certified"], "repeats"] == 1).any():
        text += " Some times rest on a single repeat."
    if (evidence.environment.get("other_cores_busy") or 0) >= BUSY_CORES:
        text += " The machine was busy with other work, so treat the times with care."
    return words.line(text)


def _speed(evidence: Evidence) -> str:
    for heat in evidence.heats:
        if text := verdict.on_speed(heat.ranking):
            several = len(evidence.heats) > 1
            return f"At {verdict.on_conditions(heat.conditions)}: {text}" if several else text
    return "No answer was certified, so no route is ranked."
