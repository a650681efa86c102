"""`cvxopt:structured` beside oneDAL and LIBSVM, with interleaved repeats and one certificate for all."""

from pathlib import Path
from typing import Any

from sklearn.svm import SVC

import harness
from benchmarks.problems import Options, a9a, curved, mnist, rbf
from benchmarks.timing import header, row, seconds
from harness.data.loading import load
from harness.data.spec import DataSpec

OURS, ONEDAL, LIBSVM = "cvxopt:structured", "sklearn:onedal", "sklearn:libsvm"
PRIMAL = {"formulation": "hinge-primal"}
CUBIC = {"formulation": "kernel-dual", "kernel": "poly", "gamma": 0.02, "coef0": 1}


def problems() -> dict[str, tuple[Options, list[str]]]:
    both = [ONEDAL, LIBSVM]
    return {
        "RBF, MNIST 60,000": (mnist(60_000) | rbf(0.02), [ONEDAL]),
        "RBF, MNIST 20,000": (mnist(20_000) | rbf(0.02), both),
        "RBF, a9a, γ = 0.05": (a9a() | rbf(0.05), both),
        "Linear, MNIST 60,000": (mnist(60_000) | PRIMAL, [ONEDAL]),
        "Linear, MNIST 10,000": (mnist(10_000) | PRIMAL, [ONEDAL]),
        "MNIST 10,000, C = 100": (mnist(10_000) | rbf(0.02, 100), both),
        "MNIST 10,000, C = 1,000, γ = 0.002": (mnist(10_000) | rbf(0.002, 1000), both),
        "MNIST 10,000, γ = 0.1": (mnist(10_000) | rbf(0.1), [ONEDAL]),
        "MNIST 10,000, cubic": (mnist(10_000) | CUBIC, both),
        "MNIST 10,000, eights against the rest": (mnist(10_000, (8,)) | rbf(0.02), both),
        "a9a 10,000, C = 100, γ = 0.05": (a9a(10_000) | rbf(0.05, 100), both),
        "10 features, 10,000, C = 100, γ = 0.1": (curved(10_000, 10) | rbf(0.1, 100), both),
        "2 features, 10,000, γ = 0.5": (curved(10_000, 2) | rbf(0.5), both),
    }


def peer(route: str, options: Options) -> dict[str, Any]:
    """As its users would run it: near a gap of 1e-6 with a kernel. No tolerance gets a linear one there."""
    tol = 1e-5 if "kernel" in options else 1e-3
    return {"name": "peer", "route": route, "options": {"tol": tol, "cache_size": 8000, "max_iter": -1}}


def measure(scratch: Path) -> None:
    header("Problem", "Ours, s", "GiB", "Gap", "oneDAL, s", "Gap", "Ratio", "LIBSVM, s", "Gap", "Ratio")
    for name, (options, peers) in problems().items():
        table = harness.run(**options, route=[OURS, *(peer(route, options) for route in peers)])
        ours, *others = (table[table["route"].str.startswith(route)].iloc[0] for route in (OURS, *peers))
        cells = [ours.seconds_total, ours.peak_mb / 1024, f"{ours.relative_gap:.0e}"]
        for other in others:
            ratio = other.seconds_total / ours.seconds_total
            cells += [other.seconds_total, f"{other.relative_gap:.0e}", f"{ratio:.1f}×"]
        row(
            name if ours.verdict == "certified" else f"{name} ({ours.verdict})",
            *cells,
            *[""] * (9 - len(cells)),
        )
    all_of_mnist()


def all_of_mnist() -> None:
    """Every layer beside LIBSVM, whose model then predicts the test rows beside ours."""
    data = load(DataSpec("mnist", positive=("0", "2", "4", "6", "8")))
    machine = SVC(gamma=0.02, tol=1e-5, cache_size=8000)
    fitting = seconds(lambda: machine.fit(data.X, data.y))
    options = {"data": (data.X, data.y), **rbf(0.02)}
    table = harness.run(**options, route=[OURS, "cvxpy:piqp", "pyomo:highs", "pyomo:hipo"], repeats=1)
    print()
    header("RBF, MNIST 60,000", "Verdict", "Seconds", "GiB", "Lower bound", f"LIBSVM's {fitting:.0f} s is")
    for cell in table.itertuples():
        bound, ratio = f"{cell.dual_objective:.6f}", f"{fitting / cell.seconds_total:.1f}×"
        row(cell.route, cell.verdict, cell.seconds_total, cell.peak_mb / 1024, bound, ratio)
    fitted = harness.fit(**options)
    ours, theirs = (
        seconds(lambda: fitted.predict(data.X_test), 3),
        seconds(lambda: machine.predict(data.X_test)),
    )
    print(f"\nPredicting 10,000 rows: {ours:.2f} s, and {theirs:.1f} s in SVC.predict: {theirs / ours:.0f}×")
