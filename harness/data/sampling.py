"""Which rows are trained on, and which are held out."""

import numpy as np
from numpy.typing import NDArray

from harness.data.spec import DataSpec
from harness.errors import InputError


def split(origin: str, y: NDArray[np.float64], spec: DataSpec) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The training rows and the held-out rows, each in the order of the data."""
    held = max(1, round(spec.test_fraction * len(y))) if spec.test_fraction else 0
    available = len(y) - held
    if available < 2:
        raise InputError(
            f"--test-fraction {spec.test_fraction} leaves {available} of {len(y)} rows to train on."
        )
    if spec.sample is not None and spec.sample > available:
        rest = " beside its test rows" if held else ""
        raise InputError(
            f"--sample {spec.sample} is more than the {available:,} rows that {origin} has{rest}."
        )
    order = _stratified_order(y, spec.seed)
    return np.sort(order[: spec.sample or available]), np.sort(order[available:])


def _stratified_order(y: NDArray[np.float64], seed: int) -> NDArray[np.intp]:
    """A shuffle with each class spread evenly, so that samples from the front are stratified and nested."""
    random = np.random.default_rng(seed)
    place = np.empty(len(y))
    for sign in (-1, 1):
        members = random.permutation(np.flatnonzero(y == sign))
        place[members] = (np.arange(len(members)) + 0.5) / len(members)
        # However rare a class is, the smallest sample has a row of it.
        place[members[0]] = 0
    return np.argsort(place, kind="stable")
