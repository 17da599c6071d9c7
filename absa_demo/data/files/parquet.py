"""Read Parquet as records, a batch at a time."""

from collections.abc import Iterator
from typing import Any

from absa_demo.data.files.grid import Record
from absa_demo.data.files.headers import distinct_names
from absa_demo.data.files.source import MAX_UNPACKED_BYTES, MEGABYTE, Source
from absa_demo.schema import InputError

_BATCH_ROWS = 1000


def read_parquet(source: Source) -> Iterator[Record]:
    import pyarrow
    from pyarrow import parquet

    try:
        with source.open() as raw:
            # As dictionaries, a string that repeats is held only once, however long it is.
            leaves = [column.path for column in parquet.read_metadata(raw).schema]
            file = parquet.ParquetFile(raw, read_dictionary=leaves, buffer_size=MEGABYTE)
            for number in range(file.num_row_groups):
                if file.metadata.row_group(number).total_byte_size > MAX_UNPACKED_BYTES:
                    raise InputError(
                        f"A row group of {source.name} unpacks to over "
                        f"{MAX_UNPACKED_BYTES // MEGABYTE} MB. Save it with smaller ones."
                    )
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                yield from _records(pyarrow.Table.from_batches([batch]))
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{source.name} cannot be read as Parquet: {error}") from error


def _records(table: Any) -> Iterator[Record]:
    """Nested fields become columns such as `user.name`, as they do in JSON."""
    while (flatter := table.flatten()).schema != table.schema:
        table = flatter
    columns = {
        name: _cells(column.combine_chunks())
        for name, column in zip(distinct_names(table.column_names), table.columns, strict=True)
        if not name.startswith("__index_level_")
    }
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _cells(column: Any) -> list[Any]:
    if not hasattr(column, "dictionary"):
        return list(column.to_pylist())
    places = column.indices.to_pylist()
    values = {at: column.dictionary[at].as_py() for at in set(places) - {None}}
    return list(map(values.get, places))
