"""The connection to a Dask scheduler, and what it knows of its workers."""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from harness.errors import InputError
from harness.runner import environment
from harness.runner.bench import Bench
from harness.runner.reuse import Packages, Place

try:
    import distributed
    from distributed.comm import get_address_host

    from harness.runner import outpost
except ImportError as error:
    raise InputError("a scheduler needs Dask: pip install distributed") from error

CONNECT_SECONDS = 3
POLL_SECONDS = 0.5
WORKER_SECONDS = 30
"""How long a cluster may have no worker."""
GONE = "the Dask scheduler is gone"


@contextmanager
def connect(scheduler: Any) -> Iterator["Cluster"]:
    if isinstance(scheduler, distributed.Client):
        if scheduler.status != "running" or scheduler.asynchronous:
            raise InputError("scheduler takes a Dask client that is running, and not asynchronous")
        yield Cluster(scheduler)
        return
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from error
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)  # It would log a lost scheduler with a traceback, and we report that.
    try:
        yield Cluster(client)
    finally:
        with suppress(OSError):
            client.close(timeout=CONNECT_SECONDS)
        log.setLevel(level)


class Cluster:
    def __init__(self, client: distributed.Client) -> None:
        self.client = client
        self._slots: Counter[str] = Counter()
        self._counted, self._staffed = -float("inf"), time.monotonic()

    def slots(self) -> Counter[str]:
        """How many cells each machine runs at once, as of a moment ago."""
        if self.client.status != "running":
            raise ConnectionError(GONE)
        if (now := time.monotonic()) - self._counted > POLL_SECONDS:
            self._slots, self._counted = Counter(), now
            for address, threads in self._threads().items():
                self._slots[get_address_host(address)] += threads
            if self._slots:
                self._staffed = now
            elif now - self._staffed > WORKER_SECONDS:
                raise ConnectionError(f"the Dask scheduler has had no worker for {WORKER_SECONDS} s")
        return self._slots

    def places(self, asked: Bench, packages: set[Packages]) -> list[Place]:
        """One for each worker, once there is any."""
        try:
            while not (slots := self.slots()):
                time.sleep(POLL_SECONDS)
            found = self.client.run(outpost.place, asked, dict(slots), packages, environment.code_digest())
        except ImportError as error:
            raise InputError(f"install svm-harness on every Dask worker: {error}") from error
        except ConnectionError as error:
            raise InputError(str(error)) from error
        return list(found.values())

    def _threads(self) -> dict[str, int]:
        try:
            return dict(self.client.nthreads())
        except (OSError, RuntimeError, AttributeError) as error:  # The client is closing under us.
            raise ConnectionError(GONE) from error
