"""Routes that need no solver, most of which misbehave. With equal classes and a tiny C, α = C is optimal."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

import harness

HERE = Path(__file__).parent
WARM_UP_ROWS = 12
EAT = "import time; kept = [b'x' * 2**24 for _ in range(64)]; time.sleep(600)"


def note(name, pid):
    (HERE / f"{name}.{pid}").touch()


def toy(name, before=lambda svm: None, share=1.0):
    @harness.route(f"toy:{name}")
    def solve(svm, share=share):
        if len(svm.y) != WARM_UP_ROWS:
            before(svm)
        return share * svm.C

    return solve


def start(code):
    helper = subprocess.Popen([sys.executable, "-c", code])
    note("helper", helper.pid)
    return helper


def hold(svm):
    if (HERE / "hold").exists():
        start("import time; time.sleep(600)")
        note("held", os.getpid())
    while (HERE / "hold").exists():
        time.sleep(0.02)


def hang(svm):
    ctypes.PyDLL(None).sleep(600)  # In C and holding the interpreter's lock, as a solver does.


def abort(svm):
    print("matrix is singular")
    os.abort()


sound = toy("sound")
other = toy("other")
wrong = toy("wrong", share=0.5)
held = toy("held", hold)
hangs = toy("hangs", hang)
aborts = toy("aborts", abort)
exits = toy("exits", lambda svm: os._exit(0))
raises = toy("raises", lambda svm: 1 / 0)
eats = toy("eats", lambda svm: exec(EAT))
feeds = toy("feeds", lambda svm: start(EAT).wait())
orphans = toy("orphans", lambda svm: (os.kill(os.getppid(), 9), hang(svm)))
