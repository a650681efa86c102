"""A run into a folder that already holds something."""

import shutil

import pytest

import harness


@pytest.fixture(scope="module")
def used(new_toys):
    """Two different runs, into a folder with a file of the user's."""
    toys = new_toys()
    toys.out.mkdir()
    (toys.out / "notes.txt").write_text("mine")
    first = toys.run("sound")
    (toys.out / "logs" / "mine.log").write_text("mine")
    return toys, first, toys.run("other")


def test_another_run_adds_its_rows_and_keeps_every_file(used):
    toys, first, second = used
    assert list(second["solver"]) == ["other"]
    assert list(harness.load(toys.out)["measured_at"]) == [first["measured_at"][0], second["measured_at"][0]]
    assert (toys.out / "notes.txt").read_text() == (toys.out / "logs" / "mine.log").read_text() == "mine"


def test_a_replaced_row_is_announced_and_kept(used, cli, tmp_path):
    toys, first, _ = used
    out = shutil.copytree(toys.out, tmp_path / "out")
    assert "Out-of-date rows (1)" in cli(*toys.words(tolerance=1e-3, out=out)).stdout
    (kept,) = (out / "superseded").iterdir()
    assert harness.load(kept).equals(first)
    assert harness.load(out).set_index("solver")["tolerance"].to_dict() == {"other": 1e-6, "sound": 1e-3}


def test_what_a_kill_tore_is_mended(used, tmp_path):
    toys, first, _ = used
    out = shutil.copytree(toys.out, tmp_path / "out")
    (out / "results.csv").write_bytes((out / "results.csv").read_bytes()[:-200])
    (partial := out / "cells" / ".cell.json.1.partial").write_text("{")
    assert toys.run(out=out).equals(first)
    assert harness.load(out).equals(harness.load(toys.out))
    assert not partial.exists()


@pytest.mark.parametrize("name", ["results.csv", "report.html", "format.json", "logs"])
def test_a_foreign_file_under_one_of_our_names_is_never_overwritten(toys, name):
    toys.out.mkdir()
    (toys.out / name).write_text("mine")
    with pytest.raises(harness.InputError, match=f"holds a {name} that svm-harness did not write"):
        toys.run()
    assert [path.read_text() for path in toys.out.iterdir()] == ["mine"]
