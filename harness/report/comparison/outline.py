"""What a comparison says, as plain text in tables, before any format is chosen."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from harness.analysis.comparison.changes import CATEGORIES, UNCHANGED
from harness.analysis.comparison.gate import Gate


@dataclass(frozen=True)
class Section:
    title: str
    header: list[str]
    rows: list[list[str]]


def headline(gate: Gate) -> str:
    table = gate.table
    failures = Counter(table["category"][table["fails"]])
    against = f"{', '.join(gate.comparisons)} against {gate.old}"
    if failures:
        return f"Failed, {against}: {', '.join(f'{n} {category}' for category, n in failures.items())}."
    limit = "" if gate.max_slowdown is None else f", and no cell is shown over {gate.max_slowdown:g}× slower"
    return f"Passed, {against}: no cell newly fails, no answer changed{limit}."


def overview(gate: Gate) -> list[Section]:
    """The versions that differ and the counts, with a column for each run."""
    names, comparisons = list(gate.comparisons), gate.comparisons.values()
    old = {package: was for each in comparisons for package, (was, _) in each.versions.items()}
    versions = [
        [package, was, *(each.versions.get(package, (was, "same"))[1] for each in comparisons)]
        for package, was in old.items()
    ]
    counts = [[category, *(str(each.counts[category]) for each in comparisons)] for category in CATEGORIES]
    sections = [
        Section("Versions that differ", ["package", gate.old, *names], versions),
        Section("Cells", ["category", *names], counts),
    ]
    return [section for section in sections if section.rows]


def findings(gate: Gate) -> Iterator[Section]:
    """For each category, the cells of which there is something to say. Runs that agree share a line."""
    table, several = gate.table, len(gate.comparisons) > 1
    for category in CATEGORIES:
        chosen = table[(table["category"] == category) & (table["detail"] != "")]
        runs: dict[tuple[str, str], list[str]] = {}
        for cell, detail, run in zip(chosen["cell"], chosen["detail"], chosen["run"], strict=True):
            runs.setdefault((cell, detail), []).append(run)
        rows = [
            [cell, f"{', '.join(names)}: {detail}" if several else detail]
            for (cell, detail), names in sorted(runs.items())
        ]
        if rows:
            title = "Failing on both sides" if category == UNCHANGED else category.capitalize()
            yield Section(title, ["cell", "detail"], rows)


def notes(gate: Gate) -> Iterator[str]:
    if not any(each.versions for each in gate.comparisons.values()):
        yield "No version differs."
    for name, each in gate.comparisons.items():
        for reason, count in Counter(each.table["untimed"].dropna()).items():
            yield f"Timings of {count} cell{'s' * (count > 1)} in {name} are not judged: {reason}."
