"""From a request to the arrays that are solved."""

from numbers import Integral, Real
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from harness.data import encoder, gaps, labels, sampling, sources
from harness.data.dataset import Dataset
from harness.data.rows import Rows
from harness.data.spec import DataSpec, Missing, Scale
from harness.data.words import listing
from harness.errors import InputError

LOPSIDED = 100


def load(spec: DataSpec) -> Dataset:
    _check(spec)
    rows, test, own_width = sources.read(spec)
    rows = gaps.settle(rows, spec.missing)
    test = gaps.settle(test, spec.missing) if test else None
    left_out = (*rows.left_out, *(f"{note} of the test data" for note in (test.left_out if test else ())))
    classes = labels.classes(rows, spec.positive)
    y = classes.signs(rows)
    chosen, held_out = sampling.split(rows.origin, y, spec)
    train, y = rows.take(chosen), y[chosen]
    if len(held_out):
        test = rows.take(held_out)
    y_test = classes.signs(test) if test else None
    learnt = encoder.learn(train, spec)
    X = learnt.encode(train)
    return Dataset(
        X,
        y,
        learnt.encode(test) if test else None,
        y_test,
        feature_names=learnt.feature_names,
        classes=classes.names,
        image_shape=rows.image_shape,
        summary=_summary(rows, test, X.shape[1], y, classes, left_out, spec.scale) + _imbalance(train, spec),
        encoder=learnt,
        padding=rows.width - own_width,
    )


def _check(spec: DataSpec) -> None:
    for option, value, choices in (("--scale", spec.scale, Scale), ("--missing", spec.missing, Missing)):
        if value not in get_args(choices):
            raise InputError(f"{option} must be one of {listing(get_args(choices))}, not {value!r}.")
    for option, number, least in (("--sample", spec.sample, 2), ("--seed", spec.seed, 0)):
        if number is not None and not (isinstance(number, Integral) and number >= least):
            raise InputError(f"{option} must be a whole number of at least {least}, not {number!r}.")
    fraction = spec.test_fraction
    if fraction is not None and not (isinstance(fraction, Real) and 0 <= fraction < 1):
        raise InputError(f"--test-fraction must be at least 0 and below 1, not {fraction!r}.")
    if fraction and spec.test is not None:
        raise InputError("Give either --test or --test-fraction, not both.")


def _summary(
    rows: Rows,
    test: Rows | None,
    features: int,
    y: NDArray[np.float64],
    classes: labels.Classes,
    left_out: tuple[str, ...],
    scale: Scale,
) -> str:
    count = f"{len(y):,} rows" if len(y) == len(rows) else f"{len(y):,} of {len(rows):,} rows"
    tested = f" and {len(test):,} test rows" if test else ""
    encoded = f" ({features - rows.width:,} from text columns)" if rows.text else ""
    encoded += f", {scale} scaling" if scale != "none" else ""
    label = f"label {rows.layout.label}, " if rows.layout and rows.layout.label else ""
    negative, positive = classes.names
    line = (
        f"{rows.origin}: {count}{tested}, {features:,} feature{'s' * (features > 1)}{encoded}; "
        f"{label}positive {positive} ({np.sum(y > 0):,}) against {negative} ({np.sum(y < 0):,})."
    )
    return f"{line}\nLeft out: {listing(left_out)}." if left_out else line


def _imbalance(train: Rows, spec: DataSpec) -> str:
    """A kernel sees little but the widest column, which is often a key or in other units."""
    if spec.scale != "none" or not train.layout or train.width < 3:
        return ""
    ranges = np.fmax.reduce(train.numbers) - np.fmin.reduce(train.numbers)
    second, widest = np.argsort(ranges)[-2:]
    if not ranges[widest] > LOPSIDED * ranges[second]:
        return ""
    return f"\nColumn {train.column_name(widest)} dwarfs the others: consider --scale standard or --ignore."
