"""The preloaded process that forks one child per job and never solves anything itself.

It reads a job's folder from each line of its input and writes events as lines of JSON. When its
input closes, for whatever reason, it ends its child, removes its scratch folder and exits.
"""

import contextlib
import ctypes
import gc
import importlib
import json
import os
import select
import shutil
import signal
import sys
import threading
from functools import partial
from pathlib import Path
from typing import Any

from harness.runner import job
from harness.runner.family import Family

PR_SET_PDEATHSIG = 1


def serve(scratch: str, forks: bool, modules: list[str]) -> None:
    requests, events = os.fdopen(os.dup(0)), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # Whatever a library prints must not reach the events.
    send = partial(_send, events)
    for module in modules:
        with contextlib.suppress(Exception):  # The job imports it again, and makes the error a row.
            importlib.import_module(module)
    gc.freeze()
    try:
        for line in requests:
            folder = Path(json.loads(line))
            if not forks:
                threading.Thread(target=_follow, args=(requests.fileno(), scratch), daemon=True).start()
                send(pid=os.getpid())
                job.run(folder, send)
                os._exit(0)
            send(exit=_fork(folder, send, requests.fileno()))
    except (EOFError, BrokenPipeError):
        pass
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _send(events: int, **event: Any) -> None:
    os.write(events, (json.dumps(event) + "\n").encode())  # A short write is atomic, even under SIGKILL.


def _follow(requests: int, scratch: str) -> None:
    """Ends a process that does its one job itself, when its input closes."""
    os.read(requests, 1)
    shutil.rmtree(scratch, ignore_errors=True)
    Family(os.getpid()).kill()


def _fork(folder: Path, send: job.Send, requests: int) -> int:
    ended, alive = os.pipe()
    if (pid := os.fork()) == 0:
        code = 1
        try:
            os.setsid()
            if sys.platform == "linux":
                ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            send(pid=os.getpid())
            job.run(folder, send)
            code = 0
        finally:
            os._exit(code)
    os.close(alive)
    try:
        while True:
            # `ended` closes with the child, unless a process of the child's own still holds it.
            ready = select.select([requests, ended], [], [], 0.2)[0]
            if requests in ready:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)  # In a container, nothing else may ever reap it.
                raise EOFError
            done, status = os.waitpid(pid, 0 if ready else os.WNOHANG)
            if done:
                return os.waitstatus_to_exitcode(status)
    finally:
        os.close(ended)
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
