"""What the benchmarks share: a clock, the command line and Markdown rows."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

COMMAND = [sys.executable, "-m", "harness"]


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def command(*words: object) -> int:
    """The exit code, 0 or 1. Anything worse ends the benchmark."""
    done = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True)
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        sys.exit(done.stderr)
    return done.returncode


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    print("|" + "---|" * len(titles))
