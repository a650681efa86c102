"""Runs cells on a Dask cluster. Dask places and retries the tasks; `outpost` measures them."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

import cloudpickle

from harness.data.dataset import Dataset
from harness.errors import InputError
from harness.runner import environment
from harness.runner.bench import Bench
from harness.runner.cells import Cell
from harness.runner.measuring import measurement
from harness.runner.messages import Repeat
from harness.runner.pool import Batch, as_they_finish
from harness.store.record import Measurement

try:
    import distributed

    from harness.runner import outpost
except ImportError as error:
    raise InputError('a scheduler needs Dask: pip install ".[cluster]"') from error

CONNECT_SECONDS = 3
WORKER_SECONDS = 30
"""How long a cluster may have no worker."""


@contextmanager
def connect(scheduler: Any) -> Iterator["Cluster"]:
    if isinstance(scheduler, distributed.Client):
        yield Cluster(scheduler)
        return
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from error
    try:
        yield Cluster(client)
    finally:
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        with suppress(OSError):
            client.close(timeout=CONNECT_SECONDS)


class Cluster:
    def __init__(self, client: distributed.Client) -> None:
        self.client = client
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"the Dask scheduler has had no worker for {WORKER_SECONDS} s") from None
        self.slots: Counter[str] = Counter()
        """How many cells each machine runs at once."""
        for address, (host, threads, code) in self._ask(outpost.describe).items():
            if code != environment.code_digest():
                raise InputError(f"the worker at {address} has another version of svm-harness")
            self.slots[host] += threads

    def places(self, wish: Bench, packages: Sequence[tuple[str, ...]]) -> list[Any]:
        """For each worker: its bench, and its software for each set of packages."""
        return list(self._ask(outpost.place, wish, dict(self.slots), packages).values())

    def _ask(self, function: Callable[..., Any], *arguments: Any) -> dict[str, Any]:
        try:
            return dict(self.client.run(function, *arguments))
        except ImportError as error:
            raise InputError(f"install svm-harness on every Dask worker: {error}") from error


class ClusterPool:
    def __init__(self, cluster: Cluster, wish: Bench) -> None:
        self._client, self._slots, self._wish = cluster.client, dict(cluster.slots), wish
        self._window, self._run = 2 * cluster.slots.total(), uuid4().hex
        self._threads, self._closed = ThreadPoolExecutor(self._window), threading.Event()
        self._sending = threading.Lock()
        self._sent: dict[tuple[str, str], float] = {}
        self._client.register_plugin(outpost.Outpost(), name=outpost.NAME)

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(cancel_futures=True)
        with suppress(OSError, RuntimeError):  # Without a scheduler, idle workers clean up by themselves.
            if self._client.status == "running":
                self._client.run(outpost.release, self._run, on_error="ignore")

    def measure(self, batches: Iterable[Batch], progress: Callable[[str], None]) -> Iterator[Measurement]:
        progress(f"on {self._window // 2} Dask worker threads")
        futures = (
            self._threads.submit(self._one, cell, dataset) for cells, dataset in batches for cell in cells
        )
        for future in as_they_finish(futures, self._window):
            yield future.result()

    def _one(self, cell: Cell, dataset: Dataset) -> Measurement:
        """A worker that lacks the data answers with its address, and is sent the data to keep."""
        task, where = (self._run, cloudpickle.dumps(cell), self._wish, self._slots), dict[str, Any]()
        while True:
            asked = time.monotonic()
            try:
                answer = self._result(self._client.submit(outpost.measure, *task, pure=False, **where))
            except distributed.KilledWorker:
                lost = Repeat.failed("crashed", "every Dask worker that tried this cell died")
                return measurement(cell, dataset, self._wish, [lost])
            if isinstance(answer, Measurement):
                return answer
            fingerprint, where = cell.source.fingerprint, {"workers": [answer], "allow_other_workers": True}
            with self._sending:
                if self._sent.get((answer, fingerprint), -1) < asked:
                    self._client.run(
                        outpost.keep, self._run, fingerprint, dataset, workers=[answer], on_error="ignore"
                    )
                    self._sent[answer, fingerprint] = time.monotonic()

    def _result(self, future: distributed.Future) -> Any:
        staffed = time.monotonic()
        try:
            while not self._closed.is_set():
                with suppress(TimeoutError):
                    return future.result(timeout=0.5)
                if self._client.status != "running":
                    break
                if self._client.nthreads():
                    staffed = time.monotonic()
                elif time.monotonic() - staffed > WORKER_SECONDS:
                    raise ConnectionError(f"the Dask scheduler has had no worker for {WORKER_SECONDS} s")
        except CancelledError:
            pass
        finally:
            future.release()
        raise ConnectionError("the Dask scheduler is gone")
