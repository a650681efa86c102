"""From a suite file and flags to cells."""

import pytest

import harness
from harness.runner import grid, suite

SUITE = """# Two groups, café.
route = "cvxopt:structured"
time-limit = 5
C = [0.5, 2]

[[problems]]
data = "gaussians-overlap"
kernel = ["linear", "rbf"]
gamma = [0.3, "auto"]

[[problems]]
data = "points.csv"
formulation = "kernel-dual"
lambda = 0.1
"""


@pytest.fixture
def cells(tmp_path):
    (tmp_path / "points.csv").write_text("0,0\n1,1\n")
    (tmp_path / "others.csv").write_text("0,1\n1,0\n")

    def expand(text, encoding="utf-8", **flags):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return grid.expand(suite.load(tmp_path / "mine.toml", flags))

    return expand


def test_lists_span_a_grid_of_what_applies(cells, tmp_path):
    found = cells(SUITE)
    assert [(c.formulation, *c.parameters.options.values()) for c in found] == [
        *(("hinge-primal", "linear", C) for C in (0.5, 2)),
        *(("kernel-dual", "linear", C) for C in (0.5, 2)),
        *(("kernel-dual", "rbf", gamma, C) for gamma in (0.3, "auto") for C in (0.5, 2)),
        ("kernel-dual", "linear", 0.1),
    ]
    assert found[-1].source.spec.data == str(tmp_path / "points.csv")


def test_flags_win_over_the_file(cells):
    found = cells(SUITE, C=7, time_limit=9)
    assert {(c.parameters.C, c.parameters.lambda_, c.time_limit) for c in found} == {(7, None, 9)}


@pytest.mark.parametrize(
    ("ending", "encoding"),
    [("\r\n", "utf-8"), ("\r", "utf-8"), ("\n", "utf-8-sig"), (" \t\n\n", "utf-8")],
    ids=repr,
)
def test_a_suite_that_was_saved_again(cells, ending, encoding):
    assert [c.name for c in cells(SUITE.replace("\n", ending), encoding)] == [c.name for c in cells(SUITE)]


def test_a_suite_in_another_encoding_is_refused(cells):
    for encoding in ("utf-16", "cp1252"):
        with pytest.raises(harness.InputError, match="save it as UTF-8"):
            cells(SUITE, encoding)


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        (
            'route = "cvxpy"',
            'route = "pyomo"\ndata = "others.csv"',
            "two different data sets are called same",
        ),
        ("tolerance = 1e-4", "tolerance = 1e-8", "differ only in tolerance"),
        (
            'route = {name = "t", route = "cvxopt:qp", options = {maxiters = 5}}',
            'route = {name = "t", route = "cvxopt:qp", options = {maxiters = 6}}',
            "two different routes are called cvxopt:qp@t",
        ),
    ],
)
def test_one_name_for_two_things_is_refused(cells, first, second, cause):
    with pytest.raises(harness.InputError, match=cause):
        cells(f'data = "points.csv"\nname = "same"\n[[problems]]\n{first}\n[[problems]]\n{second}\n')


def test_a_million_cells_are_refused_before_any_is_made():
    with pytest.raises(harness.InputError, match="1,000,000 cells and the limit is 100,000"):
        harness.run(data="no-such.csv", seed=range(1000), C=range(1, 501), route="cvxopt:qp")


@pytest.mark.parametrize("name", ["quick", "gaussians", "hard", "mnist"])
def test_a_built_in_suite_has_every_layer(name):
    assert {cell.route.layer for cell in grid.expand(suite.load(name, {}))} >= {"pyomo", "cvxpy", "cvxopt"}
