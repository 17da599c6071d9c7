"""A file of any supported format, as records of cells as they were typed, one at a time."""

from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import Any

from absa_demo.data.files.delimited import read_delimited
from absa_demo.data.files.grid import read_grid, without_trailing_blanks
from absa_demo.data.files.headers import find_header
from absa_demo.data.files.json_records import read_json
from absa_demo.data.files.source import (
    MAX_UNPACKED_BYTES,
    MEGABYTE,
    Source,
    open_archive,
    require_table_size,
)
from absa_demo.data.labels.semeval import read_semeval
from absa_demo.schema import InputError

FORMATS = "CSV, TSV, XLSX, JSON, JSON Lines, Parquet, plain text, SemEval XML, or a zip of these"
Records = Iterator[dict[str, Any]]
_PARQUET_ROWS = 1000


def is_xml(source: Source) -> bool:
    return source.has_suffix(".xml") or source.start()[:100].lstrip().startswith(b"<?xml")


def is_workbook(source: Source) -> bool:
    return source.has_suffix(".xlsx", ".xlsm")


def read_records(source: Source, notes: list[str]) -> Records:
    """For all but workbooks. What was skipped or assumed is added to `notes`."""
    if source.has_suffix(".parquet"):
        return _read_parquet(source)
    if is_xml(source):
        return ({"id": record.id, "text": record.text} for record in read_semeval(source))
    if source.has_suffix(".json", ".jsonl", ".ndjson"):
        return read_json(source)
    if source.has_suffix(".csv", ".tsv", ".tab"):
        return read_grid(source.name, read_delimited(source), notes)
    if source.has_suffix(".txt", ".text") or "." not in source.name:
        return _read_plain_text(source, notes)
    raise InputError(f"{source.name} is not in a format that can be read. Use {FORMATS}.")


def _read_plain_text(source: Source, notes: list[str]) -> Records:
    """One review per line, unless it is the tab-separated text that spreadsheets save."""

    def lines() -> Iterator[str]:
        return (line[:-1] for line in dropwhile("\n".__eq__, source.lines()))

    head = [line.split("\t") for line in islice(lines(), 200)]
    if head and len(head[0]) > 1 and find_header(head) == 0:
        return read_grid(source.name, read_delimited(source), notes)
    return ({"text": text} for [text] in without_trailing_blanks([line] for line in lines()))


def read_sheets(source: Source) -> dict[str, list[list[Any]]]:
    import openpyxl  # slow to import, and most files are not workbooks

    with open_archive(source):  # a workbook is a zip, so the same limits hold
        pass
    grids: dict[str, list[list[Any]]] = {}
    cells = 0
    try:
        with source.open() as file:
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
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
    for grid in grids.values():
        # A sheet has no separators to go wrong: a cell beyond the header is a nameless column.
        width = max(map(len, grid), default=0)
        require_table_size(source.name, len(grid), width)
        for padded in grid:
            padded += [None] * (width - len(padded))
    return grids


def _read_parquet(source: Source) -> Records:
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
            for batch in file.iter_batches(_PARQUET_ROWS, columns=names, use_threads=False):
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
