"""How the rows were measured, and on what."""

import pandas as pd

from harness.analysis.comparison.changes import versions_in
from harness.analysis.comparison.costs import BUSY_CORES
from harness.analysis.evidence import Evidence
from harness.analysis.ranking import LEAST_NOISE, SHIFT, UNREPEATED_NOISE
from harness.report import words
from harness.report.document import Column, Section, Table

METHOD = (
    "No solver is trusted. From the vectors that a route returns, the harness computes a lower and an upper "
    "bound on the optimum; the row is certified if their relative gap is within the tolerance. A hard margin "
    "is not separable only if the route gives a proof. Either outcome settles a problem. A false claim is an "
    "answer that the solver called optimal and that is not certified. Layers agree on a problem if two or "
    "more settled it and no two certificates contradict each other.",
    "A time runs from arrays in memory to a solution, in a process of its own with imports done, and is the "
    "median over repeats. Routes are ranked only against those with the same hardware, threads, jobs and "
    f"tolerance. The geometric mean is shifted by {words.seconds(SHIFT)}, since the usual 10 s would hide "
    "every difference between runs of milliseconds. A ratio's interval sets one route's fastest repeats "
    f"against the other's slowest, allowing each time at least {LEAST_NOISE:.1%} of noise, or "
    f"{UNREPEATED_NOISE:.0%} if it was taken once. An interval that holds 1 is a tie.",
)


def section(evidence: Evidence) -> Section:
    rows = evidence.rows
    days = rows["measured_at"].dropna().str[:10]
    versions = versions_in(evidence.records.values())
    summaries = (evidence.folder.dataset(data)["summary"] for data in rows["data"].unique())
    facts = [
        ("Measured", " to ".join(dict.fromkeys([days.min(), days.max()])) if len(days) else ""),
        ("Hardware", "; ".join(rows["hardware"].dropna().unique())),
        ("Platform", evidence.environment.get("platform", "")),
        ("Other work", _load(evidence)),
        ("Threads", words.span(words.count, *_extremes(rows["threads"]))),
        ("Jobs side by side", words.span(words.count, *_extremes(rows["jobs"]))),
        ("Repeats", words.span(words.count, *_extremes(rows["repeats"]))),
        ("Time limit", words.span(words.seconds, *_extremes(rows["time_limit"]))),
        ("Settings", words.listed(rows["settings"].dropna().unique())),
        ("Versions", "; ".join(f"{package} {version}" for package, version in versions.items())),
        *(("Data", summary) for summary in dict.fromkeys(summaries) if summary),
    ]
    frame = pd.DataFrame(facts, columns=["item", "value"])
    table = Table("environment", "", frame, [Column.text("Item", "item"), Column.text("Value", "value")])
    return Section("method", "Method and environment", METHOD, tables=[table])


def _load(evidence: Evidence) -> str:
    busy = evidence.environment.get("other_cores_busy")
    if busy is None:
        return "Not recorded: the latest run was cut short, or ran on a cluster."
    state = "busy" if busy >= BUSY_CORES else "quiet"
    return f"The machine was {state}: other processes used {busy:.2f} cores during the latest run."


def _extremes(column: "pd.Series[float]") -> tuple[float, float]:
    values = column.astype(float)
    return values.min(), values.max()
