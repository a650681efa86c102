"""A worker process together with any that it starts, such as a solver's executable."""

import contextlib
import os
import signal
import time

import psutil

CENSUS_SECONDS = 0.25
"""Finding descendants reads the whole process table, too slow for every look at the memory."""


class Family:
    def __init__(self, pid: int) -> None:
        self._head = psutil.Process(pid)
        self._others_bytes, self._counted = 0, time.monotonic()

    def resident_bytes(self) -> int:
        if time.monotonic() - self._counted > CENSUS_SECONDS:
            self._others_bytes = sum(map(_own_bytes, self._head.children(recursive=True)))
            self._counted = time.monotonic()
        return int(self._head.memory_info().rss) + self._others_bytes

    def kill(self) -> None:
        if hasattr(os, "killpg"):
            with contextlib.suppress(OSError):
                os.killpg(self._head.pid, signal.SIGKILL)  # It leads a session of its own.
        with contextlib.suppress(psutil.NoSuchProcess):
            self._head.kill()


def _own_bytes(process: psutil.Process) -> int:
    """Without the pages that a fork shares with its parent."""
    try:
        return int(process.memory_full_info().uss)
    except psutil.Error:
        return 0
