import errno
import subprocess
import sys
from pathlib import Path

import pytest

import harness
from harness.report.files import refresh
from harness.store.folder import Folder


@pytest.fixture
def single(variant):
    return variant(lambda row: {} if (row["layer"], row["C"]) == ("cvxpy", 2) else None)


def loaded_by_refresh(folder):
    script = (
        "import sys; from harness.report.files import Folder, refresh; assert refresh(Folder(sys.argv[1]));"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script, folder], text=True).split()
    return {"jinja2", "matplotlib", "scipy", "cvxpy", "pyomo"}.intersection(modules)


def test_one_cell_needs_no_plotting_and_a_current_report_no_work(single):
    assert loaded_by_refresh(single) == {"jinja2"}
    assert loaded_by_refresh(single) == set()


def test_changed_rows_renew_the_report(single):
    assert "1 certified" in refresh(Folder(single)).read_text("utf-8")
    table = single / "results.csv"
    table.write_bytes(table.read_bytes().replace(b",certified,", b",crashed,"))
    assert "0 certified, 1 failed" in refresh(Folder(single)).read_text("utf-8")


def test_a_full_disk_costs_only_the_report(single, monkeypatch, caplog):
    def fill(path, content):
        path.write_text("the first half")
        raise OSError(errno.ENOSPC, "No space left on device")

    (single / "environment.json").write_text("{}")
    before = set(single.rglob("*"))
    refresh(Folder(single))
    (single / "environment.json").write_text('{"title": "later"}')
    monkeypatch.setattr(Path, "write_bytes", fill)
    assert refresh(Folder(single)) is None
    assert "No space left" in caplog.text
    assert set(single.rglob("*")) == before  # Neither half a report nor the outdated one.


def test_a_run_leaves_a_foreign_page_alone(single, caplog):
    (single / "report.html").write_text("mine")
    assert refresh(Folder(single)) is None
    assert (single / "report.html").read_text() == "mine"
    assert "was not written by svm-harness" in caplog.text


@pytest.mark.parametrize("name", ["report.html", "report.md", "report.tex", "results.csv"])
def test_a_foreign_file_stops_all_writing(single, tmp_path, name):
    (out := tmp_path / "out").mkdir()
    (out / name).write_text("mine")
    with pytest.raises(harness.InputError, match=name):
        harness.write_report(single, out=out)
    assert {path.name: path.read_text() for path in out.iterdir()} == {name: "mine"}


def test_publishing_again_removes_only_our_outdated_figures(variant, tmp_path):
    folder, out = variant(lambda row: {} if row["C"] == 2 else None), tmp_path / "out"
    harness.write_report(folder, out=out, formats="markdown")
    (out / "figures/layer-cost.png").rename(out / "figures/outdated.png")
    (out / "figures/mine.png").write_text("mine")
    harness.write_report(folder, out=out, formats="markdown")
    assert {path.stem for path in out.glob("figures/*")} == {"layer-cost", "time-gap", "mine"}
    (out / "figures/mine.png").replace(out / "figures/time-gap.png")
    with pytest.raises(harness.InputError, match="time-gap"):
        harness.write_report(folder, out=out, formats="markdown")


def test_bad_requests_are_input_errors(single, copy, tmp_path):
    for options, cause in (
        ({"formats": ["pdf"]}, "--format takes"),
        ({"out": copy}, "another run's results folder"),
        ({"out": copy / "results.csv"}, "is a file"),
        ({"baseline": tmp_path}, "not a results folder"),
    ):
        with pytest.raises(harness.InputError, match=cause):
            harness.write_report(single, **options)


def test_a_folder_without_rows_has_no_report(variant):
    with pytest.raises(harness.InputError, match="no rows"):
        harness.load_report(variant(lambda _: None))


def test_the_command_writes_every_format(single):
    printed = subprocess.check_output([sys.executable, "-m", "harness", "report", single], text=True)
    assert printed.splitlines() == [str(single / f"report.{end}") for end in ("html", "md", "tex")]
    assert "cvxpy:hipo" in (single / "report.md").read_text("utf-8")
