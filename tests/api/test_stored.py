"""`harness.run` on data and kernels from Python, and `load_model` and `export` on what it saved."""

import highspy
import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel

import harness

QUICK = {"route": "cvxopt:structured", "repeats": 1}
PROBLEM = {"scale": "standard", "test_fraction": 0.25, "C": 3, "class_weight": "balanced"}


@pytest.fixture(scope="module")
def saved(frame, tmp_path_factory):
    out = tmp_path_factory.mktemp("saved")
    grid = {"formulation": ["hinge-primal", "kernel-dual", "hard-margin-dual"], "kernel": ["linear", "rbf"]}
    table = harness.run(data=frame, **PROBLEM, **grid, **QUICK, gamma=0.7, out=out)
    return out, table.set_index(["formulation", "kernel"])


def highs_reading(path):
    highs = highspy.Highs()
    highs.silent()
    assert highs.readModel(str(path)) != highspy.HighsStatus.kError
    highs.setOptionValue("solver", "hipo")
    highs.run()
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return highs


@pytest.mark.parametrize(
    "problem",
    [
        ("hinge-primal", "linear"),
        ("kernel-dual", "linear"),
        ("kernel-dual", "rbf"),
        ("hard-margin-dual", "rbf"),
    ],
    ids=" ".join,
)
def test_highs_reaches_the_optimum_of_an_exported_cell(saved, cli, problem):
    out, table = saved
    row = table.loc[problem]
    optimum = row["primal_objective"] * (1 if problem[0] == "hinge-primal" else -1)
    path = cli("export", out, row["cell"]).stdout.strip()
    assert highs_reading(path).getObjectiveValue() == pytest.approx(optimum, rel=1e-6)


def test_a_conditioned_export_is_the_same_problem_in_other_units(saved, tmp_path):
    out, table = saved
    cell = table.loc[("kernel-dual", "rbf"), "cell"]
    paths = (harness.export(out, cell, tmp_path / f"{each}.qp", conditioned=each) for each in (False, True))
    plain, conditioned = (
        np.array(highs_reading(path.rename(path.with_suffix(".mps"))).getSolution().col_value)
        for path in paths
    )
    assert conditioned / conditioned.max() == pytest.approx(plain / plain.max(), abs=1e-3)


def test_export_overwrites_no_file_of_the_users(saved, tmp_path):
    (mine := tmp_path / "mine.mps").write_text("mine")
    with pytest.raises(harness.InputError, match="exists"):
        harness.export(saved[0], "hinge-primal", mine)
    assert mine.read_text() == "mine"


@pytest.mark.parametrize("problem", [("hinge-primal", "linear"), ("kernel-dual", "rbf")], ids=" ".join)
def test_a_stored_model_takes_rows_as_they_were_given(saved, frame, problem):
    out, table = saved
    stored = harness.load_model(out, table.loc[problem, "cell"])
    fitted = harness.fit(frame, **PROBLEM, kernel=problem[1], gamma=0.7)
    new = frame[["kind", "b", "a"]].assign(b=frame["b"] + 7)
    assert stored.decision_function(new) == pytest.approx(fitted.decision_function(new), abs=1e-4)
    assert list(stored.predict(new)) == list(fitted.predict(new))


def test_a_cell_without_a_certified_solution_has_no_model(saved):
    with pytest.raises(harness.NotCertified):
        harness.load_model(saved[0], "hard-margin-dual-linear")


def test_sparse_data_is_kept_with_its_scaling(tmp_path):
    X = sparse.random_array((30, 8), density=0.3, random_state=0).tocsr()
    options = {"data": (X, np.arange(30) % 2), "scale": "minmax", "C": 3, "formulation": "hinge-primal"}
    (row,) = harness.run(**options, **QUICK, out=tmp_path).itertuples()
    values = harness.load_model(tmp_path, row.cell).decision_function(2 * X)
    assert values == pytest.approx(harness.fit(**options).decision_function(2 * X), abs=1e-4)


def test_kernel_functions_share_a_folder_and_match_the_built_in_kernel(saved, frame, tmp_path):
    def radial(left, right):
        return rbf_kernel(left, right, gamma=0.7)

    for function in (radial, laplacian_kernel):
        harness.run(data=frame, kernel=function, **PROBLEM, **QUICK, out=tmp_path)
    table = harness.load(tmp_path).set_index("dataset")
    assert list(table.index) == ["dataframe radial", "dataframe laplacian_kernel"]
    own, built_in = table.iloc[0], saved[1].loc[("kernel-dual", "rbf")]
    for column in ("primal_objective", "train_accuracy", "test_correct"):
        assert own[column] == pytest.approx(built_in[column])
    assert harness.verify(tmp_path)["finding"].isna().all()


def test_a_precomputed_kernel_in_every_layer():
    X = np.random.default_rng(0).normal(size=(40, 2))
    K, y = rbf_kernel(X, X[:30], gamma=0.7), X[:, 0] * X[:, 1] > 0
    table = harness.run(data=(K[:30], y[:30]), test=(K[30:], y[30:]), kernel="precomputed", C=3, repeats=1)
    model = harness.fit((X[:30], y[:30]), kernel="rbf", gamma=0.7, C=3)
    assert list(table["verdict"]) == ["certified"] * 4
    assert list(table["primal_objective"]) == pytest.approx([model.certificate.upper] * 4, rel=2e-6)
    assert set(table["test_correct"]) == {np.sum(model.predict(X[30:]) == y[30:])}


def test_data_in_the_place_of_the_suite(frame):
    with pytest.raises(harness.InputError, match="pass data as data="):
        harness.run(frame)
