"""A data set as flat arrays: to take its digest, and to keep one that has no file of its own."""

import hashlib
import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.data.dataset import Dataset

if TYPE_CHECKING:
    from harness.data.encoder import Encoder

_CSR = ("data", "indices", "indptr", "shape")


def to_arrays(dataset: Dataset) -> dict[str, Any]:
    """With the encoder, so that a stored model takes new rows as the training rows were given."""
    arrays = _numbers(dataset)
    if dataset.encoder:
        about = asdict(dataset.encoder)
        scaling = about.pop("scaling") or {}
        arrays |= {f"scaling.{name}": vector for name, vector in scaling.items() if vector is not None}
        arrays["encoder"] = np.array(json.dumps(about))
    return arrays


def _numbers(dataset: Dataset) -> dict[str, Any]:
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
        matrix("X"),
        arrays["y"],
        matrix("X_test"),
        arrays.get("y_test"),
        classes=(classes[0], classes[1]),
        encoder=_encoder(arrays) if "encoder" in arrays else None,
    )


def _encoder(arrays: dict[str, Any]) -> "Encoder":
    from harness.data.encoder import Categories, Encoder
    from harness.data.rows import Layout
    from harness.data.scaling import Scaling

    def frozen(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {key: tuple(value) if isinstance(value, list) else value for key, value in pairs}

    about = json.loads(arrays["encoder"].item(), object_pairs_hook=frozen)
    vectors = {name.removeprefix("scaling."): arrays[name] for name in arrays if name.startswith("scaling.")}
    about["layout"] = about["layout"] and Layout(**about["layout"])
    about["categories"] = tuple(Categories(**each) for each in about["categories"])
    return Encoder(**about, scaling=Scaling(**vectors) if vectors else None)


def digest(dataset: Dataset) -> str:
    hashed = hashlib.sha256()
    for name, array in _numbers(dataset).items():
        hashed.update(f"{name}{array.shape}".encode())
        hashed.update(np.ascontiguousarray(array, np.float64 if array.dtype.kind == "f" else np.int64).data)
    return hashed.hexdigest()
