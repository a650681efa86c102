"""A whole run: decide what is left to measure, and see it into the folder."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from harness.runner import reuse
from harness.runner.bench import Bench
from harness.runner.cells import Cell
from harness.runner.listener import Listener
from harness.runner.options import Run
from harness.runner.request import whereabouts
from harness.store.writer import Writer


def conduct(cells: Sequence[Cell], run: Run, title: str, writer: Writer, listener: Listener) -> None:
    asked, packages = Bench.asked(run), {cell.route.packages for cell in cells}
    here = asked.placed(run.jobs)
    with ExitStack() as stack:
        if run.scheduler is None:
            places = [reuse.Place.here(here, packages)]
        else:
            from harness.runner.cluster import connect

            cluster = stack.enter_context(connect(run.scheduler))
            places = cluster.places(asked, packages)

        pending, stale = _sort_out(cells, places, writer)
        if not pending:
            for source in dict.fromkeys(cell.source for cell in cells):
                listener.read(source.name, writer.folder.dataset(source.fingerprint)["summary"])
            listener.planned(len(cells), len(cells))
            return

        # Only now is there any need for SciPy, scikit-learn or a layer.
        from harness.runner.campaign import Campaign
        from harness.runner.pool import LocalPool, Pool

        wanted = (module for cell in pending for module in (cell.route.module, *cell.route.imports))
        here = replace(here, modules=tuple(filter(None, dict.fromkeys(wanted))))
        if run.scheduler is None:
            pool: Pool = LocalPool(here, len(pending))
        else:
            from harness.runner.cluster_pool import ClusterPool

            pool = ClusterPool(cluster, here, pending)
        with closing(pool):
            campaign = Campaign(cells, pending, here, writer, listener)
            campaign.run(pool, stale, {"title": title, "description": run.description})


def _sort_out(
    cells: Sequence[Cell], places: Sequence[reuse.Place], writer: Writer
) -> tuple[list[Cell], list[str]]:
    """The cells to measure, and the names of those among them whose stored row is out of date."""
    pending, stale = [], []
    for cell in cells:
        record = writer.folder.find(cell.name)
        if not (record and any(reuse.stands(record, cell, place) for place in places)):
            pending.append(cell)
            stale += [cell.name] if record else []
        elif (request := record.request | whereabouts(cell)) != record.request:
            writer.amend(replace(record, request=request))  # The same files, which have moved.
    return pending, stale
