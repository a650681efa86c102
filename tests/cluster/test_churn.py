"""Workers join and die, and at last the scheduler does. One story, as each process is slow to start."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import harness
from harness.runner import cluster


def test_a_changing_cluster(dask, toys, launch, until, until_ended, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(harness.InputError, match="has had no worker"):
        patch.setattr(cluster, "WORKER_SECONDS", 0)
        toys.run(scheduler=dask.address)

    (killed,) = dask.add_workers(1)
    study = {"C": [number * 1e-4 for number in range(1, 7)], "scheduler": dask.address}
    toys.hold.touch()
    with ThreadPoolExecutor() as threads:
        running = threads.submit(toys.run, "held", **study)
        try:
            until(lambda: toys.noted("held"))
            stopped, _ = dask.add_workers(2)
            until(lambda: len(toys.noted("held")) == 3)  # Workers that join late are put to work.
            until(lambda: sum(map(len, dask.client.processing().values())) == 6)
            for worker, end in ((killed, killed.kill), (stopped, stopped.terminate)):
                process = psutil.Process(worker.pid)
                family = [process, *process.children(recursive=True)]
                end()
                until_ended(family)
        finally:
            toys.hold.unlink()
    table = running.result()
    assert list(table["verdict"]) == ["certified"] * 6
    assert sorted(harness.load(toys.out)["cell"]) == sorted(set(table["cell"]))
    assert toys.run("held", **study).equals(table)  # Fewer workers make no row out of date.

    earlier = len(toys.noted("held"))
    toys.hold.touch()
    client = launch("harness", *toys.words("held", scheduler=dask.address))
    until(lambda: len(toys.noted("held")) > earlier)
    orphans = dask.helpers()
    dask.scheduler.kill()
    output, _ = client.communicate()
    assert client.returncode == 2
    assert "the Dask scheduler is gone" in output
    assert "Traceback" not in output
    until_ended(orphans)
    assert len(harness.load(toys.out)) == 6
