"""A data set's name and fingerprint, found without parsing it."""

import hashlib
import os
import sys
from collections.abc import Iterator
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path
from typing import Any

from harness.data import paths
from harness.data.builtin import BUILTIN
from harness.data.limits import check_size
from harness.data.spec import DataSpec


def name(spec: DataSpec) -> str:
    if paths.is_builtin(spec.data):
        return str(spec.data)
    if isinstance(spec.data, str | os.PathLike):
        path = paths.existing(spec.data)
        return path.resolve().name if path.is_dir() else path.name
    return "dataframe" if is_frame(spec.data) else "arrays"


def fingerprint(spec: DataSpec) -> str:
    """Changes with the data's contents and with any option, but not when a file is moved or renamed."""
    digest = hashlib.sha256()
    for field in fields(spec):
        value = getattr(spec, field.name)
        for part in _source(value) if field.name in ("data", "test") else [value]:
            digest.update(repr((field.name, part)).encode())
    return digest.hexdigest()


def is_frame(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def _source(source: Any) -> Iterator[object]:
    if source is None:
        return
    if paths.is_builtin(source):
        yield source, version(BUILTIN[source].package)
    elif isinstance(source, str | os.PathLike):
        path = paths.existing(source)
        yield from map(_file, paths.idx_files(path) if path.is_dir() else [path])
    else:
        for part in source if isinstance(source, tuple | list) else [source]:
            yield from _matrix(part)


def _file(path: Path) -> str:
    try:
        size = path.stat().st_size
        check_size(path.name, size, size)
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise paths.unreadable(path, error) from error


def _matrix(matrix: Any) -> Iterator[object]:
    if is_frame(matrix):
        yield from ((title, str(column.dtype), _array(column)) for title, column in matrix.items())
    elif hasattr(matrix, "tocsr"):
        csr = matrix.tocsr()
        yield csr.shape, _array(csr.data), _array(csr.indices), _array(csr.indptr)
    else:
        yield _array(matrix)


def _array(values: Any) -> object:
    import numpy as np

    from harness.data.readers.arrays import as_array

    array = as_array(values, "The data")
    # An object array's bytes are addresses.
    contents = (
        repr(array.tolist()).encode() if array.dtype.kind not in "biuf" else np.ascontiguousarray(array).data
    )
    return array.shape, array.dtype.str, hashlib.sha256(contents).hexdigest()
