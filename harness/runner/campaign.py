"""Measures the cells that a folder does not hold yet."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any

from harness.data.loading import load
from harness.data.spec import is_in_memory
from harness.errors import InputError
from harness.runner import environment, posing, practice
from harness.runner.bench import Bench
from harness.runner.cells import Cell, Parameters
from harness.runner.listener import Listener
from harness.runner.measuring import Measurer, measurement
from harness.runner.messages import Repeat
from harness.runner.pool import Batch, Pool
from harness.store.record import Measurement
from harness.store.writer import Writer

TOO_LARGE = ("timeout", "out_of_memory")


class Campaign:
    def __init__(
        self, cells: Sequence[Cell], pending: Sequence[Cell], bench: Bench, writer: Writer, listener: Listener
    ) -> None:
        self._cells, self._pending, self._bench = cells, pending, bench
        self._writer, self._listener = writer, listener
        self._load = lru_cache(maxsize=4)(load)
        self._given_up: dict[tuple[str, ...], tuple[int, str]] = {}
        """For a route in a series of growing samples: the rows at which it failed, and how."""

    def run(self, pool: Pool, stale: list[str], about: dict[str, Any]) -> None:
        started, foreign = time.monotonic(), environment.foreign_cpu_seconds()
        about = environment.describe() | about
        self._check_data()
        self._check_options()
        if stale:
            place = self._writer.supersede(stale)
            self._listener.note(f"Out-of-date rows ({len(stale)}) move to {place}")
        self._writer.begin(about)
        self._listener.planned(len(self._cells), len(self._cells) - len(self._pending))
        for cell in set(self._cells) - set(self._pending):
            self._remember(self._writer.folder.record(cell.name).row)
        for measured in pool.measure(self._batches(), self._listener.working):
            self._save(measured)
        if not self._bench.on_cluster:
            pool.close()  # The workers' processor time counts as ours only once they have ended.
            busy = (environment.foreign_cpu_seconds() - foreign) / (time.monotonic() - started)
            self._writer.describe(about | {"other_cores_busy": round(max(busy, 0), 2)})

    def _check_data(self) -> None:
        """Bad input in the last data set must not wait for the first to be measured."""
        for source, cells in groupby(self._pending, lambda cell: cell.source):
            dataset = self._load(source.spec)
            self._listener.read(source.name, dataset.summary)
            kernels = {
                repr(replace(cell.parameters, C=None, lambda_=None)): cell.parameters for cell in cells
            }
            for parameters in kernels.values():
                posing.checked(dataset, parameters)

    def _check_options(self) -> None:
        """Tries each set of a user's solver options on a tiny problem."""
        tunings = {cell.route.name: cell for cell in self._pending if cell.route.options}
        if not tunings:
            return
        with closing(Measurer(self._bench)) as measurer:
            for name, cell in tunings.items():
                kernel = "linear" if cell.parameters.kernel == "precomputed" else cell.parameters.kernel
                small = replace(
                    cell, parameters=Parameters(kernel, C=cell.parameters.C or cell.parameters.lambda_)
                )
                tried = measurer.repeat(small, practice.dataset(), lambda _: None, first=False)
                if tried.bad_option:
                    raise InputError(f"route {name}: {tried.columns['message'].partition(': ')[2]}")

    def _batches(self) -> Iterator[Batch]:
        for _, group in groupby(self._pending, lambda cell: cell.problem):
            cells, wanted = list(group), []
            source = cells[0].source
            dataset = self._load(source.spec)
            keep = is_in_memory(source.spec.data) or is_in_memory(source.spec.test)
            self._writer.add_dataset(source.fingerprint, dataset, keep_arrays=keep)
            for cell in cells:
                rows, verdict = self._given_up.get(
                    (cell.series, cell.route.name, cell.strategy, cell.settings), (0, "")
                )
                if 0 < rows < len(dataset.y):
                    skipped = Repeat.failed("skipped", f"dropped after its {verdict} at {rows:,} rows")
                    self._save(measurement(cell, dataset, self._bench, [skipped]))
                else:
                    wanted.append(cell)
            if wanted:
                yield wanted, dataset

    def _save(self, measured: Measurement) -> None:
        self._writer.add(measured)
        self._remember(measured.record.row)
        self._listener.finished(measured.record.row)

    def _remember(self, row: dict[str, Any]) -> None:
        if row["verdict"] in TOO_LARGE:
            key = row["series"], row["route"], row["requested_strategy"], row["settings"]
            failure = row["rows"], row["verdict"]
            self._given_up[key] = min(self._given_up.get(key, failure), failure)
