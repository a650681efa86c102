"""Runs jobs in processes of their own, and enforces their time and memory limits from outside."""

import contextlib
import json
import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import cloudpickle
import psutil

from harness.data.dataset import Dataset
from harness.runner.bench import GB
from harness.runner.family import Family
from harness.runner.messages import JOB, LOG, RESULT, Job, Repeat

FORKS = hasattr(os, "fork")
POLL_SECONDS = 0.02
START_SECONDS = 300.0
MAX_LOG_BYTES = 200_000
SERVER_LOG = "server-log"
THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "RAYON")
ALLOCATOR = (f"mmap_threshold={2**25}", f"trim_threshold={2**27}")
"""A fresh process would otherwise spend up to a third of a short solve on faulting in the same pages."""
BOOTSTRAP = (
    "import json, sys; sys.path[:], *arguments = json.loads(sys.argv[1]);"
    "from harness.runner.forkserver import serve; serve(*arguments)"
)


class Supervisor:
    """One job at a time. It starts loading the layers at once, so make it before reading data."""

    _server: subprocess.Popen[bytes]
    _dataset: Dataset | None
    """The one that the scratch folder holds."""

    def __init__(self, modules: Iterable[str], threads: int) -> None:
        self._modules, self._threads = list(dict.fromkeys(modules)), threads
        self._guard, self._closed = threading.Lock(), False
        self._start()

    def close(self) -> None:
        with self._guard:
            self._closed = True
            self._stop()

    def run(self, job: Job, dataset: Dataset, progress: Callable[[str], None]) -> Repeat:
        with self._open():
            if self._server.poll() is not None:
                self._stop()
                self._start()
            self._hand_over(job, dataset)
        repeat = self._watch(job, progress)
        with self._open():
            return replace(repeat, log=self._log())

    @contextlib.contextmanager
    def _open(self) -> Iterator[None]:
        """Keeps another thread from closing meanwhile. A worker that we ended is no result of its cell."""
        with self._guard:
            if self._closed:
                raise InterruptedError("the run was stopped")
            yield

    def _hand_over(self, job: Job, dataset: Dataset) -> None:
        scratch = self._scratch
        if self._dataset is not dataset:
            self._dataset = None
            with (scratch / "dataset").open("wb") as file:
                pickle.dump(dataset, file, protocol=5)
            self._dataset = dataset
        for name in (RESULT, LOG):
            (scratch / name).unlink(missing_ok=True)
        (scratch / JOB).write_bytes(cloudpickle.dumps(job))
        assert self._server.stdin
        with contextlib.suppress(BrokenPipeError):
            self._server.stdin.write(json.dumps(str(scratch)).encode() + b"\n")

    def _watch(self, job: Job, progress: Callable[[str], None]) -> Repeat:
        memory_bytes = job.memory_bytes
        out_of_memory = Repeat.failed(
            "out_of_memory", f"passed the memory limit of {memory_bytes / GB:.3g} GB"
        )
        deadline, overdue = time.monotonic() + START_SECONDS, "the worker did not start"
        child: Family | None = None
        failure, peak, latest = None, 0, ""
        while True:
            event: dict[str, Any] = {}
            with contextlib.suppress(queue.Empty):
                event = self._events.get(timeout=POLL_SECONDS)
            if "exit" in event:
                break
            if "limit" in event:
                deadline, overdue = time.monotonic() + event["limit"], event["overdue"]
            if "progress" in event:
                progress(latest := event["progress"])
            with contextlib.suppress(psutil.NoSuchProcess):
                child = Family(event["pid"]) if "pid" in event else child
                peak = max(peak, child.resident_bytes() if child else 0)
                if failure is None and peak > memory_bytes:
                    failure = out_of_memory
                if failure is None and time.monotonic() > deadline and self._events.empty():
                    failure = Repeat.failed("timeout", overdue + (latest and f", at {latest}"))
                if failure:
                    (child or self._server).kill()
        if event["exit"] is None:  # The server itself has ended.
            event["exit"] = self._server.wait()
            if child:
                child.kill()
        with self._open():
            repeat = failure or self._result(event["exit"])
        peak = max(peak, repeat.peak_bytes)
        if peak > memory_bytes:
            repeat = out_of_memory
        elif repeat.seconds.get("total", 0) > job.cell.time_limit:
            repeat = Repeat.failed("timeout", job.overdue)
        return replace(repeat, peak_bytes=peak)

    def _result(self, code: int) -> Repeat:
        if code == 0 and (self._scratch / RESULT).exists():
            repeat: Repeat = pickle.loads((self._scratch / RESULT).read_bytes())
            return repeat
        cause = f"was ended by {signal.Signals(-code).name}" if code < 0 else f"exited with code {code}"
        # The stack that Python prints on a fatal signal follows what the solver had to say.
        last_words = self._log().partition("Fatal Python error")[0].strip().rpartition("\n")[2][:200]
        return Repeat.failed("crashed", f"the worker {cause}" + (last_words and f" after: {last_words}"))

    def _log(self) -> str:
        """The job's, or the server's if no job began."""
        log = self._scratch / LOG
        with (log if log.exists() else self._scratch / SERVER_LOG).open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - MAX_LOG_BYTES, 0))
            return file.read(MAX_LOG_BYTES).decode(errors="replace")

    def _start(self) -> None:
        self._scratch = Path(tempfile.mkdtemp(prefix="svm-harness-"))
        self._dataset = None
        self._events: queue.Queue[dict[str, Any]] = queue.Queue()
        arguments = [[str(path) for path in sys.path], str(self._scratch), FORKS, self._modules]
        with (self._scratch / SERVER_LOG).open("wb") as log:
            self._server = subprocess.Popen(
                [sys.executable, "-P", "-u", "-c", BOOTSTRAP, json.dumps(arguments)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                env=_environment(self._threads),
                start_new_session=True,  # Ctrl-C is ours to handle.
            )
        threading.Thread(target=_relay, args=(self._server.stdout, self._events), daemon=True).start()

    def _stop(self) -> None:
        assert self._server.stdin
        self._server.stdin.close()
        try:
            self._server.wait(timeout=0.3)
        except subprocess.TimeoutExpired:  # It is still importing.
            self._server.kill()
            self._server.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)


def _environment(threads: int) -> dict[str, str]:
    counts = {f"{library}_NUM_THREADS": str(threads) for library in THREAD_VARIABLES}
    return {
        # NumPy and SciPy each bring an OpenBLAS, whose idle threads would spin on the other's cores.
        "OPENBLAS_THREAD_TIMEOUT": "18",
        "GLIBC_TUNABLES": ":".join(f"glibc.malloc.{setting}" for setting in ALLOCATOR),
        **os.environ,
        **counts,
        "VECLIB_MAXIMUM_THREADS": str(threads),
        "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
    }


def _relay(stream: IO[bytes], events: "queue.Queue[dict[str, Any]]") -> None:
    with stream, open(stream.fileno(), "rb", closefd=False) as lines:
        for line in lines:
            events.put(json.loads(line))
    events.put({"exit": None})
