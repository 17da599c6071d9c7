"""Read a file of any supported format as a table of cells, as they were typed.

Each format's reader yields records, which are gathered into batches. The command streams the
batches, so that its memory does not grow with the file. The page and Python stack them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import pandas as pd

from absa_demo.data.files.delimited import read_delimited, read_plain_text
from absa_demo.data.files.grid import Record, read_grid
from absa_demo.data.files.json_records import read_json
from absa_demo.data.files.parquet import read_parquet
from absa_demo.data.files.source import (
    MAX_ROWS,
    NO_OPTIONS,
    FileOptions,
    Source,
    StrPath,
    is_paperwork,
    read_source,
    require_size,
    unzip,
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
_NOT_STREAMED = ("workbook", "zip")
_BATCH_ROWS, _BATCH_CHARACTERS = 2000, 1_000_000
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 20_000, 20_000_000


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)  # what was skipped or assumed
    origin: str | None = None  # the column added to say which sheet or file a row is from
    characters: int = 0  # in its cells, as read from a file
    encoding: str | None = None  # None for a format that has none to guess, such as XLSX


def read_table(
    source: StrPath | Source | Table, options: FileOptions = NO_OPTIONS, max_rows: int = MAX_ROWS
) -> Table:
    """Read a whole file, with all the sheets of a workbook or all the files of a zip."""
    if isinstance(source, Table):
        return source
    if not isinstance(source, Source):
        source = read_source(source, options)
    source.require_small()
    name, notes = source.name, list[str]()
    if source.format == "zip":
        members = data_files(name, unzip(source), notes)
        files = (read_table(member, max_rows=max_rows) for member in members)
        table = _stack(name, files, max_rows, origin="file")
    elif source.format == "workbook":
        sheets = (
            _stack(title, _batches(title, read_grid(title, rows, notes, source.options)), max_rows)
            for title, rows in read_sheets(source, max_rows).items()
        )
        table = _stack(name, sheets, max_rows, origin="sheet")
    else:
        table = _stack(name, _batches(name, _read_records(source, notes)), max_rows)
    if table.frame.empty:
        raise InputError(f"{name} has no rows of data.")
    return replace(table, notes=notes + table.notes, encoding=source.encoding or table.encoding)


def read_sample(source: Source | Table) -> Table:
    """Return rows from all over a file, with every column. What cannot be streamed comes whole."""
    if isinstance(source, Table) or source.format in _NOT_STREAMED:
        return read_table(source)
    notes: list[str] = []
    names: dict[str, None] = {}
    sample: list[Record] = []
    size, stride = 0, 1
    for row, record in enumerate(_read_records(source, notes)):
        if _add_names(source.name, names, record) or row % stride == 0:
            sample.append(record)
            size += _characters(record) + len(names)
        if len(sample) > _SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
            sample, size, stride = sample[::2], size // 2, 2 * stride
    if not names:
        raise InputError(f"{source.name} has no rows of data.")
    return Table(source.name, _frame(sample, names), notes, encoding=source.encoding)


def read_batches(source: Source | Table, columns: list[str]) -> Iterable[Table]:
    """Return a file's rows in batches with these columns. What cannot be streamed comes whole."""
    if isinstance(source, Table) or source.format in _NOT_STREAMED:
        return [read_table(source)]
    return _batches(source.name, _read_records(source, []), columns)


def data_files(name: str, sources: list[Source], notes: list[str]) -> list[Source]:
    """Return the files of a zip or folder that can hold reviews, and name the others in `notes`."""
    kept, skipped = [], defaultdict(list)
    for source in sources:
        if is_paperwork(source.name):
            skipped["a read-me or licence"].append(source.name)
        elif source.is_empty():
            skipped["empty"].append(source.name)
        elif source.suffix is None:
            skipped["not in a format that can be read"].append(source.name)
        else:
            kept.append(source)
    if not kept:
        raise InputError(f"{name} holds no files with data. Use {FORMATS}.")
    notes += [f"Skipped in {name}, as {why}: {listed(names)}." for why, names in skipped.items()]
    return kept


def _read_records(source: Source, notes: list[str]) -> Iterator[Record]:
    match source.format:
        case "delimited":
            return read_delimited(source, notes)
        case "text":
            return read_plain_text(source, notes)
        case "json":
            return read_json(source, notes)
        case "parquet":
            return read_parquet(source)
        case "xml":
            return ({"id": each.id, "text": each.text} for each in read_xml_texts(source))
    raise InputError(f"{source.name} is not in a format that can be read. Use {FORMATS}.")


def _batches(name: str, records: Iterable[Record], columns: Iterable[str] = ()) -> Iterator[Table]:
    """Gather records into small tables. Each has `columns`, and any others that were met so far."""
    names, batch, characters = dict.fromkeys(columns), [], 0
    for record in records:
        _add_names(name, names, record)
        batch.append(record)
        characters += _characters(record)
        if len(batch) == _BATCH_ROWS or characters + len(batch) * len(names) > _BATCH_CHARACTERS:
            yield Table(name, _frame(batch, names), characters=characters)
            batch, characters = [], 0
    if batch:
        yield Table(name, _frame(batch, names), characters=characters)


def _add_names(name: str, names: dict[str, None], record: Record) -> bool:
    """Add a record's fields to the names of a table's columns, and say if any was new."""
    if is_new := not record.keys() <= names.keys():
        names |= dict.fromkeys(record)
        require_size(name, columns=len(names))
    return is_new


def _characters(record: Record) -> int:
    return sum([len(cell) for cell in record.values() if isinstance(cell, str | bytes)])


def _frame(records: list[Record], names: dict[str, None]) -> pd.DataFrame:
    return pd.DataFrame({name: [r.get(name) for r in records] for name in names}, dtype=object)


def _stack(name: str, parts: Iterable[Table], max_rows: int, origin: str | None = None) -> Table:
    """Put tables one below the other. If there are several, the column `origin` names each."""
    tables, frames = [], []
    columns: set[str] = set()
    spellings: dict[str, str] = {}  # of the columns: `Review` and `review` are one
    rows = size = 0
    for table in (part for part in parts if not part.frame.empty):
        names = [spellings.setdefault(column.lower(), column) for column in table.frame.columns]
        frame = table.frame.set_axis(names, axis=1) if len({*names}) == len(names) else table.frame
        columns.update(frame.columns)
        rows, size = rows + len(frame), size + table.characters
        require_size(name, rows=rows, columns=len(columns), characters=size, max_rows=max_rows)
        tables.append(table)
        frames.append(frame)
    if len(tables) < 2:
        return replace(tables[0], name=name) if tables else Table(name, pd.DataFrame())
    stacked = pd.concat(frames, ignore_index=True)
    if origin:
        origin = unused_name(origin, columns)
        stacked[origin] = [table.name for table in tables for _ in range(len(table.frame))]
    notes = [note for table in tables for note in table.notes]
    encodings = dict.fromkeys(table.encoding for table in tables if table.encoding)
    return Table(name, stacked, notes, origin, size, ", ".join(encodings) or None)
