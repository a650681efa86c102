"""The few arrays from which a report can draw a model, without the data set."""

from typing import Any

import numpy as np

from harness.svm import columns
from harness.svm.model import Model

MAX_POINTS = 1500
GRID_SIDE = 90
IMAGES = 10


def exhibit(model: Model, image_shape: tuple[int, int] | None) -> dict[str, Any]:
    svm = model.svm
    if svm.kernel.name == "precomputed" or model.certificate.support is None:
        return {}
    if image_shape:
        return _images(model, image_shape)
    return _plane(model) if svm.X.shape[1] == 2 else {}


def _plane(model: Model) -> dict[str, Any]:
    X, support = columns.dense(model.svm.X), model.certificate.support
    assert support is not None
    shown = np.random.default_rng(0).permutation(len(X))[:MAX_POINTS]
    low, high = X.min(axis=0), X.max(axis=0)
    border = np.where(high > low, (high - low) / 10, 1)
    across, up = np.linspace(low - border, high + border, GRID_SIDE).T
    values = model.decision_values(np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2))
    return {
        "points": X[shown],
        "labels": model.svm.y[shown],
        "support": support[shown],
        "grid_x": across,
        "grid_y": up,
        "grid_values": values.reshape(GRID_SIDE, GRID_SIDE).astype(np.float32),
    }


def _images(model: Model, shape: tuple[int, int]) -> dict[str, Any]:
    X, y, certificate = model.svm.X, model.svm.y, model.certificate
    assert certificate.decision_values is not None
    margins = y * certificate.decision_values
    chosen = {
        "samples": np.random.default_rng(0).permutation(len(y))[:IMAGES],
        "hardest": margins.argsort()[:IMAGES],
    }
    arrays: dict[str, Any] = {"hardest_margins": margins[chosen["hardest"]]}
    for name, rows in chosen.items():
        arrays[name] = columns.dense(X[rows]).reshape(-1, *shape).astype(np.float32)
        arrays[f"{name}_labels"] = y[rows]
    if model.svm.kernel.name == "linear" and certificate.w is not None:
        arrays["weights"] = certificate.w.reshape(shape)
    return arrays
