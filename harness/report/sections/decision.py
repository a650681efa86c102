"""The table from which to choose a route."""

from harness.analysis.evidence import Evidence, Heat
from harness.analysis.ranking import SHIFT
from harness.analysis.rows import Row
from harness.report import verdict, words
from harness.report.document import Column, Entry, Section, Table, numbered

NOTE = (
    "Routes that settle more problems rank first, then the faster; an equal rank is a tie, and references "
    f"(ref) are not ranked. The ratio is of geometric means, shifted by {words.seconds(SHIFT)}, on the "
    "problems that a route and the best both certified, with the interval that timing noise allows. Time and "
    "memory are of a route's certified rows, the gap of all its answers."
)


def section(evidence: Evidence) -> Section:
    tables = [
        Table(numbered("decision", index), title(evidence, heat), heat.ranking, _columns(heat), NOTE)
        for index, heat in enumerate(evidence.heats)
    ]
    return Section("decision", "Which route", tables=tables)


def title(evidence: Evidence, heat: Heat) -> str:
    """Empty where the scope has said it all."""
    return words.line(f"At {verdict.on_conditions(heat.conditions)}") if len(evidence.heats) > 1 else ""


def _columns(heat: Heat) -> list[Column]:
    ranks = heat.ranking["rank"].dropna()
    tied = set(ranks[ranks.duplicated()])

    def rank(row: Row) -> Entry:
        if row["rank"] is None:
            return Entry("ref" if row["reference"] else words.UNKNOWN, tone="muted")
        return Entry(f"{row['rank']}{'=' * (row['rank'] in tied)}", row["rank"])

    return [
        Column("Rank", rank),
        Column.route(),
        Column("Versions", _versions, numeric=False),
        Column("Certified", _certified),
        *[Column.number("Not separable", "not_separable")] * bool(heat.ranking["not_separable"].any()),
        Column("False claims", _false_claims),
        Column.number("Median time", "median_seconds", words.seconds),
        Column("Ratio to best", _ratio),
        Column.number("Worst gap", "worst_gap", words.gap),
        Column.number("Peak memory", "peak_mb", words.megabytes),
    ]


def _versions(row: Row) -> Entry:
    versions = dict.fromkeys(filter(None, (row["layer_version"], row["solver_version"])))
    return Entry(words.line(" / ".join(versions)) or words.UNKNOWN, tone="muted")


def _certified(row: Row) -> Entry:
    text = f"{row['certified']:,} of {row['problems']:,}"
    return Entry(text, row["certified"], "bad" if row["failed"] else "")


def _false_claims(row: Row) -> Entry:
    return Entry(words.count(row["false_claim"]), row["false_claim"], "bad" if row["false_claim"] else "")


def _ratio(row: Row) -> Entry:
    if row["ratio_low"] is None:
        return Entry(
            words.times(row["ratio"]), row["ratio"], "good" if row["best"] else "", "best" * row["best"]
        )
    interval = f"{words.times(row['ratio_low'])}–{words.times(row['ratio_high'])}".replace("×", "")
    return Entry(words.times(row["ratio"]), row["ratio"], aside=interval)
