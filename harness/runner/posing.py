"""From a data set and a cell's parameters to the SVM that they mean."""

import math

import numpy as np
from scipy import sparse

from formulations.problems import Matrix, Vector
from harness.data.dataset import Dataset
from harness.errors import InputError
from harness.runner.cells import Parameters
from harness.svm import columns
from harness.svm.definiteness import require_definite
from harness.svm.kernel import Kernel
from harness.svm.problem import Svm

MAX_KERNEL_DIGITS = 150
"""Kernel values must be small enough to square."""


def pose(dataset: Dataset, parameters: Parameters) -> Svm:
    X, y, gamma = dataset.X, dataset.y, parameters.gamma or 1.0
    if isinstance(gamma, str):
        width = X.shape[1] - dataset.padding  # A wider test file must not change the training problem.
        gamma = 1 / (width * (_variance(X, width) if gamma == "scale" else 1) or 1)
    kernel = Kernel(parameters.kernel, gamma, parameters.degree or 3, parameters.coef0 or 0.0)
    return Svm(X, y, penalty(parameters, len(y)) * _class_weights(dataset, parameters.class_weight), kernel)


def checked(dataset: Dataset, parameters: Parameters) -> Svm:
    """As `pose`, and refuses a kernel that no certificate could stand on."""
    svm = pose(dataset, parameters)
    kernel = svm.kernel
    if kernel.name != "precomputed":
        with np.errstate(over="ignore"):
            largest = float(columns.squared_norms(svm.X).max())
        power = kernel.degree if kernel.name == "poly" else 1
        if not power * math.log10(kernel.gamma * largest + abs(kernel.coef0) + 1) <= MAX_KERNEL_DIGITS:
            raise InputError("the kernel's values overflow: scale the data, or lower gamma or the degree")
    require_definite(svm)
    return svm


def penalty(parameters: Parameters, rows: int) -> float:
    """C, which is infinite for a hard margin."""
    return 1 / (rows * parameters.lambda_) if parameters.lambda_ else parameters.C or math.inf


def _variance(X: Matrix, width: int) -> float:
    """Of all entries together, as scikit-learn's gamma="scale" takes it."""
    values = X.data if sparse.issparse(X) else X.ravel()
    entries = X.shape[0] * width
    mean = values.sum() / entries
    squares = sum(
        float(np.sum((part - mean) ** 2)) for part in np.array_split(values, len(values) // 2**20 + 1)
    )
    return float((squares + (entries - len(values)) * mean**2) / entries)


def _class_weights(dataset: Dataset, wanted: dict[str, float] | None) -> Vector:
    positive = dataset.y > 0
    weights = [1.0, 1.0]
    if wanted == {}:
        weights = [len(positive) / (2 * np.sum(~positive)), len(positive) / (2 * np.sum(positive))]
    for label, weight in (wanted or {}).items():
        weights[_side(label, dataset.classes)] = weight
    return np.where(positive, weights[1], weights[0])


def _side(label: str, classes: tuple[str, str]) -> int:
    def value(text: str) -> float | str:
        try:
            return float(text)
        except ValueError:
            return text.strip()

    for names in (classes, ("negative", "positive")):
        if value(label) in (values := [value(name) for name in names]):
            return values.index(value(label))
    raise InputError(
        f"class-weight names {label!r}; use {classes[0]!r} or negative, {classes[1]!r} or positive"
    )
