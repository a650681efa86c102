"""Users' routes and solver options: from a file, a suite, an entry point and Python."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.routes import selection
from harness.routes.function_adapter import as_solution
from harness.store.command import repeat_command
from harness.store.folder import Folder

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_suite_compares_two_tunings_and_a_route_beside_it(tmp_path):
    suite = shutil.copytree(EXAMPLES, tmp_path / "examples") / "two_tunings.toml"
    table = harness.run(suite).set_index("route")
    assert table["verdict"].to_dict() == {
        "cvxpy:osqp": "certified",
        "cvxpy:osqp@loose": "inaccurate",
        "tutorial:cvxpy": "certified",
    }
    assert json.loads(table["options"]["cvxpy:osqp@loose"])["eps_abs"] == 1e-2


def test_an_edited_route_is_measured_again(toys):
    assert toys.run("wrong")["verdict"][0] == "inaccurate"
    toys.file.write_text(toys.file.read_text(encoding="utf-8").replace("0.5", "1.0"), encoding="utf-8")
    assert toys.run("wrong")["verdict"][0] == "certified"


def test_an_entry_point(toys, cli, monkeypatch):
    about = toys.folder / "toys-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: toys\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[svm_harness.routes]\ntoy:sound = toy_routes:sound\n")
    monkeypatch.syspath_prepend(toys.folder)
    assert "toy:sound" in cli("list").stdout
    (row,) = toys.run(route="toy").itertuples()
    assert (row.route, row.verdict) == ("toy:sound", "certified")
    assert "--route=toy:sound" in repeat_command(Folder(toys.out).record(row.cell))
    (before,) = selection.select("toy:sound")
    toys.file.write_bytes(toys.file.read_bytes() + b"# edited\n")
    assert selection.select("toy:sound")[0].source != before.source


def test_a_route_from_python_has_no_repeat_command(toys):
    (row,) = toys.run(route=harness.route("toy:inline")(lambda svm: svm.C)).itertuples()
    assert row.verdict == "certified"
    assert repeat_command(Folder(toys.out).record(row.cell)) == ""


def test_a_function_is_keyed_by_its_code_and_values_but_not_by_its_notebook_cell():
    def key(code="svm.C * share", share=1, cell="first"):
        function = eval(compile(f"lambda svm: {code}", cell, "eval"), {"share": share})
        return selection.select(harness.route("toy:inline")(function))[0].source

    assert key() == key(cell="second")
    assert len({key(), key(share=2), key(code="svm.C / share"), key(code="svm.y * share")}) == 4


def test_the_layer_that_a_route_imports_is_loaded_before_forking():
    assert selection.select(EXAMPLES / "tutorial_model.py")[0].imports == ("cvxpy",)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def solve(:", "failed to load: SyntaxError"),
        ("raise SystemExit(3)", "failed to load: SystemExit"),
        ("def solve(svm): pass", "defines no route"),
        ("@harness.route\ndef solve(svm): pass", 'a route is named "layer:solver"'),
        ("@harness.route('cvxpy:osqp')\ndef solve(svm): pass", "is a built-in route"),
        ("@harness.route('a:b', packages='not-installed')\ndef solve(svm): pass", "needs not-installed"),
        ("@harness.route('a:b', kernels='sigmoid')\ndef solve(svm): pass", "'sigmoid' is not one of"),
        ("from threading import Lock\nL = Lock()\nr = harness.route('a:b')(lambda _: L)", "cannot be sent"),
    ],
)
def test_a_bad_route_file(tmp_path, code, cause):
    (tmp_path / "mine.py").write_text(f"import harness\n{code}\n")
    with pytest.raises(harness.InputError, match=cause):
        selection.select(tmp_path / "mine.py")


def test_what_a_route_may_return():
    assert as_solution([[1], [2]]).alpha.tolist() == [1, 2]
    primal, both = as_solution(([3], np.array([4]))), as_solution(([1], [3], 4))
    assert (primal.alpha, primal.w.tolist(), primal.b) == (None, [3], 4)
    assert (both.alpha.tolist(), both.w.tolist(), both.b) == ([1], [3], 4)
    assert not as_solution(None).claimed_optimal
    with pytest.raises(TypeError, match="return alpha"):
        as_solution(([1],))
