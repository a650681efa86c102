"""A whole run: decide what is left to measure, and see it into the folder."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from harness.runner import environment, reuse
from harness.runner.cells import Cell
from harness.runner.listener import Listener
from harness.runner.options import Run
from harness.store.writer import Writer


def conduct(cells: Sequence[Cell], run: Run, title: str, writer: Writer, listener: Listener) -> None:
    with ExitStack() as stack:
        cluster = None
        if run.scheduler is not None:
            from harness.runner.cluster import connect

            cluster = stack.enter_context(connect(run.scheduler))
        jobs = cluster.jobs if cluster else run.jobs
        threads = max((run.threads or (cluster.cores if cluster else environment.cores())) // jobs, 1)
        packages = {cell.route.packages for cell in cells}
        software: dict[Any, list[Any]] = {
            each: cluster.software(each) if cluster else [environment.software(each)] for each in packages
        }
        pending, stale = [], []
        for cell in cells:
            record = writer.folder.find(cell.name)
            key, limits = reuse.key(cell, threads, jobs), reuse.limits(cell, run.memory_limit)
            if not (record and reuse.stands(record, key, limits, software[cell.route.packages])):
                pending.append(cell)
                stale += [cell.name] if record else []
        if not pending:
            for source in dict.fromkeys(cell.source for cell in cells):
                listener.read(source.name, writer.folder.dataset(source.fingerprint)["summary"])
            listener.planned(len(cells), len(cells))
            return
        # Only now is there any need for SciPy, scikit-learn or a layer.
        from harness.runner.campaign import Campaign
        from harness.runner.measuring import Bench

        bench = Bench.of([cell.route for cell in pending], threads, jobs, run.memory_limit)
        Campaign(cells, pending, bench, writer, listener).run(cluster, stale, title, run.description)
