"""Read Parquet as records, a batch at a time."""

from collections.abc import Iterator
from typing import Any

from absa_demo.data.files.grid import Record
from absa_demo.data.files.source import MAX_UNPACKED_BYTES, MEGABYTE, Source
from absa_demo.schema import InputError

_BATCH_ROWS = 1000


def read_parquet(source: Source) -> Iterator[Record]:
    import pyarrow
    from pyarrow import parquet

    try:
        with source.open() as raw:
            # As dictionaries, a string that repeats is held only once, however long it is.
            names = parquet.read_schema(raw).names
            file = parquet.ParquetFile(raw, read_dictionary=names, buffer_size=MEGABYTE)
            for number in range(file.num_row_groups):
                if file.metadata.row_group(number).total_byte_size > MAX_UNPACKED_BYTES:
                    raise InputError(
                        f"A row group of {source.name} unpacks to over "
                        f"{MAX_UNPACKED_BYTES // MEGABYTE} MB. Save it with smaller ones."
                    )
            names = [name for name in names if not name.startswith("__index_level_")]
            for batch in file.iter_batches(_BATCH_ROWS, columns=names, use_threads=False):
                for row in zip(*map(_cells, batch.columns), strict=True):
                    yield dict(zip(names, row, strict=True))
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{source.name} cannot be read as Parquet: {error}") from error


def _cells(column: Any) -> list[Any]:
    if not hasattr(column, "dictionary"):
        return list(column.to_pylist())
    places = column.indices.to_pylist()
    values = {at: column.dictionary[at].as_py() for at in set(places) - {None}}
    return list(map(values.get, places))
