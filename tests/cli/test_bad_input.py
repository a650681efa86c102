"""Bad input exits with 2 and its cause, and leaves no folder."""

import shlex

import pytest

FILES = {
    "good.csv": "a,label\n0,no\n1,no\n2,yes\n",
    "empty.csv": "",
    "one.csv": "a,label\n0,no\n1,no\n",
    "inf.csv": "a,label\ninf,no\n1,yes\n",
    "key.toml": 'data = "good.csv"\nkernal = "rbf"\n',
    "inner.toml": '[[problems]]\ndata = "good.csv"\njobs = 2\n',
    "table.toml": '[problems]\ndata = "good.csv"\n',
    "broken.toml": "data = good.csv\n",
    "number.toml": "data = 5\n",
    "truth.toml": 'data = "good.csv"\nC = true\n',
    "home.toml": 'data = "~$book.xlsx"\n',
    "nan.toml": 'data = "good.csv"\nroute = {name = "t", route = "cvxopt:qp", options = {abstol = nan}}\n',
    "ignored.toml": 'data = "good.csv"\nroute = {name = "t", route = "cvxopt:qp", options = {abs_tol = 1}}\n',
}
ON_FILES = {
    "--data empty.csv": "empty",
    "--data one.csv": "only one class",
    "--data inf.csv": "infinit",
    "--data absent.csv": "no file",
    "--data good.csv --data inf.csv": "inf.csv",
    "key.toml": "key.toml: unknown key 'kernal'. Did you mean kernel?",
    "inner.toml": "jobs holds for the whole run",
    "table.toml": "[[problems]]",
    "broken.toml": "is not valid TOML",
    "number.toml": "must be a built-in name",
    "truth.toml": "C should be a number",
    "home.toml": "no file",
    "nan.toml": "options should be numbers",
    "ignored.toml": "abs_tol",
    "good.csv": "use --data",
    "quik": "no suite quik",
}
ON_GOOD_DATA = {
    "--C 0": "C should be greater than 0",
    "--C -1": "C should be greater than 0",
    "--C nan": "C should be a finite number",
    "--C 1,2": "C should be a valid number",
    "--C 1 --lambda 1": "give C or lambda",
    "--lambda 1e-320": "lambda should lie between",
    "--tolerance nan": "tolerance should be a finite number",
    "--time-limit inf": "time-limit should be a finite number",
    "--memory-limit 1e308": "memory-limit should be less than",
    "--kernel rbf --gamma nan": "gamma should be a number greater than 0",
    "--gamma 2": "no effect on the default linear kernel",
    "--kernel poly --coef0 -5": "smallest eigenvalue",
    "--kernel poly --gamma 1e200": "overflow",
    "--kernel rbf --formulation hinge-primal": "nothing to run",
    "--class-weight maybe=2": "class-weight names 'maybe'",
    "--class-weight yes=0": "class-weight should be greater than 0",
    "--route cvxpy:gurobi": "no route 'cvxpy:gurobi'",
    "--route absent.py": "no route file",
    "--route '{oops'": "is not valid JSON",
    "--jobs 0": "jobs should be greater than or equal to 1",
    "--jobs 2 --scheduler tcp://127.0.0.1:0": "jobs has no effect with a scheduler",
    "--test absent.csv": "no file",
    "--seed 99999999999999999999": "seed should be less than",
    "--out good.csv": "is a file",
    "--no-such-flag": "No such option",
}
CAUSES = ON_FILES | {f"--data good.csv {flags}": cause for flags, cause in ON_GOOD_DATA.items()}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize("words", CAUSES)
def test_run(cli, tmp_path, words):
    done = cli("run", *shlex.split(words))
    assert done.returncode == 2
    assert CAUSES[words] in done.stderr
    assert {path.name for path in tmp_path.iterdir()} == set(FILES)


@pytest.mark.parametrize(
    "words", ["verify .", "show absent cell", "export good.csv cell", "verify ~nobody-here"]
)
def test_no_results_folder(cli, words):
    done = cli(*words.split())
    assert done.returncode == 2
    assert "is not a results folder" in done.stderr
