"""What isolation costs a cell, what a second job gains, and whether a long study stays flat."""

import subprocess
import time
from pathlib import Path

import numpy as np
import psutil

import harness
from benchmarks.timing import COMMAND, command, header, row, seconds

CELLS, PARTS = 5000, 5


def suite(path: Path, data: str, values: int, more: str) -> Path:
    costs = ", ".join(f"{C:.6g}" for C in np.geomspace(0.1, 10, values))
    path.write_text(f'{data}\nkernel = "rbf"\nC = [{costs}]\nrepeats = 1\n{more}')
    return path


def side_by_side(scratch: Path) -> None:
    data = 'data = "digits"\npositive = [0, 2, 4, 6, 8]\nsample = 450'
    path = suite(scratch / "jobs.toml", data, 48, 'route = "pyomo:hipo"\nstrategy = "direct"')
    one, two = (
        seconds(lambda n=n: command("run", path, "--jobs", n, "--threads", n, "--out", scratch / f"jobs{n}"))
        for n in (1, 2)
    )
    columns = ["cell", "verdict", "dual_objective", "primal_objective"]
    first, second = (
        harness.load(scratch / f"jobs{n}")[columns].set_index("cell").sort_index() for n in (1, 2)
    )
    print(f"48 single-threaded cells: {one:.1f} s, and {two:.1f} s with --jobs 2: {one / two:.2f}×.")
    print(f"The verdicts and bounds are {'identical' if first.equals(second) else 'DIFFERENT'}.\n")


def long_study(scratch: Path) -> None:
    data, out = 'data = "breast-cancer"\nscale = "standard"\nsample = 30', scratch / "long"
    path = suite(scratch / "long.toml", data, CELLS, 'route = "cvxopt:structured"')
    parent = psutil.Popen(
        [*COMMAND, "run", path, "--out", out], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    samples = []
    while parent.poll() is None:
        table = out / "results.csv"
        if done := table.exists() and table.read_bytes().count(b"\n") - 1:
            samples.append((done, time.perf_counter(), parent.memory_info().rss / 1e6))
        if done >= CELLS:
            break
        time.sleep(0.5)
    parent.wait()
    counts, times, memory = np.array(samples).T
    header("Cells", "Wall time for each, ms", "Parent's memory, MB")
    for last in range(CELLS // PARTS, CELLS + 1, CELLS // PARTS):
        part = (counts > last - CELLS // PARTS) & (counts <= last) & (counts < CELLS)
        row(f"to {last:,}", 1000 * np.ptp(times[part]) / np.ptp(counts[part]), memory[part].max())
    solving = harness.load(out)["seconds_total"].median()
    print(f"\nOf each, {1000 * solving:.1f} ms is solving. The rest is isolation, certifying and saving.")


def measure(scratch: Path) -> None:
    side_by_side(scratch)
    long_study(scratch)
