"""The software and hardware that a row was measured on. Nothing here imports a layer."""

import hashlib
import os
import platform
import socket
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

from harness.routes.route import Route
from harness.routes.selection import version
from harness.routes.table import ROUTES

SHARED = ("numpy", "scipy")
CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")


@cache
def code_digest() -> str:
    digest = hashlib.sha256()
    for package in ("harness", "formulations"):
        for path in sorted(Path(import_module(package).__path__[0]).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def software(packages: tuple[str, ...]) -> dict[str, str | None]:
    """Every version that can change the answer of a route with these packages."""
    own = {"python": platform.python_version(), "svm-harness": f"{version('svm-harness')}+{code_digest()}"}
    return own | {package: version(package) for package in (*SHARED, *packages)}


def route_versions(route: Route) -> tuple[str | None, str | None]:
    return (version(route.packages[0]), version(route.packages[-1])) if route.packages else (None, None)


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def free_bytes() -> int:
    """A container sees all of the machine's memory, but is killed at its own limit."""
    free = int(psutil.virtual_memory().available)
    try:
        return min(free, int(CONTAINER_MEMORY.read_text()))
    except (OSError, ValueError):  # There is no such file, or it says "max".
        return free


@cache
def hardware() -> str:
    """Equal on machines whose timings can be compared."""
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    processor = next(names, platform.processor() or platform.machine())
    return f"{processor}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB"


def describe() -> dict[str, Any]:
    packages = dict.fromkeys(package for route in ROUTES.values() for package in route.packages)
    return {
        "host": socket.gethostname(),
        "hardware": hardware(),
        "platform": platform.platform(),
        "versions": software((*packages, "pandas")),
    }


def foreign_cpu_seconds() -> float:
    """A clock that runs while processes other than ours and our finished children keep a core busy."""
    system = psutil.cpu_times()
    return float(system.user + system.system + getattr(system, "nice", 0) - sum(os.times()[:4]))
