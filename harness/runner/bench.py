"""How a machine is shared among the cells that run on it."""

from dataclasses import dataclass, replace

from harness.runner import environment
from harness.runner.options import Run

FREE_MEMORY_SHARE = 0.8
GB = 2**30


@dataclass(frozen=True)
class Bench:
    """What one cell gets."""

    threads: int
    memory_limit: float | None
    """In GB, if the user gave one."""
    on_cluster: bool = False
    modules: tuple[str, ...] = ()
    """To load before forking."""
    jobs: int = 1
    """How many cells the machine runs at once."""
    memory_bytes: int = 0
    """The limit in force, which `placed` settles."""

    @classmethod
    def asked(cls, run: Run) -> "Bench":
        if run.scheduler is not None:
            # Workers come and go, and what a cell gets must not change with them, or no run could resume.
            return cls(run.threads or 1, run.memory_limit, on_cluster=True)
        threads = max((run.threads or environment.cores()) // run.jobs, 1)
        return cls(threads, run.memory_limit and run.memory_limit / run.jobs)

    def placed(self, jobs: int, granted: int | None = None) -> "Bench":
        """As one of `jobs` on this machine, where a cluster may grant each only so many bytes."""
        free = int(FREE_MEMORY_SHARE * environment.free_bytes() / jobs)
        limit = int(self.memory_limit * GB) if self.memory_limit else min(free, granted or free)
        return replace(self, jobs=jobs, memory_bytes=limit)
