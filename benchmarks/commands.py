"""Every command and its Python function, on an input and on one ten times as large."""

import gzip
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import dump_svmlight_file

import harness
from benchmarks.timing import command, header, row, seconds

ROWS, FEATURES, CELLS, MODEL_ROWS = 10_000, 30, 30, 300
ROUTE = "cvxopt:structured"
Action = Callable[[], object]


def flags(options: dict[str, object]) -> list[object]:
    pairs = (
        (key, one)
        for key, value in options.items()
        for one in (value if isinstance(value, list) else [value])
    )
    return [word for key, one in pairs for word in (f"--{key}", one)]


def save(folder: Path, rows: int) -> list[Path]:
    random = np.random.default_rng(rows)
    X = random.normal(size=(rows, FEATURES)).round(4)
    y = (X[:, :5].sum(axis=1) + random.normal(size=rows) > 0).astype(int)
    frame = pd.DataFrame(X).add_prefix("x").assign(label=y)
    paths = [
        folder / f"rows.{kind}" for kind in ("npz", "parquet", "csv", "csv.gz", "libsvm", "arff", "xlsx")
    ]
    npz, parquet, csv, packed, libsvm, arff, xlsx = paths
    np.savez(npz, X=X, y=y)
    frame.to_parquet(parquet)
    frame.to_csv(csv, index=False)
    packed.write_bytes(gzip.compress(csv.read_bytes(), 1))
    dump_svmlight_file(X, y, str(libsvm), zero_based=False)
    attributes = "".join(f"@attribute {name} numeric\n" for name in frame)
    arff.write_text(f"@relation rows\n{attributes}@data\n{frame.to_csv(index=False, header=False)}")
    frame.to_excel(xlsx, index=False)
    return paths


def tasks(folder: Path, factor: int) -> Iterator[tuple[str, Action | None, Action]]:
    """A name, the command and the function. Later tasks use the folders that earlier ones leave."""
    paths, fresh = save(folder, ROWS * factor), (folder / f"out{number}" for number in count())

    def running(options: dict[str, object], outs: Iterator[Path]) -> tuple[Action, Action]:
        return (
            lambda: command("run", *flags(options), "--out", next(outs)),
            lambda: harness.run(**options, out=next(outs)),
        )

    one = {"route": ROUTE, "formulation": "hinge-primal", "repeats": 1}
    for path in paths:
        name = f"run on 100 of {ROWS:,} rows, {path.name.removeprefix('rows')}"
        yield name, *running(one | {"data": path, "sample": 100}, fresh)

    study = one | {
        "data": paths[0],
        "sample": 200,
        "C": np.geomspace(0.01, 10, CELLS * factor).round(6).tolist(),
    }
    old, new = folder / "old", folder / "new"
    yield f"run, {CELLS} cells", *running(study, iter([old, new]))
    yield "resume", *running(study, iter([old, new]))
    yield "verify", lambda: command("verify", old), lambda: harness.verify(old)
    yield "compare", lambda: command("compare", old, new), lambda: harness.compare(old, new)
    yield "report", lambda: command("report", old), lambda: harness.write_report(new)
    cell = harness.load(old)["cell"][0]
    yield "show, load", lambda: command("show", old, cell), lambda: harness.load(old)

    dual = {"data": paths[0], "sample": MODEL_ROWS * factor, "kernel": "rbf"}
    cell = harness.run(**dual, route=ROUTE, repeats=1, out=(kept := next(fresh)))["cell"][0]
    yield (
        f"export, dual of {MODEL_ROWS} rows",
        lambda: command("export", kept, cell),
        lambda: harness.export(kept, cell, folder / "qp.mps"),
    )
    yield "fit", None, lambda: harness.fit(**dual)
    yield "load_model", None, lambda: harness.load_model(kept, cell)
    model, X = harness.fit(**dual), np.load(paths[0])["X"]
    yield f"predict {ROWS:,} rows", None, lambda: model.predict(X)


def measure(scratch: Path) -> None:
    times: dict[str, list[object]] = {}
    harness.run(data="gaussians-overlap", route=ROUTE, out=scratch / "warm")  # Pays for Python's imports.
    for factor in (1, 10):
        (folder := scratch / str(factor)).mkdir()
        for name, *actions in tasks(folder, factor):
            times.setdefault(name, []).extend(seconds(action) if action else "" for action in actions)
    header("Seconds", "Command", "Python", "Command, 10×", "Python, 10×")
    for name, figures in times.items():
        row(name, *figures)
    quick = ("run", "quick", "--out", scratch / "quick")
    for words, repeats in ((("--help",), 5), (("list",), 5), (quick, 1), (quick, 5)):
        name = " ".join(words[:2]) + (", finished" if words is quick and repeats > 1 else "")
        row(name, seconds(lambda words=words: command(*words), repeats), "", "", "")
