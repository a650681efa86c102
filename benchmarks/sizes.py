"""The measurements behind each route's `direct_rows` and `subproblem_rows`."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.timing import header, row
from harness.data.loading import load
from harness.data.spec import DataSpec
from harness.routes import solving
from harness.routes.route import Route, Strategy
from harness.routes.table import ROUTES
from harness.svm.kernel import Kernel
from harness.svm.problem import Svm

STEPS, ROWS, LARGE = (32, 64, 128, 192, 320, 512), (500, 1000, 1500), 4000


def problem(rows: int) -> Svm:
    data = load(DataSpec("mnist-5k", positive=("0", "2", "4", "6", "8"), sample=rows))
    return Svm(data.X, data.y, np.ones(rows), Kernel("rbf", 0.02))


def time_of(svm: Svm, route: Route, strategy: Strategy) -> float:
    outcome = solving.solve(svm, solving.Method(route, "kernel-dual", strategy))
    return outcome.seconds["total"] if outcome.certificate.holds(1e-6) else np.inf


def measure(scratch: Path) -> None:
    problems = {rows: problem(rows) for rows in (*ROWS, LARGE)}
    print(f"Seconds on {LARGE:,} rows by step size; then direct time over the best step's, by rows.\n")
    header("Route", *(f"Step {step}" for step in STEPS), *(f"{rows:,} rows" for rows in ROWS))
    for route in (route for route in ROUTES.values() if route.takes == "model"):
        time_of(problems[ROWS[0]], route, "direct")
        stepped = [replace(route, subproblem_rows=step) for step in STEPS]
        times: list[float] = []
        for each in stepped:  # Time falls and then rises with the step, so the scan ends once it has risen.
            risen = len(times) > 1 and times[-1] > min(times)
            times.append(np.inf if risen else time_of(problems[LARGE], each, "working-set"))
        best = stepped[int(np.argmin(times))]
        ratios = [
            time_of(problems[m], route, "direct") / time_of(problems[m], best, "working-set") for m in ROWS
        ]
        row(
            route.name,
            *(time if time < np.inf else "" for time in times),
            *(f"{ratio:.1f}×" for ratio in ratios),
        )
