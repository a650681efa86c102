"""Wall time by phase."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

PHASES = ("kernel", "build", "translate", "solve", "extract")


class Stopwatch:
    """Every moment belongs to one phase. What no layer claims is the harness's own work: `kernel`."""

    def __init__(self) -> None:
        self.seconds = dict.fromkeys((*PHASES, "certify"), 0.0)
        self._current, self._since = "kernel", perf_counter()

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        outer = self._switch(name)
        try:
            yield
        finally:
            self._switch(outer)

    def move(self, seconds: float, source: str, target: str) -> None:
        self.seconds[source] -= seconds
        self.seconds[target] += seconds

    @property
    def total(self) -> float:
        """Up to the last change of phase, without certifying."""
        return sum(self.seconds[name] for name in PHASES)

    def _switch(self, name: str) -> str:
        now, previous = perf_counter(), self._current
        self.seconds[previous] += now - self._since
        self._current, self._since = name, now
        return previous
