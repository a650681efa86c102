"""The sets that ship inside scikit-learn."""

from dataclasses import replace

from sklearn import datasets

from harness.data.rows import Rows
from harness.data.spec import DataSpec
from harness.data.tables.table import Table, column_of, of_array
from harness.data.words import Words


def read(name: str, spec: DataSpec) -> Rows | Table:
    bunch = getattr(datasets, "load_" + name.replace("-", "_"))()
    if name == "digits":
        return Rows(name, bunch.data, Words.of_numbers(bunch.target), divisor=16, image_shape=(8, 8))
    table = of_array(name, bunch.data)
    target = column_of(bunch.target_names[bunch.target].tolist())
    return replace(
        table, names=(*map(str, bunch.feature_names), "target"), columns=(*table.columns, target), named=True
    )
