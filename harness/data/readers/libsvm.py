"""LIBSVM and SVMlight files."""

import io
import re
from dataclasses import replace

import numpy as np
from sklearn.datasets import load_svmlight_file

from harness.data import sparse
from harness.data.limits import MAX_INDEX
from harness.data.rows import Rows
from harness.data.words import Words
from harness.errors import InputError

_ROW = re.compile(rb"\s*[^#\s]")
_TOO_LARGE = f"a feature index is over the limit of {MAX_INDEX:,}. Number the features from 1 without gaps"


def read(origin: str, text: str) -> Rows:
    data = text.encode()
    stream = io.BytesIO(data)
    try:
        X, y = load_svmlight_file(stream, zero_based=True)
    except (ValueError, OverflowError) as error:
        line = data.count(b"\n", 0, stream.tell() - 1) + 1
        form = f"{str(error)[:200].rstrip('.')}. A line is a numeric label, then rising index:value pairs"
        raise InputError(
            f"{origin}, row {line}: {_TOO_LARGE if isinstance(error, OverflowError) else form}."
        ) from error
    lines = np.flatnonzero([bool(_ROW.match(line)) for line in io.BytesIO(data)]) + 1
    if X.shape[1] > MAX_INDEX + 1:
        row = np.searchsorted(X.indptr, X.indices.argmax(), side="right") - 1
        raise InputError(f"{origin}, row {lines[row]}: {_TOO_LARGE}; this one is {X.indices.max():,}.")
    first = int(X.indices.min(initial=1))
    X = sparse.build(X.data, X.indices - first, X.indptr, X.shape[1] - first)
    X.eliminate_zeros()
    return Rows(origin, X, Words.of_numbers(y), lines=lines, first_index=first)


def aligned(*files: Rows) -> list[Rows]:
    """Gives the files the same columns, as none need mention the first feature or the last."""
    starts = [rows.first_index or 0 for rows in files]
    first = min(starts)
    width = max(start + rows.width for start, rows in zip(starts, files, strict=True)) - first
    return [
        replace(
            rows,
            numbers=sparse.build(X.data, X.indices + (start - first), X.indptr, width),
            first_index=first,
        )
        for start, rows, X in zip(starts, files, (rows.numbers for rows in files), strict=True)
    ]
