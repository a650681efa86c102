"""The API from a plain script, as a newcomer writes one."""

import subprocess
import sys

SCRIPT = """
import harness

print("started")
NAMES = {"one", "two", "three"}

def share():
    return len(NAMES) / 3

@harness.route("script:own")
def own(svm):
    return share() * svm.C

def quadratic(X, Z):
    return (X @ Z.T / 10 + 1) ** 2

table = harness.run(data="gaussians-overlap", sample=20, C=1e-3, kernel=quadratic, route=own, out="out")
print(table["verdict"][0], table["measured_at"][0])
"""


def test_a_script_needs_no_main_guard_and_resumes(tmp_path):
    (tmp_path / "study.py").write_text(SCRIPT)
    first, second = (
        subprocess.check_output([sys.executable, "study.py"], cwd=tmp_path, text=True) for _ in range(2)
    )
    assert first.split()[:-1] == ["started", "certified"]
    assert second == first
