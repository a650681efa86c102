"""A tiny separable problem, which pays for a process's first calls and tries out a user's options."""

from dataclasses import replace

import numpy as np

from harness.data.dataset import Dataset
from harness.routes import solving
from harness.svm.kernel import Kernel
from harness.svm.problem import Svm


def dataset() -> Dataset:
    y = np.tile([1.0, -1.0], 6)
    return Dataset(np.random.default_rng(0).normal(size=(len(y), 8)) / 4 + y[:, None] / 2, y)


def warm_up(svm: Svm, method: solving.Method) -> None:
    """Takes the path that `svm` will take."""
    small = dataset()
    kernel = Kernel(svm.kernel.name, gamma=0.5, degree=2, coef0=1.0)
    X = small.X @ small.X.T if kernel.name == "precomputed" else small.X
    C = np.full(len(small.y), np.inf if svm.hard else 1.0)
    solving.solve(Svm(X, small.y, C, kernel), replace(method, strategy=solving.strategy_for(svm, method)))
