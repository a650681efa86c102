"""Small problems on which solvers say "optimal" and are wrong."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from harness.data.rows import Rows
from harness.data.spec import DataSpec
from harness.data.words import Words

ROWS = 60


def read(name: str, spec: DataSpec) -> Rows:
    rng = np.random.default_rng(spec.seed)
    y = 2 * (np.arange(ROWS) % 2) - 1
    overlap = rng.normal(size=(ROWS, 3)) + 0.7 * y[:, None]

    def apart(gap: float) -> NDArray[np.float64]:
        X = rng.normal(size=(ROWS, 2))
        X[:, 0] = y * (gap + np.abs(X[:, 0]) * (np.arange(ROWS) >= 12))
        return np.asarray(X @ [[0.8, 0.6], [-0.6, 0.8]])

    if name == "hard-one-positive":
        y = np.where(np.arange(ROWS) == 1, 1, -1)
    makers: dict[str, Callable[[], NDArray[np.float64]]] = {
        "hard-timestamps": lambda: overlap * [3600, 1, 1] + [1.7e9, 0, 0],
        "hard-huge": lambda: overlap * 1e8,
        "hard-tiny": lambda: apart(0.5) * 1e-4,
        "hard-mixed": lambda: np.column_stack([overlap * [1e-4, 1, 1e6], np.full(ROWS, 7.0)]),
        "hard-thin": lambda: apart(1e-5),
        "hard-twins": lambda: np.vstack([overlap[:-11], overlap[:11]]),
        "hard-wide": lambda: rng.normal(size=(ROWS, 300)) * np.logspace(-2, 3, 300),
        "hard-one-positive": lambda: overlap,
    }
    return Rows(name, makers[name](), Words.of_numbers(y))
