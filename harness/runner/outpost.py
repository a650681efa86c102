"""The part of a cluster run that lives in a Dask worker: the same `Measurer`, kept warm between cells."""

import pickle
import threading
import time
from dataclasses import dataclass, field
from typing import Any

import distributed
from distributed.comm import get_address_host

from harness.data.dataset import Dataset
from harness.errors import InputError
from harness.runner import environment
from harness.runner.bench import Bench
from harness.runner.measuring import Measurer
from harness.runner.reuse import Packages, Place
from harness.store.record import Measurement

NAME = "svm-harness"
IDLE_SECONDS = 60
"""After this long without a cell, a run is taken to have been killed."""


@dataclass
class _Run:
    datasets: dict[str, Dataset] = field(default_factory=dict)
    idle: list[Measurer] = field(default_factory=list)
    busy: dict[Any, Measurer] = field(default_factory=dict)
    """By Dask's key of the task."""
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
        self._stopped.set()
        for name in list(_runs):  # A worker that is told to stop would wait for its cells.
            release(name)

    def transition(self, key: Any, start: str, finish: str, **details: Any) -> None:
        if finish in ("released", "cancelled"):
            for run in list(_runs.values()):
                if measurer := run.busy.pop(key, None):
                    threading.Thread(target=measurer.close, daemon=True).start()

    def _sweep(self) -> None:
        while not self._stopped.wait(IDLE_SECONDS / 10):
            for name, run in list(_runs.items()):
                if not run.busy and time.monotonic() - run.used > IDLE_SECONDS:
                    release(name)


def place(asked: Bench, slots: dict[str, int], packages: set[Packages], code: str, dask_worker: Any) -> Place:
    _require_code(code, dask_worker)
    return Place.here(_bench(asked, slots, dask_worker), packages)


def keep(name: str, fingerprint: str, dataset: Dataset, spent: list[str]) -> None:
    with _guard:
        run = _runs.setdefault(name, _Run())
        run.datasets = {key: kept for key, kept in run.datasets.items() if key not in spent}
        run.datasets[fingerprint], run.used = dataset, time.monotonic()


def release(name: str) -> None:
    with _guard:
        run = _runs.pop(name, _Run())
        measurers = [*run.idle, *run.busy.values()]
    for measurer in measurers:
        measurer.close()


def measure(name: str, code: str, pickled: bytes) -> Measurement | str:
    """The cell's measurement, or this worker's address if it needs the data first."""
    worker = distributed.get_worker()
    _require_code(code, worker)  # It may have joined after the run began.
    try:
        cell, asked, slots = pickle.loads(pickled)
    except ImportError as error:
        raise InputError(f"a route needs what the Dask worker at {worker.address} lacks: {error}") from error
    key, bench = worker.get_current_task(), _bench(asked, slots, worker)
    with _guard:
        run = _runs.setdefault(name, _Run())
        if (dataset := run.datasets.get(cell.source.fingerprint)) is None:
            return str(worker.address)
        measurer = run.busy[key] = run.idle.pop() if run.idle else Measurer(bench)
    if measurer.bench.jobs != bench.jobs:
        measurer.bench = bench  # A worker has joined or left this machine.
    try:
        return next(measurer.measure([cell], dataset))
    except InterruptedError:
        raise distributed.Reschedule from None  # If anyone still wants the cell, another worker takes it.
    finally:
        with _guard:
            run.used = time.monotonic()
            if run.busy.pop(key, None):
                run.idle.append(measurer)


def _require_code(code: str, worker: Any) -> None:
    if code != environment.code_digest():
        raise InputError(f"the Dask worker at {worker.address} has another version of svm-harness")


def _bench(asked: Bench, slots: dict[str, int], worker: Any) -> Bench:
    own, granted = worker.state.nthreads, worker.memory_manager.memory_limit
    return asked.placed(max(slots.get(get_address_host(worker.address), 0), own), granted and granted // own)
