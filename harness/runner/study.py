"""A whole run: decide what is left to measure, and see it into the folder."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from harness.runner import environment, reuse
from harness.runner.bench import Bench
from harness.runner.cells import Cell
from harness.runner.listener import Listener
from harness.runner.options import Run
from harness.store.writer import Writer


def conduct(cells: Sequence[Cell], run: Run, title: str, writer: Writer, listener: Listener) -> None:
    wish = Bench(run.jobs, run.threads, run.memory_limit)
    packages = list({cell.route.packages for cell in cells})
    with ExitStack() as stack:
        if run.scheduler is None:
            places = [(wish.here(), {each: environment.software(each) for each in packages})]
        else:
            from harness.runner.cluster import ClusterPool, connect

            cluster = stack.enter_context(connect(run.scheduler))
            places = cluster.places(wish, packages)

        pending, stale = [], []
        for cell in cells:
            record = writer.folder.find(cell.name)
            if not (record and any(reuse.stands(record, cell, *place) for place in places)):
                pending.append(cell)
                stale += [cell.name] if record else []
        if not pending:
            for source in dict.fromkeys(cell.source for cell in cells):
                listener.read(source.name, writer.folder.dataset(source.fingerprint)["summary"])
            listener.planned(len(cells), len(cells))
            return

        # Only now is there any need for SciPy, scikit-learn or a layer.
        from harness.runner.campaign import Campaign
        from harness.runner.pool import LocalPool

        modules = (
            module for cell in pending for module in (cell.route.module, *cell.route.imports) if module
        )
        wish = replace(wish, modules=tuple(dict.fromkeys(modules)))
        pool = LocalPool(wish.here()) if run.scheduler is None else ClusterPool(cluster, wish)
        campaign = Campaign(cells, pending, replace(places[0][0], modules=wish.modules), writer, listener)
        campaign.run(pool, stale, {"title": title, "description": run.description})
