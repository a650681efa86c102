"""The text of `svm-harness list`."""

import textwrap
from collections.abc import Iterator

from harness.data.builtin import BUILTIN
from harness.routes import custom, selection
from harness.routes.table import ROUTES
from harness.runner import suite


def lines() -> Iterator[str]:
    yield f"Suites, to run or to copy from {suite.FOLDER}"
    for name in suite.built_in():
        yield _entry(name, suite.load(name, {}).run.description)
    yield "\nData sets"
    for name, entry in BUILTIN.items():
        yield _entry(name, entry.description)
    yield "\nRoutes (* runs by default)"
    for name, route in ROUTES.items():
        versions = ", ".join(f"{package} {selection.version(package)}" for package in route.packages)
        missing = selection.missing_packages(route)
        yield _entry(name + " *" * route.default, f"not installed: {route.install}" if missing else versions)
    for name in custom.installed_names():
        yield _entry(name, "from an installed package")


def _entry(name: str, text: str) -> str:
    return textwrap.fill(text, 100, initial_indent=f"  {name:<22}", subsequent_indent=" " * 24)
