"""The large problems that the solvers are timed on, as options of `harness.run`."""

import os
from pathlib import Path
from typing import Any

import numpy as np

Options = dict[str, Any]


def rbf(gamma: float, C: float = 1) -> Options:
    return {"formulation": "kernel-dual", "kernel": "rbf", "gamma": gamma, "C": C}


def mnist(rows: int, positive: tuple[int, ...] = (0, 2, 4, 6, 8)) -> Options:
    return {"data": "mnist", "positive": list(positive), "sample": rows}


def a9a(rows: int | None = None) -> Options:
    """Adult, in the LIBSVM collection's encoding."""
    if "SVM_HARNESS_DATA" not in os.environ:
        raise SystemExit("Set SVM_HARNESS_DATA to a folder that holds libsvm/a9a.")
    data = {"data": Path(os.environ["SVM_HARNESS_DATA"], "libsvm", "a9a")}
    return data | ({"sample": rows} if rows else {})


def curved(rows: int, features: int) -> Options:
    """Gaussian rows on either side of a curved, noisy boundary."""
    random = np.random.default_rng(1)
    X = random.normal(size=(rows, features))
    return {"data": (X, np.sin(2 * X[:, 0]) + X[:, 1] * X[:, -1] + random.normal(0, 0.5, rows) > 0)}
