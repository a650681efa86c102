"""Runs cells on this machine: one problem at a time, or several cells side by side."""

import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Protocol

from harness.data.dataset import Dataset
from harness.runner.bench import Bench
from harness.runner.cells import Cell
from harness.runner.measuring import Measurer
from harness.store.record import Measurement

Batch = tuple[Sequence[Cell], Dataset]
"""The cells of one problem."""


class Pool(Protocol):
    def measure(self, batches: Iterable[Batch], progress: Callable[[str], None]) -> Iterator[Measurement]: ...

    def close(self) -> None: ...


class LocalPool:
    def __init__(self, bench: Bench, cells: int) -> None:
        self._measurers = [Measurer(bench) for _ in range(min(bench.jobs, cells))]
        self._threads = ThreadPoolExecutor(bench.jobs)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for measurer in self._measurers:
            measurer.close()

    def measure(self, batches: Iterable[Batch], progress: Callable[[str], None]) -> Iterator[Measurement]:
        if len(self._measurers) == 1:
            for cells, dataset in batches:
                yield from self._measurers[0].measure(cells, dataset, progress)
            return
        idle: queue.SimpleQueue[Measurer] = queue.SimpleQueue()
        for measurer in self._measurers:
            idle.put(measurer)

        def one(cell: Cell, dataset: Dataset) -> Measurement:
            measurer = idle.get()
            try:
                return next(measurer.measure([cell], dataset, progress))
            finally:
                idle.put(measurer)

        futures = (self._threads.submit(one, cell, dataset) for cells, dataset in batches for cell in cells)
        # As many wait as run, so that no job is idle while rows are saved or the next data set is read.
        for future in _as_they_finish(futures, 2 * len(self._measurers)):
            yield future.result()


def _as_they_finish(futures: Iterable[Future[Measurement]], window: int) -> Iterator[Future[Measurement]]:
    """Draws on `futures` only as far as keeps `window` of them open, so a long study costs no more memory."""
    remaining, running = iter(futures), set[Future[Measurement]]()
    while True:
        while len(running) < window and (future := next(remaining, None)):
            running.add(future)
        if not running:
            return
        done, running = wait(running, return_when=FIRST_COMPLETED)
        yield from done
