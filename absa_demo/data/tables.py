"""Any supported file to one table of cells as they were typed."""

import io
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from absa_demo.data.delimited import read_delimited, split_lines
from absa_demo.data.files import (
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    MEGABYTE,
    Source,
    StrPath,
    open_archive,
    read_sources,
    require_table_size,
)
from absa_demo.data.headers import find_header, is_blank
from absa_demo.data.json_records import read_json
from absa_demo.data.semeval import read_semeval
from absa_demo.schema import InputError

FORMATS = "CSV, TSV, XLSX, JSON, JSON Lines, Parquet, plain text, SemEval XML, or a zip of these"


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)  # what was skipped or assumed
    origin: str | None = None  # the column added to say which sheet or file a row is from


def read_table(path: StrPath, max_rows: int = MAX_ROWS) -> Table:
    sources = read_sources(path)
    tables = [read_source_table(source) for source in sources]
    table = _stack(sources[0].name, tables, "file")
    require_table_size(table.name, *table.frame.shape, max_rows)
    return table


def is_xml(source: Source) -> bool:
    return source.has_suffix(".xml") or source.data[:100].lstrip().startswith(b"<?xml")


def read_source_table(source: Source) -> Table:
    if source.has_suffix(".xlsx", ".xlsm"):
        table = _stack(source.name, list(_read_sheets(source)), "sheet")
    elif source.has_suffix(".parquet"):
        table = Table(source.name, _read_parquet(source))
    elif is_xml(source):
        rows = [(record.id, record.text) for record in read_semeval(source)]
        table = Table(source.name, pd.DataFrame(rows, columns=["id", "text"], dtype=object))
    elif source.has_suffix(".json", ".jsonl", ".ndjson"):
        table = Table(source.name, read_json(source))
    elif source.has_suffix(".csv", ".tsv", ".tab"):
        table = _from_grid(source.name, read_delimited(source.name, source.text()))
    elif source.has_suffix(".txt", ".text") or "." not in source.name:
        table = _read_plain_text(source)
    else:
        raise InputError(f"{source.name} is not in a format that can be read. Use {FORMATS}.")
    if table.frame.empty:
        raise InputError(f"{source.name} has no rows of data.")
    return table


def unused_name(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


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


def _from_grid(name: str, rows: Sequence[Sequence[Any]]) -> Table:
    """Find the header, and set the rows below it under its names."""
    notes = []
    end = len(rows)
    while end and all(map(is_blank, rows[end - 1])):
        end -= 1
    at = find_header(rows[:end])
    if at is None:
        header: Sequence[Any] = [None] * max(map(len, rows[:end]), default=0)
        first = next((i for i, row in enumerate(rows) if not all(map(is_blank, row))), 0)
        notes.append(f"{name} has no header row, so its first row is read as data.")
    else:
        header, first = rows[at], at + 1
        if titles := sum(not all(map(is_blank, row)) for row in rows[:at]):
            notes.append(f"Skipped above the header of {name}: {titles} line(s).")
    width = len(header)
    require_table_size(name, end - first, width)
    body, repeats = [], 0
    for number, row in enumerate(rows[first:end], first + 1):
        if len(row) > width and not all(map(is_blank, row[width:])):
            raise InputError(
                f"Row {number} of {name} has {len(row)} cells, and the header has {width}. "
                f"A separator inside a text may lack its quotes: {str(list(row))[:150]}"
            )
        if row == header:
            repeats += 1
        else:
            body.append([*row[:width], *[None] * (width - len(row))])
    if repeats:
        notes.append(f"Skipped in {name}: {repeats} repeat(s) of the header.")
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        typed = f"column {number}" if is_blank(cell) else str(cell).strip()
        names[unused_name(typed, names)] = None
    return Table(name, pd.DataFrame(body, columns=list(names), dtype=object), notes)


def _read_plain_text(source: Source) -> Table:
    """One review per line, unless it is the tab-separated text that spreadsheets save."""
    text = source.text()
    lines = split_lines(text.strip("\r\n"))
    if "\t" in lines[0] and find_header([line.split("\t") for line in lines[:200]]) == 0:
        return _from_grid(source.name, read_delimited(source.name, text))
    return Table(source.name, pd.DataFrame({"text": lines}, dtype=object))


def _read_sheets(source: Source) -> Iterator[Table]:
    import openpyxl  # slow to import, and most files are not workbooks

    with open_archive(source):  # a workbook is a zip, so the same limits hold
        pass
    grids: dict[str, list[list[Any]]] = {}
    cells = 0
    try:
        book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # many writers declare a wrong size
            grid = grids.setdefault(sheet.title, [])
            for row in sheet.iter_rows(values_only=True):
                cells += len(row)
                require_table_size(source.name, 1, cells)
                require_table_size(source.name, len(grid), 1)
                grid.append(list(row))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no common class for a damaged file
        raise InputError(f"{source.name} cannot be read as an XLSX workbook: {error}") from error
    for title, grid in grids.items():
        # A sheet has no separators to go wrong: a cell beyond the header is a nameless column.
        width = max(map(len, grid), default=0)
        require_table_size(source.name, len(grid), width)
        table = _from_grid(title, [row + [None] * (width - len(row)) for row in grid])
        if not table.frame.empty:
            yield table


def _read_parquet(source: Source) -> pd.DataFrame:
    import pyarrow
    from pyarrow import parquet

    try:
        # As dictionaries, repeated strings stay small until their real size is known.
        names = parquet.read_schema(io.BytesIO(source.data)).names
        file = parquet.ParquetFile(io.BytesIO(source.data), read_dictionary=names)
        about = file.metadata
        require_table_size(source.name, about.num_rows, about.num_columns)
        unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        if unpacked > MAX_UNPACKED_BYTES:
            raise InputError(f"{source.name} unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB.")
        table = file.read()
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{source.name} cannot be read as Parquet: {error}") from error
    columns = {}
    for name in table.column_names:
        if not name.startswith("__index_level_"):
            is_text = pyarrow.types.is_dictionary(table[name].type)
            columns[name] = table[name].to_pandas() if is_text else table[name].to_pylist()
    return pd.DataFrame(columns, dtype=object)
