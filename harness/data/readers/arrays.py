"""Arrays, sparse matrices and DataFrames."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from harness.data.identity import is_frame
from harness.data.limits import MAX_INDEX, check_cells
from harness.data.rows import Rows
from harness.data.words import Words
from harness.errors import InputError

if TYPE_CHECKING:
    from harness.data.tables.table import Table


def labelled(origin: str, X: Any, y: Any) -> "Rows | Table":
    rows, labels = features(origin, X), _labels(origin, y)
    if len(labels.codes) != len(rows):
        raise InputError(f"{origin}: X has {len(rows):,} rows but y has {len(labels.codes):,} labels.")
    return replace(rows, labels=labels)


def features(origin: str, X: Any) -> "Rows | Table":
    if is_frame(X):
        from harness.data.readers import frames

        return frames.read(origin, X)
    sparse = hasattr(X, "tocsr")
    matrix = X if sparse else as_array(X, f"{origin}: X")
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(
            f"{origin}: X has shape {matrix.shape}. It needs a row per sample and a column per feature."
        )
    if matrix.dtype.kind not in "biufOUST":
        raise InputError(f"{origin}: X holds {matrix.dtype} values. It needs real numbers or text.")
    if sparse:
        return Rows(origin, _sparse(origin, matrix), None)
    check_cells(origin, matrix.shape[0], matrix.shape[1], "Pass fewer rows, or a sparse matrix.")
    if matrix.dtype.kind in "biuf":
        return Rows(origin, matrix, None)
    from harness.data.tables.table import of_array

    return of_array(origin, matrix)


def as_array(values: Any, what: str) -> NDArray[Any]:
    if np.ma.isMaskedArray(values) and values.dtype.kind in "biuf":
        return np.where(np.ma.getmaskarray(values), np.nan, values.data)
    try:
        return np.asarray(values)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} is not an array with rows of one length: {error}") from error


def _sparse(origin: str, matrix: Any) -> Any:
    from harness.data.sparse import canonical

    if max(matrix.shape) > MAX_INDEX:
        raise InputError(f"{origin}: X has shape {matrix.shape}, over the limit of {MAX_INDEX:,} each way.")
    return canonical(matrix)


def _labels(origin: str, y: Any) -> Words:
    labels = as_array(y, f"{origin}: y")
    if labels.ndim == 0 or labels.size != max(labels.shape):
        raise InputError(f"{origin}: y has shape {labels.shape}. It needs one label per row.")
    if labels.dtype.kind in "biuf":
        return Words.of_numbers(labels.ravel())
    spellings = [
        label.decode(errors="backslashreplace")
        if isinstance(label, bytes)
        else ""
        if label is None
        else str(label)
        for label in labels.ravel().tolist()
    ]
    values, codes = np.unique(spellings, return_inverse=True)
    return Words.merged(codes, values)
