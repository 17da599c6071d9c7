"""Read a file of any supported format whole, as one table of cells as they were typed."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from absa_demo.data.files.archives import is_zip, unpack
from absa_demo.data.files.formats import data_files, encoding_of, is_workbook, read_records
from absa_demo.data.files.grid import Record, read_grid
from absa_demo.data.files.headers import unused_name
from absa_demo.data.files.source import (
    MAX_ROWS,
    Source,
    StrPath,
    read_source,
    require_table_size,
    require_unpacked_size,
    require_width,
)
from absa_demo.data.files.workbooks import read_sheets
from absa_demo.schema import InputError


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)  # what was skipped or assumed
    origin: str | None = None  # the column added to say which sheet or file a row is from
    characters: int = 0  # in its cells, as read from a file
    encoding: str | None = None  # None for a format that has none to guess, such as XLSX


def read_table(
    path: StrPath,
    max_rows: int = MAX_ROWS,
    encoding: str | None = None,
    header_row: int | None = None,
) -> Table:
    return unpack_table(read_source(path, encoding, header_row), max_rows)


def unpack_table(source: Source, max_rows: int = MAX_ROWS) -> Table:
    """Read a file or, for a zip, all the files in it."""
    if not is_zip(source):
        return read_source_table(source, max_rows)
    members, notes = data_files(source.name, unpack(source))
    tables = (read_source_table(member, max_rows) for member in members)
    table = _stack(source.name, tables, "file", max_rows)
    return replace(table, notes=[*notes, *table.notes])


def read_source_table(source: Source, max_rows: int = MAX_ROWS) -> Table:
    source.require_size()
    notes: list[str] = []
    if is_workbook(source):
        sheets = (
            _collect(source, title, read_grid(title, rows, notes, source.header_row), max_rows)
            for title, rows in read_sheets(source).items()
        )
        table = _stack(source.name, sheets, "sheet", max_rows)
    else:
        table = _collect(source, source.name, read_records(source, notes), max_rows)
    if table.frame.empty:
        raise InputError(f"{source.name} has no rows of data.")
    return replace(table, name=source.name, notes=notes)


def _collect(source: Source, title: str, records: Iterable[Record], max_rows: int) -> Table:
    """Gather records, which need not all have the same fields, into a table."""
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
        require_unpacked_size(source.name, size)
    frame = pd.DataFrame(columns, dtype=object)
    return Table(title, frame, characters=size, encoding=encoding_of(source))


def characters_in(record: Record) -> int:
    return sum([len(cell) for cell in record.values() if isinstance(cell, str | bytes)])


def _stack(name: str, parts: Iterable[Table], origin: str, max_rows: int) -> Table:
    """Put sheets or files one below the other. Names that differ only in case are one column."""
    tables = []
    rows = width = characters = 0
    for table in (part for part in parts if not part.frame.empty):
        # The limits hold for all of them together, so stop at the first one past a limit.
        rows, width = rows + len(table.frame), max(width, table.frame.shape[1])
        require_table_size(name, rows, width, max_rows)
        require_unpacked_size(name, characters := characters + table.characters)
        tables.append(table)
    if len(tables) < 2:
        return tables[0] if tables else Table(name, pd.DataFrame())
    spellings: dict[str, str] = {}
    frames = []
    for table in tables:
        names = [spellings.setdefault(column.lower(), column) for column in table.frame.columns]
        distinct = len(set(names)) == len(names)
        frames.append(table.frame.set_axis(names, axis=1) if distinct else table.frame)
    columns = {column for frame in frames for column in frame.columns}
    require_table_size(name, rows, len(columns))
    stacked = pd.concat(frames, ignore_index=True)
    origin = unused_name(origin, columns)
    stacked[origin] = [table.name for table in tables for _ in range(len(table.frame))]
    notes = [note for table in tables for note in table.notes]
    encodings = dict.fromkeys(table.encoding for table in tables if table.encoding)
    return Table(name, stacked, notes, origin, characters, ", ".join(encodings) or None)
