"""`verify` on a sound folder, and on each way of spoiling it."""

import json
import shutil

import numpy as np
import pytest

import harness


@pytest.fixture(scope="module")
def sound(frame, tmp_path_factory):
    home = tmp_path_factory.mktemp("verify")
    frame.to_csv(home / "rows.csv", index=False)
    options = {"formulation": ["kernel-dual", "hard-margin-dual"], "route": "cvxopt:structured", "repeats": 1}
    table = harness.run(data=home / "rows.csv", test_fraction=0.25, C=3, **options, out=home / "out")
    assert list(table["verdict"]) == ["certified", "not_separable"]
    return home, table


@pytest.fixture
def out(sound, tmp_path):
    return shutil.copytree(sound[0] / "out", tmp_path / "out")


def findings(folder):
    return list(harness.verify(folder)["finding"].dropna())


def test_a_sound_folder_passes_even_with_a_column_of_notes(out, cli):
    harness.load(out).assign(notes="mine").to_csv(out / "results.csv", index=False, float_format="%.15g")
    done = cli("verify", out)
    assert (done.returncode, done.stdout) == (0, "Rows checked: 2. With a finding: 0.\n")


def test_an_edited_objective(out, cli):
    table = harness.load(out)
    table.loc[0, "primal_objective"] *= 1 + 1e-9
    table.to_csv(out / "results.csv", index=False)
    done = cli("verify", out)
    assert done.returncode == 1
    assert done.stdout.startswith(f"{table['cell'][0]}: primal_objective is")


@pytest.mark.parametrize(
    "column", ["primal_objective", "dual_objective", "relative_gap", "intercept", "test_accuracy"]
)
def test_an_edit_of_the_record_too(out, column):
    (path,) = out.glob("cells/*kernel-dual*")
    record, table = json.loads(path.read_text()), harness.load(out)
    record["row"][column] = table.loc[0, column] = record["row"][column] - 1e-4
    path.write_text(json.dumps(record))
    table.to_csv(out / "results.csv", index=False)
    (finding,) = findings(out)
    assert finding.startswith(column)
    assert "but the solution gives" in finding


def test_edited_vectors(out):
    for path in out.glob("solutions/*"):
        with np.load(path) as stored:
            arrays = dict(stored)
        np.savez(path, **{name: np.roll(vector, 1) for name, vector in arrays.items()})
    assert findings(out) == [
        "the row says certified, but the solution is inaccurate",
        "the stored witness does not prove that the classes overlap",
    ]


def test_lost_and_damaged_parts(out):
    harness.load(out)[:1].to_csv(out / "results.csv", index=False)
    next(out.glob("solutions/*kernel-dual*")).write_bytes(b"PK\x03\x04")
    damaged, missing = findings(out)
    assert "is damaged" in damaged
    assert missing == "the row is missing from results.csv"


def test_changed_data(sound, frame, out):
    data = sound[0] / "rows.csv"
    original = data.read_bytes()
    try:
        frame.assign(a=frame["a"] + 1e-9).to_csv(data, index=False)
        assert findings(out) == [f"the data has changed since it was solved: {data}"] * 2
        with pytest.raises(harness.InputError, match="the data has changed"):
            harness.load_model(out, "kernel-dual")
    finally:
        data.write_bytes(original)
