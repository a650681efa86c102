"""A data set as flat arrays: to take its digest, and to keep one that has no file of its own."""

import hashlib
from typing import Any

import numpy as np

from harness.data.dataset import Dataset

_CSR = ("data", "indices", "indptr", "shape")


def to_arrays(dataset: Dataset) -> dict[str, Any]:
    arrays = {}
    for name in ("X", "y", "X_test", "y_test"):
        if isinstance(value := getattr(dataset, name), np.ndarray):
            arrays[name] = value
        elif value is not None:
            arrays |= {f"{name}.{part}": np.asarray(getattr(value, part)) for part in _CSR}
    return arrays


def from_arrays(arrays: dict[str, Any], classes: list[str]) -> Dataset:
    from scipy import sparse

    def matrix(name: str) -> Any:
        if f"{name}.data" not in arrays:
            return arrays.get(name)
        *parts, shape = (arrays[f"{name}.{part}"] for part in _CSR)
        return sparse.csr_array(tuple(parts), shape=tuple(shape))

    return Dataset(
        matrix("X"), arrays["y"], matrix("X_test"), arrays.get("y_test"), classes=(classes[0], classes[1])
    )


def digest(dataset: Dataset) -> str:
    hashed = hashlib.sha256()
    for name, array in to_arrays(dataset).items():
        hashed.update(f"{name}{array.shape}".encode())
        hashed.update(np.ascontiguousarray(array, np.float64 if array.dtype.kind == "f" else np.int64).data)
    return hashed.hexdigest()
