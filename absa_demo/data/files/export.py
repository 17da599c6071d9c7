"""Write a table in the format that a file's extension names. Text never becomes a formula."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any

import orjson
import pandas as pd

from absa_demo.schema import InputError

EXPORT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".parquet")
_ROW_GROUP_BYTES = 8_000_000
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767


def require_exportable(path: Path, source: Path | None = None) -> None:
    if source and path.resolve() == source.resolve():
        raise InputError(f"{path.name} is the file being read. Name another for the output.")
    if source and source.resolve() in path.resolve().parents:
        raise InputError(f"{path.name} is in the folder being read. Put the output elsewhere.")
    if path.suffix.lower() not in EXPORT_SUFFIXES:
        raise InputError(f"{path.name} must end in one of {', '.join(EXPORT_SUFFIXES)}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.")


@contextmanager
def whole_or_nothing(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the real name only once it is complete."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def to_json(value: object) -> bytes:
    try:
        return orjson.dumps(value, default=str)
    except TypeError:  # an emoji cut in half, or a huge number, which only the slow way can write
        return json.dumps(value, default=str).encode()


def write_table(frame: pd.DataFrame, path: Path) -> None:
    write_frames([frame], path)


def write_frames(frames: Iterable[pd.DataFrame], path: Path) -> None:
    """Write parts with the same columns as one table, holding only one part at a time."""
    require_exportable(path)
    frames, suffix = iter(frames), path.suffix.lower()
    first = next(frames)
    frames = chain([first], frames)
    names, rows = list(first.columns), chain.from_iterable(map(_rows, frames))
    with whole_or_nothing(path) as partial:
        if suffix == ".parquet":
            _write_parquet(first.dtypes, frames, partial)
        elif suffix == ".xlsx":
            _write_workbook(names, rows, partial)
        elif suffix in (".json", ".jsonl"):
            records = (to_json(dict(zip(names, row, strict=True))) for row in rows)
            with partial.open("wb") as raw:
                raw.writelines(
                    _as_list(records) if suffix == ".json" else (r + b"\n" for r in records)
                )
        else:
            # Excel needs the byte-order mark to read UTF-8.
            with partial.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
                writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
                writer.writerows(map(_without_formula, row) for row in chain([names], rows))


def _as_list(records: Iterable[bytes]) -> Iterator[bytes]:
    yield b"["
    for number, record in enumerate(records):
        yield b",\n" + record if number else record
    yield b"]\n"


def _rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    cells = frame.astype(object).where(frame.notna(), None)
    return iter(cells.itertuples(index=False, name=None))


def _nested_as_json(cell: Any) -> Any:
    return to_json(cell).decode() if isinstance(cell, list | dict) else cell


def _as_string(cell: Any) -> str:
    return str(_nested_as_json(cell)).encode(errors="replace").decode()


def _without_formula(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else _nested_as_json(cell)


def _for_parquet(cells: pd.Series) -> pd.Series:
    is_number = cells.dtype.kind in "bif"
    return cells if is_number else cells.astype(object).map(_as_string, na_action="ignore")


def _write_parquet(kinds: pd.Series, frames: Iterable[pd.DataFrame], path: Path) -> None:
    """A column of cells as typed may hold anything further down, so it is stored as text."""
    import pyarrow
    from pyarrow import parquet

    schema = pyarrow.schema(
        (_as_string(name), pyarrow.from_numpy_dtype(kind) if kind.kind in "bif" else "string")
        for name, kind in kinds.items()
    )
    with parquet.ParquetWriter(path, schema) as writer:
        waiting = schema.empty_table()
        for frame in frames:
            arrays = [pyarrow.array(_for_parquet(c), from_pandas=True) for _, c in frame.items()]
            waiting = pyarrow.concat_tables([waiting, pyarrow.table(arrays, schema=schema)])
            if waiting.nbytes > _ROW_GROUP_BYTES:
                writer.write_table(waiting)
                waiting = schema.empty_table()
        writer.write_table(waiting)


def require_sheet_size(rows: int, columns: int) -> None:
    if rows > _EXCEL_ROWS or columns > _EXCEL_COLUMNS:
        raise InputError("The table is larger than a sheet can be. Export it as CSV.")


def _write_workbook(names: list[str], rows: Iterable[tuple[Any, ...]], path: Path) -> None:
    import xlsxwriter  # only needed here

    options = {
        "constant_memory": True,
        "remove_timezone": True,
        "nan_inf_to_errors": True,
        "default_date_format": "yyyy-mm-dd hh:mm",
    }
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(chain([tuple(names)], rows)):
            require_sheet_size(number, len(row))
            for column, cell in enumerate(row):
                if isinstance(cell, int | float | date):
                    sheet.write(number, column, cell)
                elif cell is not None and cell != "":
                    text = _as_string(cell)
                    if len(text) > _EXCEL_CHARACTERS:
                        raise InputError(
                            f"Row {number} has a cell of {len(text):,} characters, and a sheet "
                            f"holds {_EXCEL_CHARACTERS:,}. Export as CSV or JSON Lines."
                        )
                    sheet.write_string(number, column, text)
        sheet.autofilter(0, 0, number, len(names) - 1)
