"""Read a file of any supported format as a table of cells as they were typed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile, islice
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from absa_demo.data.files.delimited import read_delimited
from absa_demo.data.files.grid import Record, find_header, read_grid, without_trailing_blanks
from absa_demo.data.files.json_records import read_json
from absa_demo.data.files.parquet import read_parquet
from absa_demo.data.files.source import (
    FORMAT_SUFFIXES,
    MAX_ROWS,
    Source,
    StrPath,
    is_paperwork,
    is_zip,
    read_source,
    require_table_size,
    require_unpacked_size,
    require_width,
    unpack,
)
from absa_demo.data.files.workbooks import read_sheets
from absa_demo.data.files.xml_texts import read_xml_texts
from absa_demo.schema import InputError
from absa_demo.text.names import unused_name
from absa_demo.text.wording import listed

FORMATS = (
    "CSV, TSV, XLSX, XLS, ODS, JSON, JSON Lines, Parquet, plain text, SemEval XML, "
    "or a zip of these"
)
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_xml(source: Source) -> bool:
    return source.has_suffix(".xml") or source.start()[:100].lstrip().startswith(b"<?xml")


def is_workbook(source: Source) -> bool:
    if source.has_suffix(".xls", ".csv"):  # exports often give the one name to the other
        return source.start().startswith(_WORKBOOK_STARTS)
    return source.has_suffix(".xlsx", ".xlsm", ".xlsb", ".ods")


def encoding_of(source: Source) -> str | None:
    """Return the encoding in which a file is read, or None if its format leaves no doubt."""
    is_binary = is_workbook(source) or source.has_suffix(".parquet", ".zip")
    return None if is_binary else source.encoding


def data_files(name: str, sources: list[Source]) -> tuple[list[Source], list[str]]:
    """Return the files of a zip or folder that can hold reviews, and notes that name the others."""
    kept, skipped = [], defaultdict(list)
    for source in sources:
        if is_paperwork(source.name):
            skipped["a read-me or licence"].append(source.name)
        elif source.is_empty():
            skipped["empty"].append(source.name)
        elif PurePosixPath(source.name).suffix and not source.has_suffix(*FORMAT_SUFFIXES):
            skipped["not in a format that can be read"].append(source.name)
        else:
            kept.append(source)
    if not kept:
        raise InputError(f"{name} holds no files with data. Use {FORMATS}.")
    return kept, [
        f"Skipped in {name}, as {why}: {listed(names)}." for why, names in skipped.items()
    ]


def read_records(source: Source, notes: list[str]) -> Iterator[Record]:
    """Read any file but a workbook or a zip. What was skipped or assumed is added to `notes`."""
    if source.has_suffix(".parquet"):
        return read_parquet(source)
    if (
        source.has_suffix(".xls")
        and next(filter(str.strip, source.lines()), "").lstrip()[:1] == "<"
    ):
        raise InputError(
            f"{source.name} is a web page or XML, despite its name. "
            "Open it in a spreadsheet and save it as XLSX."
        )
    if is_xml(source):
        return ({"id": each.id, "text": each.text} for each in read_xml_texts(source))
    if source.has_suffix(".json", ".jsonl", ".ndjson"):
        return read_json(source, notes)
    if source.has_suffix(".csv", ".tsv", ".tab", ".xls"):
        return read_grid(source.name, read_delimited(source), notes, source.header_row)
    if source.has_suffix(".txt", ".text") or not PurePosixPath(source.name).suffix:
        return _read_plain_text(source, notes)
    raise InputError(f"{source.name} is not in a format that can be read. Use {FORMATS}.")


def _read_plain_text(source: Source, notes: list[str]) -> Iterator[Record]:
    """Read a review per line, unless it is the tab-separated text that spreadsheets save."""

    def lines() -> Iterator[str]:
        return (line[:-1] for line in dropwhile("\n".__eq__, source.lines()))

    head = [line.split("\t") for line in islice(lines(), 200)]
    is_table = head and len(head[0]) > 1 and (header := find_header(head)) and header.start == 0
    if is_table or source.header_row:
        return read_grid(source.name, read_delimited(source), notes, source.header_row)
    return ({"text": text} for [text] in without_trailing_blanks([line] for line in lines()))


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
