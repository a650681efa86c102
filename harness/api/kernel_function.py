"""A user's kernel function, evaluated once into a precomputed kernel."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from formulations.problems import Matrix, Vector
from harness.data.dataset import Dataset
from harness.data.loading import load
from harness.data.spec import DataSpec
from harness.errors import InputError
from harness.runner import grid, suite
from harness.runner.cells import Source
from harness.runner.options import field_name
from harness.svm import columns

KernelFunction = Callable[[Matrix, Matrix], Matrix]
MAX_ROWS = 20_000


def evaluate(function: KernelFunction, left: Matrix, right: Matrix) -> Vector:
    if right.shape[0] > MAX_ROWS:
        raise InputError(f"a kernel function is evaluated on all pairs of rows, so on at most {MAX_ROWS:,}")
    K, shape = columns.dense(function(left, right)).astype(np.float64), (left.shape[0], right.shape[0])
    if K.shape != shape:
        raise InputError(f"kernel(X, Z) must return a matrix of shape {shape}, not {K.shape}")
    if not np.isfinite(K).all():
        raise InputError("kernel(X, Z) returned NaN or an infinity")
    return K


def read_one(options: Mapping[str, Any]) -> tuple[Source, Dataset]:
    if options.get("data") is None:
        raise InputError("a kernel function needs `data`")
    sources = list(grid.sources(suite.load(None, {**options, "kernel": "linear"}).problems[0]))
    if len(sources) > 1:
        raise InputError("a kernel function takes one data set, sample and seed at a time")
    return sources[0], load(sources[0].spec)


def as_precomputed(options: Mapping[str, Any]) -> dict[str, Any]:
    function, (source, dataset) = options["kernel"], read_one(options)

    def pair(X: Matrix, y: Vector | None) -> tuple[Vector, Any] | None:
        if y is None:
            return None
        return evaluate(function, X, dataset.X), np.where(y > 0, dataset.classes[1], dataset.classes[0])

    spent = {field.name for field in fields(DataSpec)}
    return {key: value for key, value in options.items() if field_name(key) not in spent} | {
        "data": pair(dataset.X, dataset.y),
        "test": pair(dataset.X_test, dataset.y_test),
        "positive": [dataset.classes[1]],
        "kernel": "precomputed",
        "seed": source.spec.seed,
        # A cell's name holds no more of the function than this, and two functions may share a folder.
        "name": options.get("name") or f"{source.name} {getattr(function, '__name__', 'kernel')}",
    }
