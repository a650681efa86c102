"""From the words after `--route` to routes."""

from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

from harness.data.paths import expanded
from harness.errors import InputError
from harness.routes import custom
from harness.routes.route import Route
from harness.routes.table import ROUTES


@cache
def version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def missing_packages(route: Route) -> list[str]:
    return [package for package in route.packages if version(package) is None]


def defaults() -> list[Route]:
    return [route for route in ROUTES.values() if route.default]


def select(wanted: str | Path | Route) -> list[Route]:
    """`layer:solver`, a layer, `all`, `default`, `file.py`, `file.py::layer:solver`, or a route itself."""
    if isinstance(wanted, Route):
        return _usable([custom.from_object(wanted)])
    if callable(wanted):
        raise InputError('a function becomes a route under @harness.route("layer:solver")')
    name = str(wanted)
    file, _, only = name.partition("::")
    if file.endswith(".py"):
        found = [route for route in custom.from_file(expanded(file)) if only in ("", route.name)]
        if not found:
            raise InputError(f"{file} has no route {only}")
        return _usable(found)
    if name == "default":
        return defaults()
    if name in ROUTES:
        return _usable([ROUTES[name]])
    known = [*ROUTES, *custom.installed_names()]
    matching = [each for each in known if name in ("all", each, each.split(":")[0])]
    if not matching:
        raise InputError(f"no route {name!r}. Give a layer, all, a .py file, or one of: {', '.join(known)}")
    routes = [ROUTES.get(each) or custom.from_entry_point(each) for each in matching]
    return [route for route in routes if not missing_packages(route)] or _usable(routes)


def _usable(routes: Iterable[Route]) -> list[Route]:
    routes = list(routes)
    for route in routes:
        if route.function and f"{route.layer}:{route.solver}" in ROUTES:
            raise InputError(f"{route.name} is a built-in route: give yours another name")
        if missing := missing_packages(route):
            raise InputError(f"{route.name} needs {', '.join(missing)}: {route.install}")
    return routes
