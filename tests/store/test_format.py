"""`format-1` was written by the first release, from generated data. Every later one must open it whole."""

import json
import math
import shutil
from pathlib import Path

import pandas as pd
import pytest

import harness
from harness.store import table
from harness.store.folder import Folder

KEPT = Path(__file__).with_name("format-1")


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(KEPT, tmp_path / "old")


def test_every_part_opens(old, cli):
    rows, folder = harness.load(old), Folder.open(old)
    assert list(rows["verdict"]) == ["certified", "not_separable", "certified", "timeout"]
    assert len(folder.repeats()) == 5
    assert folder.environment()["title"] == "generated"
    assert harness.verify(old)["finding"].isna().all()
    assert harness.compare(old, old).passed
    for cell in rows["cell"]:
        assert "Outcome" in cli("show", old, cell).stdout
        assert harness.export(old, cell).stat().st_size > 0


def test_its_models_predict(old):
    rows = harness.load(old)
    for row in rows[rows["verdict"] == "certified"].itertuples():
        model = harness.load_model(old, row.cell)
        assert model.certificate.upper == pytest.approx(row.primal_objective)
        new = pd.DataFrame({"a": [1.0], "b": [1.0], "c": [0.0], "kind": ["u"]})
        assert model.predict(new)[0] in ("yes", "no")


def test_a_run_adds_to_it(old, toys):
    before = harness.load(old)
    toys.run(out=old)
    pd.testing.assert_frame_equal(harness.load(old)[:-1], before)


def test_a_later_format_is_refused(old):
    (old / "format.json").write_text(json.dumps({"tool": "svm-harness", "format": 2}))
    with pytest.raises(harness.InputError, match="has format 2, not 1: upgrade svm-harness"):
        harness.load(old)


def test_a_table_gives_back_exactly_what_was_written(tmp_path):
    texts = ["=1+1", "'=1", "-x", "NA", 'a,"b"\nc', "007", "é"]
    numbers = [0.1 + 0.2, 1 / 3e17, 103.74209003582581, math.inf, -0.0, 5e-324, 1e22 / 7]
    rows = [{"message": text, "margin": number} for text, number in zip(texts, numbers, strict=True)]
    (path := tmp_path / "results.csv").write_bytes(table.lines(rows, table.RESULTS, header=True))
    assert table.read(path, table.RESULTS)[["message", "margin"]].to_dict("records") == rows
    assert b",=1" not in path.read_bytes()  # A spreadsheet would run it.
