"""A file of any size as a series of small tables, so that memory does not follow its length."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from absa_demo.data.files.archives import is_zip
from absa_demo.data.files.formats import encoding_of, is_workbook, read_records
from absa_demo.data.files.grid import Record
from absa_demo.data.files.source import Source, require_width
from absa_demo.data.files.tables import Table, characters_in, unpack_table
from absa_demo.schema import InputError

_BATCH_ROWS, _BATCH_CHARACTERS = 2000, 1_000_000
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 20_000, 20_000_000


def _whole_table(origin: Source | Table) -> Table | None:
    if isinstance(origin, Table):
        return origin
    return unpack_table(origin) if is_workbook(origin) or is_zip(origin) else None


def sample_table(origin: Source | Table) -> Table:
    """Return rows from all over a file, with every column."""
    if whole := _whole_table(origin):
        return whole
    assert isinstance(origin, Source)
    notes: list[str] = []
    names: dict[str, None] = {}
    sample: list[Record] = []
    size, stride = 0, 1
    for row, record in enumerate(read_records(origin, notes)):
        is_new = not record.keys() <= names.keys()
        if is_new:
            names |= dict.fromkeys(record)
            require_width(origin.name, len(names))
        if is_new or row % stride == 0:
            sample.append(record)
            size += characters_in(record) + len(names)
        if len(sample) > _SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
            sample, size, stride = sample[::2], size // 2, 2 * stride
    if not names:
        raise InputError(f"{origin.name} has no rows of data.")
    return Table(origin.name, _frame(sample, names), notes, encoding=encoding_of(origin))


def read_batches(origin: Source | Table, names: list[str]) -> Iterator[Table]:
    """Yield a file's rows under these columns: all at once, if its format cannot be streamed."""
    if whole := _whole_table(origin):
        yield whole
        return
    assert isinstance(origin, Source)
    batch, size = [], 0
    for record in read_records(origin, []):
        batch.append(record)
        size += characters_in(record) + len(names)
        if len(batch) == _BATCH_ROWS or size > _BATCH_CHARACTERS:
            yield Table(origin.name, _frame(batch, names))
            batch, size = [], 0
    if batch:
        yield Table(origin.name, _frame(batch, names))


def size_on_disk(origin: Source | Table) -> int | None:
    content = origin.content if isinstance(origin, Source) else None
    return content.stat().st_size if isinstance(content, Path) else None


def _frame(records: list[Record], names: Iterable[str]) -> pd.DataFrame:
    return pd.DataFrame({name: [r.get(name) for r in records] for name in names}, dtype=object)
