import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import harness

PAGE = Path(__file__).parents[2] / "docs" / "gating-an-upgrade.md"
ROUTES = """
import harness

def route(name, alpha=1, objective=1):
    @harness.route(name)
    def solve(svm):
        fitted = harness.fit((svm.X, svm.y), kernel="rbf", gamma=0.03, C=0.7, route={solver!r})
        return harness.Solution(alpha=alpha * fitted.alpha, objective=objective * fitted.certificate.lower)
    return solve

sound = route("mine:sound")
vectors = route("mine:vectors", alpha=1 - {error})
objective = route("mine:objective", objective=1 + {error})
"""


def test_an_error_of_1e_4_is_caught_and_another_solver_is_not(tmp_path, command):
    file, out = tmp_path / "mine.py", tmp_path / "out"
    problem = {"data": "breast-cancer", "scale": "standard", "sample": 80, "test_fraction": 0.3}
    for solver, error in (("cvxopt:structured", 0), ("sklearn:libsvm", 1e-4)):
        file.write_text(ROUTES.format(solver=solver, error=error))
        harness.run(**problem, kernel="rbf", gamma=0.03, C=0.7, route=str(file), repeats=1, out=out)
    (old,) = (out / "superseded").iterdir()
    assert harness.compare(old, out).table.set_index("route")["category"].to_dict() == {
        "mine:sound": "unchanged",
        "mine:vectors": "newly failing",
        "mine:objective": "answer changed",
    }
    assert command("compare", old, out).returncode == 1


def test_the_examples_of_the_manual(tmp_path):
    blocks = dict(re.findall(r"```(sh|python)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for words in (["sh", "-ec", blocks["sh"]], [sys.executable, "-c", blocks["python"]]):
        done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    cases = ElementTree.parse(tmp_path / "gate.xml").findall(".//testcase")
    assert len(cases) == len(harness.load(tmp_path / "after")) > 0
    assert "Passed, after against before" in (tmp_path / "gate.md").read_text(encoding="utf-8")
