"""How a machine is shared among the cells that run on it."""

from dataclasses import dataclass, replace

import psutil

from harness.runner import environment

FREE_MEMORY_SHARE = 0.8


@dataclass(frozen=True)
class Bench:
    """One of `jobs` places where cells run side by side."""

    jobs: int
    all_threads: int | None
    memory_limit: float | None
    """In GB, for all jobs together, as the user gave it."""
    modules: tuple[str, ...] = ()
    """To load before forking."""
    granted: int | None = None
    """The bytes that a cluster allows one job."""

    def here(self) -> "Bench":
        """With the threads of this machine, unless the user gave a number."""
        return replace(self, all_threads=self.all_threads or environment.cores())

    @property
    def threads(self) -> int:
        return max((self.all_threads or 1) // self.jobs, 1)

    def memory_bytes(self) -> int:
        if self.memory_limit:
            return int(self.memory_limit * 2**30 / self.jobs)
        free = int(FREE_MEMORY_SHARE * psutil.virtual_memory().available / self.jobs)
        return min(free, self.granted or free)
