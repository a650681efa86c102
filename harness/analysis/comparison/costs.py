"""Whether the repeats of a cell support a change in its time or memory."""

from statistics import median

from harness.analysis.comparison.sides import Side

MANY_REPEATS = 5
CLOSE_RATIO, CLOSE_SECONDS = 1.2, 0.005
"""With many repeats, how far apart the two fastest must be. Noise only ever adds time."""
WIDE_RATIO, WIDE_SECONDS = 1.25, 0.5
"""With few, how far apart all must be: one hiccup of the machine can cover every repeat of a short cell."""
BUSY_CORES = 0.3
"""Threads that wait for each other can take a hundred times as long once another process wants a core."""
MEMORY_RATIO, MEMORY_MB = 1.2, 100
"""A peak includes the libraries of every route in the run, so a small one moves with its company."""


def obstacle(old: Side, new: Side, ignore_host: bool) -> str | None:
    """Why the two sides' costs cannot be held against each other."""
    for name in ("hardware", "threads", "jobs", *(() if ignore_host else ("host",))):
        if old.row[name] != new.row[name]:
            return f"{name} was {old.row[name]} and is now {new.row[name]}"
    return None


def doubt(old: Side, new: Side) -> str | None:
    """Why timings from one machine still prove nothing."""
    if min(len(old.seconds), len(new.seconds)) < 2:
        return "one repeat is too few"
    for name, side in (("old", old), ("new", new)):
        if side.other_cores_busy >= BUSY_CORES:
            return f"other processes kept {side.other_cores_busy:.1f} cores busy during the {name} run"
    return None


def is_slower(slow: list[float], fast: list[float]) -> bool:
    if min(len(slow), len(fast)) < MANY_REPEATS:
        return min(slow) > WIDE_RATIO * max(fast) + WIDE_SECONDS
    return min(slow) > max(CLOSE_RATIO * min(fast) + CLOSE_SECONDS, median(fast))


def needs_more_memory(old: Side, new: Side) -> bool:
    before, after = old.row["peak_mb"], new.row["peak_mb"]
    return bool(before and after and after > MEMORY_RATIO * before + MEMORY_MB)
