"""Parquet files."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from harness.data.limits import check_cells, check_size
from harness.data.readers.packing import parsing
from harness.data.tables.table import Table


def read(origin: str, data: bytes) -> Table:
    with parsing(origin, "Parquet"):
        metadata = pq.read_metadata(pa.BufferReader(data))
        check_cells(origin, metadata.num_rows, metadata.num_columns, "Save fewer rows or columns.")
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        # A run of equal values takes no room even before compression, so count a byte for each.
        check_size(
            origin, sum(max(chunk.total_uncompressed_size, chunk.num_values) for chunk in chunks), len(data)
        )
        schema = metadata.schema.to_arrow_schema()
        # As a dictionary, a long text is held once however many rows repeat it.
        file = pq.ParquetFile(
            pa.BufferReader(data), read_dictionary=[chunk.path_in_schema for chunk in chunks]
        )
        table = file.read(use_threads=False)
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        kept = [position for position, name in enumerate(schema.names) if name not in index]
        return Table(
            origin,
            tuple(schema.names[position] for position in kept),
            tuple(table.column(position).combine_chunks() for position in kept),
            np.arange(1, table.num_rows + 1),
            categorical=frozenset(field.name for field in schema if pa.types.is_dictionary(field.type)),
        )
