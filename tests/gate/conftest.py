import itertools
import subprocess
import sys

import numpy as np
import pytest

from harness.data.dataset import Dataset
from harness.store.record import Measurement, Record
from harness.store.writer import Writer

ROW = {
    "dataset": "points",
    "rows": 4,
    "formulation": "kernel-dual",
    "kernel": "rbf",
    "C": 3.0,
    "route": "cvxpy:clarabel",
    "verdict": "certified",
    "mismatch": False,
    "tolerance": 1e-6,
    "primal_objective": 10 + 2e-8,
    "dual_objective": 10.0,
    "duality_gap": 2e-8,
    "reported_objective": 10.0,
    "peak_mb": 200.0,
    "threads": 2,
    "jobs": 1,
    "host": "one",
    "hardware": "a processor",
    "measured_at": "2026-01-01T00:00:00",
}
ARRAYS = {"decision_values": [-2, -0.5, 1, 3], "test_decision_values": [-1, 2], "diameter": 5}


def measurement(name, seconds=(0.1,) * 5, arrays=(), software=(), data="input", source="points.csv", **row):
    record = Record(
        row=ROW | {"cell": name, "seconds_total": float(np.median(seconds))} | row,
        timings=[{"seconds_total": each} for each in seconds],
        request={"data": source},
        key="",
        limits=[600, None],
        software={"numpy": "2.1.0", "cvxpy": "1.8.0"} | dict(software),
        data=data,
    )
    return Measurement(record, {} if arrays is None else ARRAYS | dict(arrays), "", {})


@pytest.fixture
def folder(tmp_path):
    """Writes a results folder. Each cell is given by how it differs from a sound one."""
    numbers = itertools.count(1)

    def write(*cells, name=None, busy=0.0, shift=0.0):
        path = tmp_path / (name or f"run{next(numbers)}")
        dataset = Dataset(np.eye(4) + shift, np.array([-1.0, -1, 1, 1]), None, None, classes=("-1", "1"))
        with Writer(path) as writer:
            writer.begin({"other_cores_busy": busy})
            for number, changes in enumerate(cells):
                measured = measurement(**{"name": f"cell{number}"} | changes)
                writer.add_dataset(measured.record.data, dataset, keep_arrays=False)
                writer.add(measured)
        return path

    return write


@pytest.fixture
def change(folder):
    """The comparison's row for one cell."""
    from harness.analysis.comparison.changes import compare
    from harness.store.folder import Folder

    def judge(old, new, ignore_host=False, **about_new):
        (row,) = compare(
            Folder(folder(old)), Folder(folder(new, **about_new)), ignore_host
        ).table.itertuples()
        return row

    return judge


@pytest.fixture
def command(tmp_path):
    def run(*words):
        words = [sys.executable, "-m", "harness", *map(str, words)]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)

    return run
