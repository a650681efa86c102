"""`run`, `list` and `show`."""

import os
import shlex
import subprocess
import sysconfig
from pathlib import Path

import pytest
from sklearn.svm import SVC

import harness
from harness.data.builtin import BUILTIN
from harness.routes import selection
from harness.routes.table import ROUTES
from harness.runner import suite

ROWS = [(0, 0, "no"), (1, 2, "no"), (2, 1, "no"), (3, 3, "no"), (2, 2, "yes"), (4, 3, "yes")]


def test_exit_codes(toys, cli):
    assert cli(*toys.words("sound", "wrong")).returncode == 0
    assert cli(*toys.words("sound", "wrong"), "--strict").returncode == 1
    assert cli(*toys.words("sound"), "--strict").returncode == 0
    assert cli(*toys.words("wrong")).returncode == 1


def test_every_problem_needs_a_settled_row(toys, cli):
    assert cli(*toys.words(C=[0.001, 1000])).returncode == 1
    assert list(harness.load(toys.out)["verdict"]) == ["certified", "inaccurate"]


def test_not_separable_is_a_success_that_points_to_the_soft_margin(toys, cli):
    done = cli(*toys.words(route="cvxopt:structured", formulation="hard-margin-dual", C=None), "--strict")
    assert done.returncode == 0
    assert "soft margin" in " ".join(done.stdout.split())


@pytest.fixture(scope="module")
def weighted(cli, tmp_path_factory):
    home = tmp_path_factory.mktemp("it's a folder")
    lines = (f"{a},{b},{a * 7 % 5},{label}\n" for a, b, label in ROWS)
    (home / "my data.csv").write_text("a,b,-noise,state\n" + "".join(lines))
    flags = "--label state --positive no --ignore=-noise --class-weight yes=5 --kernel poly --degree 2"
    flags += " --gamma 0.3 --coef0 1.5 --lambda 0.1 --repeats 2 --time-limit 50"
    route = '{"name": "long", "route": "cvxopt:structured", "options": {"maxiters": 77}}'
    done = cli("run", "--data", home / "my data.csv", *flags.split(), "--route", route, "--out", home / "out")
    assert done.returncode == 0, done.stderr
    return home / "out"


def test_class_weights_scale_the_cost_of_a_class(weighted):
    X, y = [row[:2] for row in ROWS], [row[2] for row in ROWS]
    kernel = {"kernel": "poly", "degree": 2, "gamma": 0.3, "coef0": 1.5}
    reference = SVC(C=1 / 0.6, **kernel, class_weight={"yes": 5}, tol=1e-9).fit(X, y)
    values = harness.load_model(weighted, "long").decision_function(X)
    assert -values == pytest.approx(reference.decision_function(X), abs=1e-3)


def test_show_gives_a_command_that_repeats_the_cell(weighted, cli, tmp_path, monkeypatch):
    page = cli("show", weighted, "cvxopt:structured").stdout
    assert ["maxiters", "77"] in [line.split() for line in page.splitlines()]
    assert "seconds_solve" in page
    assert "pcost" in page  # The solver's log.
    monkeypatch.chdir(tmp_path)
    program, *words = shlex.split(page.splitlines()[-1])
    assert (program, cli(*words).returncode) == ("svm-harness", 0)
    same = ["cell", "options", "primal_objective", "repeats", "threads", "time_limit"]
    assert harness.load("results/runs/my-data-csv")[same].equals(harness.load(weighted)[same])


def test_show_lists_the_names_when_none_matches(weighted, cli):
    done = cli("show", weighted, "pyomo")
    assert done.returncode == 2
    assert harness.load(weighted)["cell"][0] in done.stderr


def test_list_names_everything_and_how_to_get_what_is_missing(cli, monkeypatch):
    monkeypatch.setattr(selection, "version", lambda name: None if "intelex" in name else "1.2.3")
    entries = {words[0]: line for line in cli("list").stdout.splitlines() if (words := line.split())}
    assert entries.keys() >= {*suite.built_in(), *BUILTIN, *ROUTES}
    assert "cvxpy 1.2.3, clarabel 1.2.3" in entries["cvxpy:clarabel"]
    assert "pip install scikit-learn-intelex" in entries["sklearn:onedal"]


def test_in_a_folder_with_its_own_harness_py_and_an_ascii_locale(toys):
    for name in ("harness.py", "formulations.py", "json.py"):
        (toys.folder / name).write_text("raise SystemExit('the wrong module')")
    command = [Path(sysconfig.get_path("scripts"), "svm-harness"), *toys.words("sound", "wrong")]
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(command, cwd=toys.folder, env=ascii_only, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert list(harness.load(toys.out)["verdict"]) == ["certified", "inaccurate"]
