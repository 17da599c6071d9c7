"""Read Parquet as records, a batch at a time."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from absa_demo.data.files.grid import Record
from absa_demo.data.files.source import (
    MAX_NODES,
    MAX_UNPACKED_BYTES,
    MEGABYTE,
    Source,
    require_size,
)
from absa_demo.schema import InputError
from absa_demo.text.names import distinct_names

_BATCH_ROWS = 1000
_BYTES_PER_ITEM = 4  # a large file may have as many items as it has room for floats


def read_parquet(source: Source) -> Iterator[Record]:
    import pyarrow
    from pyarrow import parquet

    try:
        with source.open() as raw:
            # As dictionaries, a string that repeats is held only once, however long it is.
            leaves = [column.path for column in parquet.read_metadata(raw).schema]
            file = parquet.ParquetFile(raw, read_dictionary=leaves, buffer_size=MEGABYTE)
            _require_declared_size(source.name, file.metadata, raw.seek(0, io.SEEK_END))
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                require_size(source.name, characters=sum(map(_string_bytes, batch.columns)))
                yield from _records(pyarrow.Table.from_batches([batch]))
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{source.name} cannot be read as Parquet: {error}") from error


def _require_declared_size(name: str, metadata: Any, file_bytes: int) -> None:
    """Refuse a file by what it declares, since a few bytes can stand for millions of items."""
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    if any(group.total_byte_size > MAX_UNPACKED_BYTES for group in groups):
        raise InputError(
            f"A row group of {name} unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB. "
            "Save it with smaller ones."
        )
    columns = (group.column(at) for group in groups for at in range(group.num_columns))
    items = sum(column.num_values for column in columns) - metadata.num_rows * metadata.num_columns
    if items > (limit := max(MAX_NODES, file_bytes // _BYTES_PER_ITEM)):
        raise InputError(
            f"{name} has over {limit:,} items in lists. Save it without those columns."
        )


def _string_bytes(column: Any) -> int:
    """Return the size of a column's strings, with each repeat counted."""
    import pyarrow
    from pyarrow import compute

    if pyarrow.types.is_nested(column.type):
        is_struct = pyarrow.types.is_struct(column.type)
        return sum(map(_string_bytes, column.flatten() if is_struct else [column.values]))
    if not hasattr(column, "dictionary"):
        return 0
    return compute.binary_length(column.dictionary).take(column.indices).sum().as_py() or 0


def _records(table: Any) -> list[Record]:
    """Return the rows. Nested fields become columns such as `user.name`, as they do in JSON."""
    while (flatter := table.flatten()).schema != table.schema:
        table = flatter
    names = distinct_names(table.column_names)
    kept = [name for name in names if not name.startswith("__index_level_")]  # pandas' row numbers
    table = table.from_arrays(list(map(_decoded, table.columns)), names)
    return list(table.select(kept).to_pylist())


def _decoded(column: Any) -> Any:
    """Return a column of bytes as text if it is UTF-8, which is how Hive and Impala store text."""
    is_bytes = str(getattr(column.type, "value_type", "")) in ("binary", "large_binary")
    with suppress(ValueError, NotImplementedError):  # a picture, or a list
        return column.cast("large_string") if is_bytes else column
    return column
