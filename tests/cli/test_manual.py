"""The manual's examples run, and its tables are complete."""

import re
import shlex
from pathlib import Path

import pytest

from harness.runner import grid, suite
from harness.runner.options import Problems, Run, flag_name
from harness.store.table import REPEATS, RESULTS

DOCS = Path(__file__).parents[2] / "docs"


def blocks(language):
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / "running.md").read_text("utf-8"), re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("running.md", [flag_name(field) for field in Problems.model_fields | Run.model_fields]),
        ("results.md", [*RESULTS, *REPEATS]),
    ],
)
def test_every_option_and_column_is_explained(page, names):
    text = (DOCS / page).read_text("utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []


def test_the_commands(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks("sh")).splitlines():
        assert cli(*shlex.split(line)[1:]).returncode == 0


def test_the_suites(tmp_path):
    for text in blocks("toml"):
        (tmp_path / "suite.toml").write_text(text)
        assert len({cell.route.name for cell in grid.expand(suite.load(tmp_path / "suite.toml", {}))}) == 2


def test_the_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks("python")), names := {})
    assert list(names["table"]["verdict"]) == ["certified"] * 2
