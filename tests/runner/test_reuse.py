"""Which stored rows stand, and which are measured again."""

import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import harness
from harness.routes import selection
from harness.runner import environment, grid, reuse, suite
from harness.runner.bench import GB, Bench
from harness.store.folder import Folder

POINTS = "a,b,label\n0,1,no\n1,0,no\n2,3,yes\n3,2,yes\n"


@pytest.fixture(scope="module")
def measured(new_toys):
    toys = new_toys()
    table = toys.run(threads=2)
    return toys, Folder(toys.out).record(table["cell"][0])


@pytest.fixture
def stands(measured):
    toys, record = measured

    def ask(row=(), then=None, **changes):
        loaded = suite.load(None, toys.options(**{"threads": 2} | changes))
        (cell,) = grid.expand(loaded)
        place = reuse.Place.here(Bench.asked(loaded.run).placed(loaded.run.jobs), {cell.route.packages})
        limits = then or record.limits
        return reuse.stands(replace(record, row=record.row | dict(row), limits=limits), cell, place)

    return ask


@pytest.mark.parametrize(
    "change",
    [
        {"tolerance": 1e-7},
        {"repeats": 2},
        {"threads": 1},
        {"threads": 4, "jobs": 2},
        {"seed": 1},
        {"time_limit": 1e-9},
        {"memory_limit": 0.001},
    ],
    ids=str,
)
def test_a_changed_option_is_measured_again(stands, change):
    assert stands()
    assert not stands(**change)


def test_limits_that_an_answer_kept_within_change_nothing(stands):
    assert stands(time_limit=1000, memory_limit=8)


def test_our_own_code_is_part_of_the_key(stands, monkeypatch):
    monkeypatch.setattr(environment, "code_digest", lambda: "another")
    assert not stands()


def test_a_failure_stands_only_under_the_same_limits(stands):
    assert stands({"verdict": "timeout"})
    assert not stands({"verdict": "timeout"}, time_limit=1000)
    assert not stands({"verdict": "crashed"})


def test_a_cell_that_lacked_memory_is_tried_again_once_there_is_more(stands, monkeypatch):
    for free, expected in ((1.3 * GB, True), (4 * GB, False)):
        monkeypatch.setattr(environment, "free_bytes", lambda free=free: free)
        assert stands({"verdict": "out_of_memory"}, then=[600, None, GB]) == expected


def test_a_finished_run_starts_no_process_and_imports_no_layer(measured):
    toys, record = measured
    script = f"""
import subprocess, sys, harness, harness.api.running
subprocess.Popen = None
print(harness.run(**{toys.options(threads=2, out=str(toys.out))!r})["measured_at"][0])
print([name for name in ("pyomo", "cvxpy", "cvxopt", "sklearn") if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines() == [record.row["measured_at"], "[]"], done.stderr


def test_an_upgraded_library_is_measured_again_and_the_old_row_kept(tmp_path, monkeypatch):
    metadata = tmp_path / "toysolver-0.dist-info" / "METADATA"
    metadata.parent.mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    route = harness.route("toy:packaged", packages="toysolver")(lambda svm: svm.C)
    for version in ("1.0", "2.0"):
        metadata.write_text(f"Name: toysolver\nVersion: {version}\n")
        selection.version.cache_clear()
        data = np.eye(4), [0, 0, 1, 1]
        harness.run(data=data, C=0.01, formulation="kernel-dual", route=route, out=tmp_path / "out")
    (old,) = (tmp_path / "out" / "superseded").iterdir()
    assert list(harness.load(old)["solver_version"]) == ["1.0"]
    assert list(harness.load(tmp_path / "out")["solver_version"]) == ["2.0"]
    assert harness.verify(old)["finding"].isna().all()


def test_moved_files_are_followed_and_an_edited_one_is_measured_again(toys, new_toys):
    (toys.folder / "points.csv").write_text(POINTS)
    first = toys.run(data=toys.folder / "points.csv", sample=None)

    moved = new_toys()
    for name in ("points.csv", "out"):
        shutil.move(toys.folder / name, moved.folder)
    data = moved.folder / "points.csv"
    assert "There is no file" in harness.verify(moved.out)["finding"][0]
    assert moved.run(data=data, sample=None).equals(first)
    assert harness.verify(moved.out)["finding"].isna().all()

    data.write_text(POINTS.replace("3,2", "9,2"))
    (solution,) = moved.out.glob("solutions/*")
    solution.write_bytes(b"damaged")  # Which must not keep the row from being replaced.
    again = moved.run(data=data, sample=None)
    assert again["cell"][0] == first["cell"][0]
    assert again["primal_objective"][0] < first["primal_objective"][0]
    assert len(harness.load(moved.out)) == 1
