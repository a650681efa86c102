"""Measures cells on this machine, whichever machine that is, and turns their repeats into rows."""

import json
import math
import socket
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from harness.data.dataset import Dataset
from harness.routes.solving import strategy_for
from harness.runner import environment, footprint, judging, reuse
from harness.runner.bench import GB, Bench
from harness.runner.cells import Cell
from harness.runner.messages import SETTLED, Job, Repeat
from harness.runner.posing import penalty, pose
from harness.runner.request import request_of
from harness.runner.supervisor import Supervisor
from harness.store.record import Measurement, Record


class Measurer:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self._supervisor = Supervisor(bench.modules, bench.threads)

    def close(self) -> None:
        self._supervisor.close()

    def repeat(self, cell: Cell, dataset: Dataset, progress: Callable[[str], None], **role: bool) -> Repeat:
        job = Job(cell, self.bench.threads, self.bench.memory_bytes, **role)
        return self._supervisor.run(job, dataset, progress)

    def measure(
        self, cells: Sequence[Cell], dataset: Dataset, progress: Callable[[str], None] = lambda _: None
    ) -> Iterator[Measurement]:
        """The cells of one problem, their repeats interleaved so that drift touches them alike."""
        svm, limit = pose(dataset, cells[0].parameters), self.bench.memory_bytes
        running: dict[Cell, list[Repeat]] = {}
        for cell in cells:
            need = footprint.least_bytes(svm, judging.method_of(cell, self.bench.threads, limit))
            if need <= limit:
                running[cell] = []
                continue
            reason = f"needs at least {need / GB:.3g} GB, and the limit is {limit / GB:.3g} GB"
            yield measurement(cell, dataset, self.bench, [Repeat.failed("skipped", reason)])
        exhibited = False
        while running:
            for cell, repeats in list(running.items()):
                label = f"{cell.source.name} {cell.formulation} {cell.route.name}"
                progress(label)
                tell = lambda text, label=label: progress(f"{label}: {text}")  # noqa: E731
                repeats.append(self.repeat(cell, dataset, tell, first=not repeats, exhibit=not exhibited))
                exhibited = exhibited or bool(repeats[-1].exhibit)
                if len(repeats) == cell.repeats or repeats[-1].columns["verdict"] != "certified":
                    yield measurement(cell, dataset, self.bench, running.pop(cell))


def measurement(cell: Cell, dataset: Dataset, bench: Bench, repeats: Sequence[Repeat]) -> Measurement:
    """The answer is the first repeat's, unless a later one failed."""
    answer = repeats[0] if repeats[-1].columns["verdict"] in SETTLED else repeats[-1]
    timings = [
        {f"seconds_{phase}": seconds for phase, seconds in repeat.seconds.items()}
        | {"peak_mb": repeat.peak_bytes / 2**20}
        for repeat in repeats
        if repeat.seconds
    ]
    row = _identity(cell, dataset, bench) | answer.columns
    if answer.seconds:
        row |= _middle(timings) | {"seconds_predict": answer.seconds.get("predict"), "repeats": len(timings)}
    row["peak_mb"] = max(repeat.peak_bytes for repeat in repeats) / 2**20 or None
    record = Record(
        row={name: None if value != value else value for name, value in row.items()},  # NaN is unknown.
        timings=timings,
        request=request_of(cell, bench.threads, bench.memory_limit),
        key=reuse.key(cell, bench),
        limits=reuse.limits(cell, bench),
        software=environment.software(cell.route.packages),
        data=cell.source.fingerprint,
    )
    return Measurement(record, answer.arrays, answer.log, repeats[0].exhibit)


def _middle(timings: list[dict[str, float]]) -> dict[str, float]:
    """The phases of the repeat with the median total, so that they add up to it."""
    ordered = sorted(timings, key=lambda timing: timing["seconds_total"])
    low, high = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
    return {name: (low[name] + high[name]) / 2 for name in low.keys() & high.keys()}


def _identity(cell: Cell, dataset: Dataset, bench: Bench) -> dict[str, Any]:
    parameters, route, (rows, features) = cell.parameters, cell.route, dataset.X.shape
    svm, C = pose(dataset, parameters), penalty(parameters, rows)
    layer_version, solver_version = environment.route_versions(route)
    weights = parameters.class_weight
    return {
        "cell": cell.name,
        "dataset": cell.source.name,
        "rows": rows,
        "features": features,
        "formulation": cell.formulation,
        "kernel": parameters.kernel,
        "gamma": svm.kernel.gamma if parameters.gamma else None,
        "degree": parameters.degree,
        "coef0": parameters.coef0,
        "C": C if math.isfinite(C) else None,
        "lambda": parameters.lambda_ or (1 / (rows * C) or None),
        "layer": route.layer,
        "solver": route.solver,
        "strategy": strategy_for(svm, judging.method_of(cell, bench.threads, 0)),
        "settings": cell.settings,
        "route": route.name,
        "requested_strategy": cell.strategy,
        "class_weight": None if weights is None else json.dumps(weights) if weights else "balanced",
        "scale": cell.source.spec.scale,
        "seed": cell.source.spec.seed,
        "tolerance": cell.tolerance,
        "time_limit": cell.time_limit,
        "problem": cell.problem,
        "instance": cell.instance,
        "series": cell.series,
        "layer_version": layer_version,
        "solver_version": solver_version,
        "threads": bench.threads,
        "jobs": bench.jobs,
        "host": socket.gethostname(),
        "hardware": environment.hardware(),
        "measured_at": datetime.now(UTC).isoformat(timespec="milliseconds"),
    }
