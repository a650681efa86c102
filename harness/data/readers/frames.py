"""pandas DataFrames."""

from typing import Any

import numpy as np
import pyarrow as pa

from harness.data.tables.table import Table, column_of


def read(origin: str, frame: Any) -> Table:
    series = [column for _, column in frame.items()]
    return Table(
        origin,
        tuple(map(str, frame.columns)),
        tuple(map(_column, series)),
        np.arange(1, len(frame) + 1),
        categorical=frozenset(str(column.name) for column in series if column.dtype == "category"),
    )


def _column(series: Any) -> Any:
    if hasattr(series, "sparse"):
        series = series.sparse.to_dense()
    if series.dtype.kind in "biuf" or series.dtype in ("str", "string"):
        return pa.array(series)
    return column_of(series.astype(object).where(series.notna(), None).tolist())
