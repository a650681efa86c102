"""`harness.compare`."""

import math
from collections import Counter
from pathlib import Path

from harness.analysis.comparison import changes
from harness.analysis.comparison.gate import Gate
from harness.errors import InputError
from harness.store.folder import Folder


def compare(
    old: str | Path,
    new: str | Path,
    *more: str | Path,
    max_slowdown: float | None = None,
    ignore_host: bool = False,
) -> Gate:
    """Holds each further results folder against the first. The result has `passed` and a `table`.

    A newly failing cell or a changed answer fails, and so does a cell whose repeats show that it is
    slower, by more than the ratio `max_slowdown`. With `ignore_host`, equal hardware is one machine.
    """
    if max_slowdown is not None and not 1 <= max_slowdown < math.inf:
        raise InputError(f"--max-slowdown is a ratio of at least 1, such as 1.3, not {max_slowdown:g}")
    baseline, *folders = (Folder.open(path) for path in (old, new, *more))
    old_name, *names = _names([folder.path for folder in (baseline, *folders)])
    comparisons = {}
    for name, folder in zip(names, folders, strict=True):
        found = comparisons[name] = changes.compare(baseline, folder, ignore_host)
        if found.counts[changes.NOT_MEASURED] == len(found.table):  # It would pass, whatever happened.
            causes = "; ".join(found.table["detail"].unique()[:3]) or "both are empty"
            raise InputError(f"no cell is measured in both {baseline.path} and {folder.path}: {causes}")
    return Gate(old_name, comparisons, max_slowdown)


def _names(paths: list[Path]) -> list[str]:
    """The shortest endings that tell the folders apart, since a published table should show no full path."""
    parts = [path.resolve().parts for path in paths]
    for depth in range(1, max(map(len, parts)) + 1):
        if len({each[-depth:] for each in parts}) == len(set(parts)):
            break
    seen: Counter[str] = Counter()
    names = []
    for each in parts:
        seen[name := "/".join(each[-depth:])] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
