"""NumPy archives that hold X and y, and perhaps X_test and y_test."""

import io
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from harness.data.readers import arrays
from harness.data.readers.packing import parsing
from harness.data.rows import Rows
from harness.data.words import listing
from harness.errors import InputError

if TYPE_CHECKING:
    from harness.data.tables.table import Table


def read(origin: str, data: bytes) -> "Rows | Table":
    with (
        parsing(origin, "arrays of numbers or strings"),
        np.load(io.BytesIO(data), allow_pickle=False) as file,
    ):
        if not {"X", "y"} <= set(file):
            raise InputError(
                f"{origin} holds {listing(file) or 'nothing'}, but not X and y. "
                "Save it with numpy.savez(path, X=X, y=y), or unpack it if it is a zip of data files."
            )
        rows = arrays.labelled(origin, file["X"], file["y"])
        if isinstance(rows, Rows) and {"X_test", "y_test"} <= set(file):
            test = arrays.labelled(f"{origin} (X_test)", file["X_test"], file["y_test"])
            if not isinstance(test, Rows):
                raise InputError(f"{origin}: X holds numbers, but X_test does not.")
            return replace(rows, test=test)
        return rows
