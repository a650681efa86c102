import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import harness
from harness.store.folder import Folder
from harness.store.record import Measurement
from harness.store.writer import Writer

HOSTILE = r"=1+1 <script>alert(1)</script> a_b&c | $x^$ [x](y) \input{z} 数"


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """A real run on two columns, along C, with hostile names. Tests that write take a `copy`."""
    points = np.random.default_rng(3).normal(size=(40, 3))
    frame = pd.DataFrame(points[:, :2], columns=["<script>", "a_b&c $^$"])
    frame["label"] = np.where(points.sum(axis=1) > 0, "=1+1", "<b>")
    out = tmp_path_factory.mktemp("report") / "study"
    routes = ["cvxopt:structured", "cvxopt:hipo", "cvxpy:hipo"]
    options = {"formulation": "kernel-dual", "C": [0.3, 2, 7], "route": routes, "repeats": 1, "threads": 1}
    harness.run(data=frame, name=HOSTILE, out=out, **options)
    return out


@pytest.fixture
def copy(study, tmp_path):
    return shutil.copytree(study, tmp_path / "copy")


@pytest.fixture
def variant(study, tmp_path):
    """A folder whose rows are the study's, each changed by `edit(row)`, or dropped if that gives None."""

    def write(edit, log="a log", exhibit=(), busy=0.0):
        source, path = Folder(study), tmp_path / "variant"
        with Writer(path) as writer:
            writer.begin(source.environment() | {"other_cores_busy": busy})
            for cell in source.table()["cell"]:
                record = source.record(cell)
                if (changes := edit(record.row)) is not None:
                    record = replace(
                        record, row=record.row | changes, request=record.request | {"data": "a.csv"}
                    )
                    writer.add(Measurement(record, source.solution(cell), log, dict(exhibit)))
        shutil.copytree(study / "datasets", path / "datasets", dirs_exist_ok=True)
        return path

    return write
