"""The sections of a report, in order."""

from functools import partial

from harness.analysis.comparison.gate import Gate
from harness.analysis.evidence import Evidence
from harness.report import words
from harness.report.document import Report
from harness.report.sections import (
    answers,
    baseline,
    costs,
    decision,
    grid,
    method,
    models,
    sources,
    summary,
    trends,
)


def compose(evidence: Evidence, gate: Gate | None = None) -> Report:
    """A section for which the run has no data is left out."""
    sections = [
        decision.section(evidence),
        costs.section(evidence),
        grid.section(evidence),
        baseline.section(gate) if gate else None,
        answers.failures(evidence),
        answers.agreement(evidence),
        trends.speed(evidence),
        trends.growth(evidence),
        trends.penalty(evidence),
        models.section(evidence),
        sources.section(evidence),
        method.section(evidence),
    ]
    return Report(
        title=words.line(evidence.environment.get("title") or evidence.folder.path.resolve().name),
        description=words.line(evidence.environment.get("description") or ""),
        answers=summary.answers(evidence),
        scope=summary.scope(evidence),
        baseline=baseline.strip(gate) if gate else None,
        sections=[section for section in sections if section],
        details=partial(grid.details, evidence),
    )
