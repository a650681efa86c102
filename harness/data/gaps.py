"""Missing and infinite values."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.data.limits import MAX_MAGNITUDE
from harness.data.rows import Rows
from harness.data.spec import Missing
from harness.data.words import listing
from harness.errors import InputError


def settle(rows: Rows, missing: Missing, fix: str = "Use --missing drop or --missing impute.") -> Rows:
    """Refuses infinities, and leaves no gap but those that are to be imputed."""
    gap_rows, gap_columns = _numeric_gaps(rows)
    names = rows.layout.text if rows.layout else ()
    text = {
        f"column {name}": np.flatnonzero(words.codes < 0)
        for name, words in zip(names, rows.text, strict=True)
    }
    unlabelled = np.flatnonzero(rows.labels.codes < 0) if rows.labels else np.empty(0, np.intp)
    # A label is never imputed.
    spoilt = (
        unlabelled
        if missing == "impute"
        else np.unique(np.concatenate([gap_rows, unlabelled, *text.values()]))
    )
    if not len(spoilt):
        return rows
    label = f"label column {rows.layout.label}" if rows.layout and rows.layout.label else "the labels"
    counts = Counter({label: len(unlabelled), **{name: len(gaps) for name, gaps in text.items()}})
    for column, count in zip(*np.unique(gap_columns, return_counts=True), strict=True):
        counts[f"column {rows.column_name(column)}"] = int(count)
    where = listing(f"{count:,} in {name}" for name, count in counts.most_common() if count)
    if missing == "refuse":
        if any(map(len, text.values())):
            fix += " If NA is a category there, rename it."
        raise InputError(
            f"{rows.origin} has missing values, first in row {rows.line(spoilt[0])}: {where}. {fix}"
        )
    if len(spoilt) == len(rows):
        raise InputError(
            f"Every row of {rows.origin} has a missing value: {where}. Check --label, or use --ignore."
        )
    note = f"{len(spoilt):,} row{'s' * (len(spoilt) > 1)} with missing values"
    return replace(rows.take(np.delete(np.arange(len(rows)), spoilt)), left_out=(*rows.left_out, note))


def _numeric_gaps(rows: Rows) -> tuple[NDArray[Any], NDArray[Any]]:
    values = rows.numbers.data if rows.sparse else rows.numbers
    # NaN fails both comparisons, so clean data is known by two passes that allocate nothing.
    if float(values.min(initial=0)) >= -MAX_MAGNITUDE and float(values.max(initial=0)) <= MAX_MAGNITUDE:
        return np.empty(0, np.intp), np.empty(0, np.intp)
    huge = np.abs(values) > np.float64(MAX_MAGNITUDE)
    if huge.any():
        row, column = (index[0] for index in _places(rows, huge))
        value = values[huge][0]
        fault = "is infinite" if np.isinf(value) else f"is over the limit of {MAX_MAGNITUDE:g}"
        raise InputError(
            f"{rows.origin}, row {rows.line(row)}, column {rows.column_name(column)}: {value} {fault}. "
            "Correct it or remove the row."
        )
    return _places(rows, np.isnan(values))


def _places(rows: Rows, mask: NDArray[np.bool_]) -> tuple[NDArray[Any], NDArray[Any]]:
    if not rows.sparse:
        return np.divmod(np.flatnonzero(mask), rows.width)
    entries = np.flatnonzero(mask)
    return np.searchsorted(rows.numbers.indptr, entries, side="right") - 1, rows.numbers.indices[entries]
