"""What changed between two results folders, cell by cell."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields

import pandas as pd

from harness.analysis.comparison import answers, costs
from harness.analysis.comparison.sides import Side, sides
from harness.data.builtin import BUILTIN
from harness.runner.messages import SETTLED
from harness.store.folder import Folder
from harness.store.record import Record

NEWLY_FAILING, NEWLY_PASSING, ANSWER_CHANGED = "newly failing", "newly passing", "answer changed"
SLOWER, FASTER, MORE_MEMORY = "slower", "faster", "more memory"
UNCHANGED, NOT_MEASURED = "unchanged", "not measured on both sides"
CATEGORIES = (
    *(NEWLY_FAILING, NEWLY_PASSING, ANSWER_CHANGED, SLOWER, FASTER, MORE_MEMORY),
    *(UNCHANGED, NOT_MEASURED),
)
FAILURES = (NEWLY_FAILING, ANSWER_CHANGED)
IDENTITY = ("cell", "dataset", "rows", "formulation", "kernel", "route")


@dataclass(frozen=True)
class Change:
    category: str
    detail: str = ""
    time_ratio: float | None = None
    """New over old, where costs were judged."""
    untimed: str | None = None
    """Why the timings of a cell that is settled on both sides were not judged."""


@dataclass(frozen=True, eq=False)
class Comparison:
    versions: dict[str, tuple[str, str]]
    """The old and new version of each package that differs."""
    table: pd.DataFrame
    """A row for each cell of either folder, in the order of CATEGORIES: IDENTITY, and a Change's fields."""

    @property
    def counts(self) -> dict[str, int]:
        """Of every category, in order."""
        found = Counter(self.table["category"])
        return {category: found[category] for category in CATEGORIES}


def compare(old: Folder, new: Folder, ignore_host: bool = False) -> Comparison:
    before, after = sides(old), sides(new)
    rows = [
        {name: side.row[name] for name in IDENTITY}
        | asdict(_change(before.get(cell), after.get(cell), ignore_host))
        for cell, side in (before | after).items()
    ]
    rows.sort(key=lambda row: CATEGORIES.index(row["category"]))
    table = pd.DataFrame(rows, columns=[*IDENTITY, *(field.name for field in fields(Change))])
    shared = [cell for cell in before if cell in after]
    was, now = (versions_in(each[cell].record for cell in shared) for each in (before, after))
    pairs = {package: (was.get(package, "none"), now.get(package, "none")) for package in was | now}
    differing = {package: pair for package, pair in pairs.items() if pair[0] != pair[1]}
    return Comparison(differing, table.astype({"time_ratio": float}))


def versions_in(records: Iterable[Record]) -> dict[str, str]:
    """A folder that was filled by several runs may hold several versions of a package."""
    found: dict[str, set[str]] = {}
    for record in records:
        for package, version in record.software.items():
            found.setdefault(package, set()).add(version or "none")
    return {package: ", ".join(sorted(versions)) for package, versions in found.items()}


def _change(old: Side | None, new: Side | None, ignore_host: bool) -> Change:
    if old is None or new is None:
        return Change(NOT_MEASURED, f"only in the {'new' if new else 'old'} run")
    for name, side in (("old", old), ("new", new)):
        if side.row["verdict"] == "skipped":
            return Change(NOT_MEASURED, f"skipped in the {name} run: {side.row['message']}")
    # Where the input is the same, or is a built-in set, other arrays are the upgrade's own doing.
    other_input = old.record.data != new.record.data and new.record.request.get("data") not in BUILTIN
    if other_input and old.digest != new.digest:
        return Change(NOT_MEASURED, "the data differs")
    return _outcome(old, new) or _cost(old, new, ignore_host)


def _outcome(old: Side, new: Side) -> Change | None:
    """None if the cell is settled on both sides, with one answer."""
    was, now = old.row["verdict"], new.row["verdict"]
    verdicts = f"{now} on both sides" if was == now else f"was {was}, now {now}"
    if was in SETTLED and now not in SETTLED:
        return Change(NEWLY_FAILING, f"{verdicts}: {new.row['message']}")
    if was in SETTLED and was != now:
        return Change(ANSWER_CHANGED, verdicts)
    if found := answers.difference(old, new):
        cause = "" if old.digest == new.digest else "; the same input now gives other arrays"
        return Change(ANSWER_CHANGED, found + cause)
    if was not in SETTLED:
        return Change(NEWLY_PASSING if now in SETTLED else UNCHANGED, verdicts)
    if old.row["mismatch"] and not new.row["mismatch"]:
        return Change(NEWLY_PASSING, f"it is no longer so that {old.row['message']}")
    return None


def _cost(old: Side, new: Side, ignore_host: bool) -> Change:
    if reason := costs.obstacle(old, new, ignore_host):
        return Change(UNCHANGED, untimed=reason)
    before, after = old.row["seconds_total"], new.row["seconds_total"]
    ratio = after / before
    seconds = f"{before:.3g} s, now {after:.3g} s ({ratio:.2f}×)"
    found, doubt = {}, costs.doubt(old, new)
    if not doubt and costs.is_slower(new.seconds, old.seconds):
        found[SLOWER] = seconds
    if costs.needs_more_memory(old, new):
        found[MORE_MEMORY] = f"{old.row['peak_mb']:,.0f} MB, now {new.row['peak_mb']:,.0f} MB"
    if not doubt and costs.is_slower(old.seconds, new.seconds):
        found[FASTER] = seconds
    return Change(next(iter(found), UNCHANGED), "; ".join(found.values()), ratio, doubt)
