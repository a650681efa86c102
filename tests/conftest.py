import contextlib
import io
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import psutil
import pytest

import harness
from harness.cli import main

PATIENCE_SECONDS = 60


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("SVM_HARNESS_DATA")
    if not folder or not Path(folder, "libsvm").is_dir():
        pytest.skip("SVM_HARNESS_DATA does not name the folder of public data sets")
    return Path(folder)


@pytest.fixture(scope="session")
def cli():
    """Runs the command line in this process, which saves its imports. A traceback fails the test."""

    def run(*words):
        out, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        handler = signal.getsignal(signal.SIGTERM)
        with (
            mock.patch.multiple(sys, argv=["svm-harness", *map(str, words)], stdout=out, stderr=errors),
            pytest.raises(SystemExit) as ended,
        ):
            try:
                main()
            finally:
                signal.signal(signal.SIGTERM, handler)
        texts = (stream.buffer.getvalue().decode() for stream in (out, errors))
        return subprocess.CompletedProcess(words, ended.value.code, *texts)

    return run


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)
        return found

    return wait


@pytest.fixture(scope="session")
def until_ended(until):
    def alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return lambda processes: until(lambda: not any(map(alive, processes)))


@pytest.fixture
def launch():
    """Starts `python -m MODULE WORDS`, and ends it with the test."""
    with contextlib.ExitStack() as stack:

        def start(*words, **options):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            process = subprocess.Popen([sys.executable, "-m", *map(str, words)], **pipes | options)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


class Toys:
    """A copy of `toy_routes.py` in a folder of its own, and a problem that its sound routes solve."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        self.file = Path(shutil.copy(Path(__file__).with_name("toy_routes.py"), folder))
        self.hold = folder / "hold"
        """While this file exists, `toy:held` waits."""

    def options(self, *routes, **changes):
        problem = {"data": "gaussians-overlap", "sample": 20, "formulation": "kernel-dual", "C": 0.001}
        routes = [f"{self.file}::toy:{name}" for name in routes or ["sound"]]
        return problem | {"route": routes, "repeats": 1, "out": self.out} | changes

    def run(self, *routes, **changes):
        return harness.run(**self.options(*routes, **changes))

    def words(self, *routes, **changes):
        flags = (
            f"--{key.replace('_', '-')}={each}"
            for key, value in self.options(*routes, **changes).items()
            for each in (value if isinstance(value, list) else [value])
            if each is not None
        )
        return ["run", *flags]

    def noted(self, name):
        """The ids of the processes that have noted themselves under this name."""
        return [int(path.suffix[1:]) for path in self.folder.glob(f"{name}.*")]


@pytest.fixture(scope="session")
def new_toys(tmp_path_factory):
    return lambda: Toys(tmp_path_factory.mktemp("toys"))


@pytest.fixture
def toys(new_toys):
    return new_toys()
