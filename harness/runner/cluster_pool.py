"""Runs cells on a Dask cluster. Dask places and retries the tasks; `outpost` measures them."""

import queue
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from uuid import uuid4

import cloudpickle
import distributed

from harness.data.dataset import Dataset
from harness.runner import environment, outpost
from harness.runner.bench import Bench
from harness.runner.cells import Cell
from harness.runner.cluster import GONE, POLL_SECONDS, Cluster
from harness.runner.measuring import measurement
from harness.runner.messages import Repeat
from harness.runner.pool import Batch
from harness.store.record import Measurement

TASKS_PER_SLOT = 2
"""One runs and one waits, so that a worker never waits for us and a long study costs no more memory."""


@dataclass(frozen=True)
class _Task:
    cell: Cell
    dataset: Dataset
    submitted: float


class ClusterPool:
    def __init__(self, cluster: Cluster, bench: Bench, pending: Sequence[Cell]) -> None:
        self._cluster, self._client, self._bench, self._run = cluster, cluster.client, bench, uuid4().hex
        self._open: dict[distributed.Future, _Task] = {}
        self._done: queue.SimpleQueue[distributed.Future] = queue.SimpleQueue()
        self._held: defaultdict[str, dict[str, float]] = defaultdict(dict)
        """For each worker: its data sets' fingerprints, and when each was sent."""
        self._position = {cell: index for index, cell in enumerate(pending)}
        self._last_use = {cell.source.fingerprint: index for index, cell in enumerate(pending)}
        self._client.register_plugin(outpost.Outpost(), name=outpost.NAME)

    def close(self) -> None:
        with suppress(OSError, RuntimeError):  # Without a scheduler, workers clean up by themselves.
            if self._client.status == "running":
                self._client.cancel(list(self._open))
                self._client.run(outpost.release, self._run, on_error="ignore")

    def measure(self, batches: Iterable[Batch], progress: Callable[[str], None]) -> Iterator[Measurement]:
        waiting = ((cell, dataset) for cells, dataset in batches for cell in cells)
        while True:
            slots = self._cluster.slots().total()  # Workers may join at any time.
            while len(self._open) < TASKS_PER_SLOT * max(slots, 1) and (entry := next(waiting, None)):
                self._submit(*entry)
            if not self._open:
                return
            progress(f"on {slots} Dask worker threads")
            try:
                future = self._done.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            if measured := self._collect(future):
                yield measured

    def _submit(self, cell: Cell, dataset: Dataset, worker: str | None = None) -> None:
        future = self._client.submit(
            outpost.measure,
            self._run,
            environment.code_digest(),
            cloudpickle.dumps((cell, self._bench, self._cluster.slots())),
            pure=False,
            workers=worker and [worker],
            allow_other_workers=bool(worker),
        )
        self._open[future] = _Task(cell, dataset, time.monotonic())
        future.add_done_callback(self._done.put)

    def _collect(self, future: distributed.Future) -> Measurement | None:
        """None if the cell is still under way."""
        task = self._open[future]
        try:
            answer: Measurement | str = future.result(timeout=POLL_SECONDS)
        except TimeoutError:  # Its worker has just died with the answer, and Dask runs it again.
            future.add_done_callback(self._done.put)
            return None
        except distributed.KilledWorker:
            lost = Repeat.failed("crashed", "every Dask worker that tried this cell died")
            answer = measurement(task.cell, task.dataset, self._bench, [lost])
        except CancelledError:
            raise ConnectionError(f"{GONE}, or has cancelled the run") from None
        if isinstance(answer, str):
            self._supply(answer, task)
            self._submit(task.cell, task.dataset, worker=answer)
        del self._open[future]
        future.release()
        return None if isinstance(answer, str) else answer

    def _supply(self, worker: str, task: _Task) -> None:
        """Sends a worker the data that it lacked, and has it drop what no cell will need again."""
        held, fingerprint = self._held[worker], task.cell.source.fingerprint
        if held.get(fingerprint, -1) > task.submitted:
            return  # It has been sent since this task was.
        oldest = min(self._position[each.cell] for each in self._open.values())
        spent = [each for each in held if self._last_use[each] < oldest]
        arguments = self._run, fingerprint, task.dataset, spent
        failure = self._client.run(outpost.keep, *arguments, workers=[worker], on_error="return").get(worker)
        if failure and not isinstance(failure, OSError):  # A worker that has died needs no data.
            raise ConnectionError(f"the Dask worker at {worker} could not take the data: {failure}")
        for each in spent:
            del held[each]
        held[fingerprint] = time.monotonic()
