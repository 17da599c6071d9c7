"""Any supported file to one table of cells as they were typed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from absa_demo.data.files import (
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    MEGABYTE,
    Source,
    StrPath,
    read_source,
    require_table_size,
    unpack,
)
from absa_demo.data.formats import is_workbook, read_records, read_sheets
from absa_demo.data.grid import read_grid
from absa_demo.data.headers import unused_name
from absa_demo.schema import InputError


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)  # what was skipped or assumed
    origin: str | None = None  # the column added to say which sheet or file a row is from


def read_table(path: StrPath, max_rows: int = MAX_ROWS) -> Table:
    return unpack_table(read_source(path), max_rows)


def unpack_table(source: Source, max_rows: int = MAX_ROWS) -> Table:
    tables = [read_source_table(each, max_rows) for each in unpack(source)]
    table = _stack(source.name, tables, "file")
    require_table_size(table.name, *table.frame.shape, max_rows)
    return table


def read_source_table(source: Source, max_rows: int = MAX_ROWS) -> Table:
    source.require_size()
    if is_workbook(source):
        table = _stack(source.name, list(_sheets(source, max_rows)), "sheet")
    else:
        notes: list[str] = []
        table = Table(source.name, _collect(source, read_records(source, notes), max_rows), notes)
    if table.frame.empty:
        raise InputError(f"{source.name} has no rows of data.")
    return table


def _sheets(source: Source, max_rows: int) -> Iterator[Table]:
    for title, grid in read_sheets(source).items():
        notes: list[str] = []
        frame = _collect(source, read_grid(title, grid, notes), max_rows)
        if not frame.empty:
            yield Table(title, frame, notes)


def _collect(source: Source, records: Iterable[dict[str, Any]], max_rows: int) -> pd.DataFrame:
    """Records need not all have the same fields."""
    columns: dict[str, list[Any]] = {}
    size = 0
    for row, record in enumerate(records):
        if not record.keys() <= columns.keys():
            require_table_size(source.name, row + 1, len(record.keys() | columns.keys()), max_rows)
            columns |= {name: [None] * row for name in record if name not in columns}
        require_table_size(source.name, row + 1, len(columns), max_rows)
        for name, cells in columns.items():
            cells.append(record.get(name))
        size += characters_in(record)
        if size > MAX_UNPACKED_BYTES:
            raise InputError(f"{source.name} unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB.")
    return pd.DataFrame(columns, dtype=object)


def characters_in(record: dict[str, Any]) -> int:
    return sum([len(cell) for cell in record.values() if isinstance(cell, str | bytes)])


def _stack(name: str, tables: list[Table], origin: str) -> Table:
    """Sheets or files, one below the other. Names that differ only in case are one column."""
    if len(tables) < 2:
        return tables[0] if tables else Table(name, pd.DataFrame())
    spellings: dict[str, str] = {}
    frames = []
    for table in tables:
        names = [spellings.setdefault(column.lower(), column) for column in table.frame.columns]
        distinct = len(set(names)) == len(names)
        frames.append(table.frame.set_axis(names, axis=1) if distinct else table.frame)
    columns = {column for frame in frames for column in frame.columns}
    require_table_size(name, sum(map(len, frames)), len(columns))
    stacked = pd.concat(frames, ignore_index=True)
    origin = unused_name(origin, columns)
    stacked[origin] = [table.name for table in tables for _ in range(len(table.frame))]
    return Table(name, stacked, [note for table in tables for note in table.notes], origin)
