"""Any supported file to one table of cells as they were typed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from absa_demo.data.files.formats import is_workbook, read_records, read_sheets
from absa_demo.data.files.grid import read_grid
from absa_demo.data.files.headers import unused_name
from absa_demo.data.files.source import (
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    MEGABYTE,
    Source,
    StrPath,
    read_source,
    require_table_size,
    require_width,
    unpack,
)
from absa_demo.schema import InputError


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)  # what was skipped or assumed
    origin: str | None = None  # the column added to say which sheet or file a row is from
    characters: int = 0  # in its cells, as read from a file


def read_table(path: StrPath, max_rows: int = MAX_ROWS) -> Table:
    return unpack_table(read_source(path), max_rows)


def unpack_table(source: Source, max_rows: int = MAX_ROWS) -> Table:
    tables = (read_source_table(each, max_rows) for each in unpack(source))
    return _stack(source.name, _within_limits(source.name, tables, max_rows), "file")


def read_source_table(source: Source, max_rows: int = MAX_ROWS) -> Table:
    source.require_size()
    if is_workbook(source):
        sheets = _within_limits(source.name, _sheets(source, max_rows), max_rows)
        table = _stack(source.name, sheets, "sheet")
    else:
        notes: list[str] = []
        table = _collect(source, source.name, read_records(source, notes), notes, max_rows)
    if table.frame.empty:
        raise InputError(f"{source.name} has no rows of data.")
    return table


def _sheets(source: Source, max_rows: int) -> Iterator[Table]:
    for title, grid in read_sheets(source).items():
        notes: list[str] = []
        table = _collect(source, title, read_grid(title, grid, notes), notes, max_rows)
        if not table.frame.empty:
            yield table


def _collect(
    source: Source, title: str, records: Iterable[dict[str, Any]], notes: list[str], max_rows: int
) -> Table:
    """Records need not all have the same fields."""
    columns: dict[str, list[Any]] = {}
    size = 0
    for row, record in enumerate(records):
        if not record.keys() <= columns.keys():
            new = [name for name in record if name not in columns]
            require_width(source.name, len(columns) + len(new))
            require_table_size(source.name, row + 1, len(columns) + len(new), max_rows)
            columns |= {name: [None] * row for name in new}
        require_table_size(source.name, row + 1, len(columns), max_rows)
        for name, cells in columns.items():
            cells.append(record.get(name))
        size += characters_in(record)
        _require_characters(source.name, size)
    return Table(title, pd.DataFrame(columns, dtype=object), notes, characters=size)


def _require_characters(name: str, characters: int) -> None:
    if characters > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB.")


def _within_limits(name: str, tables: Iterable[Table], max_rows: int) -> list[Table]:
    """The limits hold for all the sheets or files together, so stop at the first one past them."""
    kept = []
    rows = width = characters = 0
    for table in tables:
        rows, width = rows + len(table.frame), max(width, table.frame.shape[1])
        characters += table.characters
        require_table_size(name, rows, width, max_rows)
        _require_characters(name, characters)
        kept.append(table)
    return kept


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
    notes = [note for table in tables for note in table.notes]
    return Table(name, stacked, notes, origin, sum(table.characters for table in tables))
