"""Imports run one way, so that each package can be read knowing only those before it."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ORDER = [
    "formulations",
    *(f"harness.{name}" for name in ["errors", "data", "svm", "routes", "store", "runner", "analysis"]),
    *(f"harness.{name}" for name in ["report", "api", "testing", "cli"]),
]


def imported(package):
    """Our own packages that this one imports anywhere, inside functions too."""
    home = ROOT.joinpath(*package.split("."))
    for path in home.rglob("*.py") if home.is_dir() else [home.with_suffix(".py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    parts = ".".join(filter(None, (getattr(node, "module", ""), alias.name))).split(".")
                    if parts[0] in ("formulations", "harness"):
                        yield ".".join(parts[: 2 if parts[0] == "harness" else 1]), path


@pytest.mark.parametrize("package", ORDER)
def test_a_package_imports_only_those_before_it(package):
    allowed = set(ORDER[: ORDER.index(package) + 1])
    if "harness.api" in allowed:
        allowed.add("harness")  # Its names are those of the API.
    assert {(name, path.name) for name, path in imported(package) if name not in allowed} == set()


def test_every_package_has_its_place():
    packages = {f"harness.{path.parent.name}" for path in ROOT.glob("harness/*/__init__.py")}
    assert packages <= set(ORDER)


def test_help_loads_no_numerical_library():
    script = "import sys, harness.cli; print({'numpy', 'pandas', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
