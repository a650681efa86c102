"""How often the upgrade gate cries wolf, and how often it misses: `python benchmarks/gate.py [--trials N]`.

Every run is fresh and real, and the verdict is the command's. Run it on an otherwise idle machine.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness
from harness.analysis.comparison.changes import SLOWER, UNCHANGED

ERROR, SLOWDOWN, LEAST_SECONDS, MAX_SLOWDOWN = 1e-4, 1.5, 0.05, 1.2
C, GAMMA = 0.5, 0.02
PROBLEM = {
    "data": "mnist-5k",
    "positive": [0, 2, 4, 6, 8],
    "sample": [700, 1000, 1400],
    "kernel": "rbf",
    "gamma": GAMMA,
    "C": C,
}
FAULTS = {"vectors": {"alpha": 1 - ERROR}, "reported objective": {"objective": 1 + ERROR}}


def command(*words: object) -> int:
    done = subprocess.run([sys.executable, "-m", "harness", *map(str, words)], capture_output=True, text=True)
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        sys.exit(done.stderr)
    return done.returncode


def measure(out: Path, repeats: int, alpha: float = 1, objective: float = 1, seconds: float = 1) -> Path:
    """Runs a route whose α, reported objective and time are those of CVXOPT times these factors."""

    @harness.route("gate:subject")
    def subject(svm: harness.Svm) -> harness.Solution:
        start = time.perf_counter()
        fitted = harness.fit((svm.X, svm.y), kernel="rbf", gamma=GAMMA, C=C)
        end = start + seconds * (time.perf_counter() - start)
        while time.perf_counter() < end:
            pass
        return harness.Solution(alpha=alpha * fitted.alpha, objective=objective * fitted.certificate.lower)

    harness.run(**PROBLEM, route=subject, repeats=repeats, out=out)
    return out


def claim(text: str, held: int, of: int) -> bool:
    print(f"{text}: {held} of {of}", flush=True)
    return held == of > 0


def no_false_alarm(scratch: Path, trials: int) -> bool:
    command("run", "quick", "--out", old := scratch / "quick")
    silent = 0
    for trial in range(trials):
        command("run", "quick", "--out", new := scratch / f"quick-{trial}")
        table = harness.compare(old, new).table
        # Silence about timings that were never judged would prove nothing.
        odd = table[(table["category"] != UNCHANGED) | table["untimed"].notna()]
        for row in odd.drop_duplicates(["category", "detail", "untimed"]).itertuples():
            print(f"  {row.cell}: {row.category}, {row.detail or f'not timed, as {row.untimed}'}")
        silent += odd.empty and command("compare", old, new, "--max-slowdown", 1) == 0
    return claim("Fresh quick runs that were judged and raised no alarm", silent, trials)


def wrong_is_caught(scratch: Path, trials: int, fault: str) -> bool:
    old, caught = measure(scratch / fault, 1), 0
    for trial in range(trials):
        new = measure(scratch / f"{fault}-{trial}", 1, **FAULTS[fault])
        caught += bool(harness.compare(old, new).table["fails"].all()) and command("compare", old, new) == 1
    return claim(f"Runs with the {fault} wrong by {ERROR:g} that were caught in every cell", caught, trials)


def slow_is_caught(scratch: Path, trials: int) -> bool:
    caught, timed = 0, []
    for trial in range(trials):
        old = measure(scratch / f"fast-{trial}", 5)
        new = measure(scratch / f"slow-{trial}", 5, seconds=SLOWDOWN)
        table = harness.compare(old, new).table.merge(harness.load(old)[["cell", "seconds_total"]])
        table = table[table["seconds_total"] > LEAST_SECONDS]
        timed += list(table["seconds_total"])
        missed = table[table["category"] != SLOWER]
        for row in missed.itertuples():
            print(f"  missed {row.time_ratio:.2f}× at {row.seconds_total:.3f} s; not timed: {row.untimed}")
        caught += missed.empty and command("compare", old, new, "--max-slowdown", MAX_SLOWDOWN) == 1
    cells = f"{len(timed)} cells of {min(timed, default=0):.3f} to {max(timed, default=0):.3f} s"
    return claim(f"Runs slowed {SLOWDOWN}× that were caught in every cell ({cells})", caught, trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10)
    trials = parser.parse_args().trials
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        held = [
            no_false_alarm(scratch, trials),
            *(wrong_is_caught(scratch, trials, fault) for fault in FAULTS),
            slow_is_caught(scratch, trials),
        ]
    sys.exit(not all(held))


if __name__ == "__main__":
    main()
