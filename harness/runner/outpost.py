"""The part of a cluster run that lives in a Dask worker: the same `Measurer`, kept warm between cells."""

import pickle
import socket
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import distributed

from harness.data.dataset import Dataset
from harness.runner import environment
from harness.runner.bench import Bench
from harness.runner.cells import Cell
from harness.runner.measuring import Measurer
from harness.store.record import Measurement

NAME = "svm-harness"
KEPT_DATASETS = 4
IDLE_SECONDS = 60
"""After this long without a cell, a run is taken to have been killed."""


@dataclass
class _Run:
    datasets: dict[str, Dataset] = field(default_factory=dict)
    idle: list[Measurer] = field(default_factory=list)
    busy: dict[Any, Measurer] = field(default_factory=dict)
    used: float = field(default_factory=time.monotonic)


_runs: dict[str, _Run] = {}
_guard = threading.Lock()


class Outpost(distributed.WorkerPlugin):  # type: ignore[misc]
    """Ends the processes of a cell that nobody waits for any more."""

    idempotent = True

    def setup(self, worker: Any) -> None:
        self._stopped = threading.Event()
        threading.Thread(target=self._sweep, daemon=True).start()

    def teardown(self, worker: Any) -> None:
        self._stopped.set()  # Each fork server sees the worker go, and follows it.

    def transition(self, key: Any, start: str, finish: str, **details: Any) -> None:
        if finish == "cancelled":
            for name, run in list(_runs.items()):
                if key in run.busy:
                    threading.Thread(target=release, args=(name,), daemon=True).start()

    def _sweep(self) -> None:
        while not self._stopped.wait(IDLE_SECONDS / 10):
            for name, run in list(_runs.items()):
                if not run.busy and time.monotonic() - run.used > IDLE_SECONDS:
                    release(name)


def describe(dask_worker: Any) -> tuple[str, int, str]:
    return socket.gethostname(), dask_worker.state.nthreads, environment.code_digest()


def place(wish: Bench, slots: dict[str, int], packages: Sequence[tuple[str, ...]], dask_worker: Any) -> Any:
    return _bench(wish, slots, dask_worker), {each: environment.software(each) for each in packages}


def keep(name: str, fingerprint: str, dataset: Dataset) -> None:
    with _guard:
        datasets = _runs.setdefault(name, _Run()).datasets
        datasets[fingerprint] = dataset
        if len(datasets) > KEPT_DATASETS:
            del datasets[next(iter(datasets))]


def release(name: str) -> None:
    with _guard:
        run = _runs.pop(name, _Run())
        measurers = [*run.idle, *run.busy.values()]
    for measurer in measurers:
        measurer.close()


def measure(name: str, pickled: bytes, wish: Bench, slots: dict[str, int]) -> Measurement | str:
    """The cell's measurement, or this worker's address if it needs the data first."""
    worker = distributed.get_worker()
    cell: Cell = pickle.loads(pickled)
    key = worker.get_current_task()
    with _guard:
        run = _runs.setdefault(name, _Run())
        if (dataset := run.datasets.get(cell.source.fingerprint)) is None:
            return str(worker.address)
        measurer = run.busy[key] = run.idle.pop() if run.idle else Measurer(_bench(wish, slots, worker))
    try:
        return next(measurer.measure([cell], dataset))
    finally:
        with _guard:
            run.idle.append(run.busy.pop(key))
            run.used = time.monotonic()


def _bench(wish: Bench, slots: dict[str, int], worker: Any) -> Bench:
    own = worker.state.nthreads
    granted = worker.memory_manager.memory_limit
    return replace(
        wish, jobs=max(slots.get(socket.gethostname(), 0), own), granted=granted and granted // own
    ).here()
