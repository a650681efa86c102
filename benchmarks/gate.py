"""How often the upgrade gate cries wolf, and how often it misses. Every run is fresh and real."""

import time
from pathlib import Path

import harness
from benchmarks.timing import command
from harness.analysis.comparison.changes import SLOWER, UNCHANGED

ERROR, SLOWDOWN, LEAST_SECONDS, MAX_SLOWDOWN = 1e-4, 1.5, 0.05, 1.2
C, GAMMA, TRIALS = 0.5, 0.02, 10
PROBLEM = {
    "data": "mnist-5k",
    "positive": [0, 2, 4, 6, 8],
    "sample": [700, 1000, 1400],
    "kernel": "rbf",
    "gamma": GAMMA,
    "C": C,
}
FAULTS = {"vectors": {"alpha": 1 - ERROR}, "reported objective": {"objective": 1 + ERROR}}


def run_subject(out: Path, repeats: int, alpha: float = 1, objective: float = 1, seconds: float = 1) -> Path:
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


def claim(text: str, held: int) -> None:
    print(f"{text}: {held} of {TRIALS}", flush=True)


def no_false_alarm(scratch: Path) -> None:
    command("run", "quick", "--out", old := scratch / "quick")
    silent = 0
    for trial in range(TRIALS):
        command("run", "quick", "--out", new := scratch / f"quick-{trial}")
        table = harness.compare(old, new).table
        # Silence about timings that were never judged would prove nothing.
        odd = table[(table["category"] != UNCHANGED) | table["untimed"].notna()]
        for row in odd.drop_duplicates(["category", "detail", "untimed"]).itertuples():
            print(f"  {row.cell}: {row.category}, {row.detail or f'not timed, as {row.untimed}'}")
        silent += odd.empty and command("compare", old, new, "--max-slowdown", 1) == 0
    claim("Fresh quick runs that were judged and raised no alarm", silent)


def wrong_is_caught(scratch: Path, fault: str) -> None:
    old, caught = run_subject(scratch / fault, 1), 0
    for trial in range(TRIALS):
        new = run_subject(scratch / f"{fault}-{trial}", 1, **FAULTS[fault])
        caught += bool(harness.compare(old, new).table["fails"].all()) and command("compare", old, new) == 1
    claim(f"Runs with the {fault} wrong by {ERROR:g} that were caught in every cell", caught)


def slow_is_caught(scratch: Path) -> None:
    caught, timed = 0, []
    for trial in range(TRIALS):
        old = run_subject(scratch / f"fast-{trial}", 5)
        new = run_subject(scratch / f"slow-{trial}", 5, seconds=SLOWDOWN)
        table = harness.compare(old, new).table.merge(harness.load(old)[["cell", "seconds_total"]])
        table = table[table["seconds_total"] > LEAST_SECONDS]
        timed += list(table["seconds_total"])
        missed = table[table["category"] != SLOWER]
        for row in missed.itertuples():
            print(f"  missed {row.time_ratio:.2f}× at {row.seconds_total:.3f} s; not timed: {row.untimed}")
        caught += missed.empty and command("compare", old, new, "--max-slowdown", MAX_SLOWDOWN) == 1
    cells = f"{len(timed)} cells of {min(timed, default=0):.3f} to {max(timed, default=0):.3f} s"
    claim(f"Runs slowed {SLOWDOWN}× that were caught in every cell ({cells})", caught)


def measure(scratch: Path) -> None:
    no_false_alarm(scratch)
    for fault in FAULTS:
        wrong_is_caught(scratch, fault)
    slow_is_caught(scratch)
