"""Whether the repeats of a cell support a change in its time or memory."""

from statistics import median

from harness.analysis.comparison_sides import Side

MANY_REPEATS = 5
CLOSE_RATIO, CLOSE_SECONDS = 1.2, 0.005
"""With many repeats, how far apart the two fastest must be. Noise only ever adds time."""
WIDE_RATIO, WIDE_SECONDS = 1.25, 0.25
"""With few, how far apart all must be: one hiccup of the machine can cover every repeat of a short cell."""
BUSY_CORES = 0.25
MEMORY_RATIO, MEMORY_MB = 1.2, 100
"""A peak includes the libraries of every route in the run, so a small one moves with its company."""


def obstacle(old: Side, new: Side, ignore_host: bool) -> str | None:
    """Why the two sides' costs cannot be held against each other."""
    for name in ("hardware", "threads", "jobs", *(() if ignore_host else ("host",))):
        if old.row[name] != new.row[name]:
            return f"{name} was {old.row[name]} and is now {new.row[name]}"
    return None


def is_slower(slow: Side, fast: Side) -> bool:
    repeats = min(len(slow.seconds), len(fast.seconds))
    if repeats < 2:
        return False
    best = min(slow.seconds)
    if slow.other_cores_busy >= BUSY_CORES:
        best /= 1 + slow.other_cores_busy / slow.row["threads"]  # The share that others may have taken.
    if repeats < MANY_REPEATS:
        return best > WIDE_RATIO * max(fast.seconds) + WIDE_SECONDS
    return best > max(CLOSE_RATIO * min(fast.seconds) + CLOSE_SECONDS, median(fast.seconds))


def needs_more_memory(old: Side, new: Side) -> bool:
    before, after = old.row["peak_mb"], new.row["peak_mb"]
    return bool(before and after and after > MEMORY_RATIO * before + MEMORY_MB)
