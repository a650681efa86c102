"""The code blocks of the two pages, run as a reader would run them."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import harness

ROOT = Path(__file__).parents[2]


def blocks(page, *languages):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```(?:{'|'.join(languages)})\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Writes a page's files into the working folder. Each block names its file on its first line."""
    monkeypatch.chdir(tmp_path)

    def write(page):
        for block in blocks(page, "python", "toml"):
            Path(re.match(r"# (\S+)\n", block)[1]).write_text(block, encoding="utf-8")

    return write


def run_pytest(*words):
    command = [sys.executable, "-X", "utf8", "-m", "pytest", "-q", "--tb=short", *words]
    return subprocess.run(command, capture_output=True, encoding="utf-8").stdout


def test_checking_your_model(save):
    save("checking-your-model.md")
    Path("test_mistaken.py").write_text(Path("test_mine.py").read_text().replace(" / 2", ""))
    out = run_pytest("test_mine.py", "test_statement.py", "test_mistaken.py::test_on_my_data")
    assert "1 failed, 10 passed" in out
    assert "FAILED test_mistaken.py" in out
    (shown,) = blocks("checking-your-model.md", "text")
    for line in shown.splitlines():
        # The last digits differ between versions of the solver.
        assert re.search(re.sub(r"(\\\.\d\d)\d+", r"\1\\d*", re.escape(line.strip())), out), out


def test_a_route_from_a_file_and_from_a_suite(save, cli):
    save("adding-a-route.md")
    for block in blocks("adding-a-route.md", "sh"):
        program, *words = shlex.split(block.replace("\\\n", ""))
        assert program == "svm-harness"
        done = cli(*words)
        assert done.returncode == 0, done.stdout + done.stderr
    assert list(harness.load("from-file")["verdict"]) == ["certified"] * 2
    assert harness.load("from-suite").set_index("route")["verdict"].to_dict() == {
        "tutorial:cvxpy": "certified",
        "cvxpy:osqp": "certified",
        "cvxpy:osqp@rough": "inaccurate",
    }


def test_the_conformance_test(save):
    save("adding-a-route.md")
    assert re.search(r"^8 passed", run_pytest("test_conformance.py"), re.MULTILINE)


def test_the_entry_point(save, tmp_path):
    save("adding-a-route.md")
    ((group, points),) = tomllib.loads(Path("pyproject.toml").read_text())["project"]["entry-points"].items()
    ((name, target),) = points.items()
    # What installing the package would leave on the path.
    (installed := tmp_path / "mine-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\n{name} = {target}\n")
    script = f"from harness.testing import assert_conforms; assert_conforms({name!r})"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", ["checking-your-model.md", "adding-a-route.md"])
def test_the_paths_that_a_page_names_exist(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    paths = [ROOT / "docs" / link for link in re.findall(r"\]\(([^#)]+)", text)]
    paths += [ROOT / path for path in re.findall(r"`([a-z_/]+/[a-z_]+\.(?:py|txt))`", text)]
    assert paths
    assert [path for path in paths if not path.exists()] == []
