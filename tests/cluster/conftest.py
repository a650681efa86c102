import json
import subprocess
import sys

import psutil
import pytest

distributed = pytest.importorskip("distributed")


class Dask:
    """A real `dask scheduler` and its `dask worker` processes, on the loopback address with no dashboard."""

    def __init__(self, folder, until):
        self._folder, self._until, self._processes = folder, until, []
        self._file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port=0")
        self.address = until(self._announced)
        self.client = distributed.Client(self.address, set_as_default=False)

    def add_workers(self, count, *flags):
        wanted = len(self.client.nthreads()) + count
        flags = "--nthreads=1", "--no-nanny", f"--local-directory={self._folder}", *flags
        workers = [self._start("worker", *flags) for _ in range(count)]
        self._until(lambda: len(self.client.nthreads()) == wanted)
        return workers

    def helpers(self):
        """The processes that the workers have started."""
        running = (each for each in self._processes if each.poll() is None)
        return [child for each in running for child in psutil.Process(each.pid).children(recursive=True)]

    def close(self):
        self.client.close()
        for process in self._processes:
            process.kill()
            process.wait()

    def _start(self, *words):
        private = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"
        command = [sys.executable, "-m", "dask", *words, *private, f"--scheduler-file={self._file}"]
        with (self._folder / f"{len(self._processes)}.log").open("wb") as log:
            self._processes.append(subprocess.Popen(command, stdout=log, stderr=log))
        return self._processes[-1]

    def _announced(self):
        try:
            return json.loads(self._file.read_text())["address"]
        except (FileNotFoundError, ValueError):
            return None


@pytest.fixture(scope="module")
def dask(tmp_path_factory, until):
    """With no worker yet."""
    cluster = Dask(tmp_path_factory.mktemp("dask"), until)
    yield cluster
    cluster.close()
