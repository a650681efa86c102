"""Anything a user may name or pass, as rows. Each reader is imported only when it is needed."""

import os
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from harness.data import paths
from harness.data.builtin import BUILTIN
from harness.data.identity import is_frame
from harness.data.readers import arrays, files, idx
from harness.data.rows import Layout, Rows
from harness.data.spec import DataSpec
from harness.errors import InputError

if TYPE_CHECKING:
    from harness.data.tables.table import Table


def read(spec: DataSpec) -> tuple[Rows, Rows | None, int]:
    """The training rows, the test rows if there are any, and the training data's own number of columns."""
    source = _open(spec.data, spec, "The data")
    if isinstance(source, Rows) and (spec.label is not None or spec.ignore):
        raise InputError(
            f"--label and --ignore choose among a table's columns, and {source.origin} is no table."
        )
    if source.labels is not None and spec.label is not None:
        raise InputError("Give either a label column or a pair (X, y), not both.")
    train = _typed(source, spec)
    if spec.test is None:
        return train, None if spec.test_fraction else train.test, train.width
    test = _open(spec.test, spec, "The test data")
    if isinstance(test, Rows):
        test = test.test or test
        if train.first_index is not None and test.first_index is not None:
            from harness.data.readers.libsvm import aligned

            wide_train, wide_test = aligned(train, test)
            return wide_train, wide_test, train.width
    elif train.layout is None and test.labels is None:
        test = _typed(test, spec)
    return train, conformed(test, train.layout, train.width, labelled=True), train.width


def conformed(source: "Rows | Table", layout: Layout | None, width: int, labelled: bool) -> Rows:
    """Rows with the training data's columns."""
    if (
        isinstance(source, Rows)
        and not source.text
        and not (layout and layout.text)
        and source.width == width
    ):
        return source
    from harness.data.tables import columns, table

    if isinstance(source, Rows):
        if layout is None or source.sparse or source.text:
            raise _mismatch(source, width + len(layout.text if layout else ()))
        source = replace(table.of_array(source.origin, source.numbers / source.divisor), labels=source.labels)
    names = table.positions(width)
    return columns.later_rows(source, layout or Layout(names, False, None, names, (), None), labelled)


def _mismatch(rows: Rows, width: int) -> InputError:
    text = f" and {len(rows.text)} of text" if rows.text else ""
    return InputError(
        f"{rows.origin} has {rows.width:,} feature columns{text}, but the training data has {width:,}."
    )


def _typed(source: "Rows | Table", spec: DataSpec) -> Rows:
    if isinstance(source, Rows):
        return source
    from harness.data.tables import columns

    return columns.training_rows(source, spec)


def _open(source: Any, spec: DataSpec, origin: str) -> "Rows | Table":
    if paths.is_builtin(source):
        rows: Rows | Table = import_module(f"harness.data.sets.{BUILTIN[source].reader}").read(source, spec)
        return rows
    if isinstance(source, str | os.PathLike):
        path = paths.existing(source)
        return idx.read(path) if path.is_dir() else files.read(path, spec)
    if is_frame(source):
        return arrays.features(origin, source)
    if isinstance(source, tuple | list) and len(source) == 2:
        return arrays.labelled(origin, *source)
    raise InputError(
        f"{origin} must be a built-in name, path, DataFrame or pair (X, y), not {type(source).__name__}."
    )
