"""Tables out, in the format that the file's extension names. Text stays text in a spreadsheet."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from absa_demo.schema import InputError

EXPORT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767


def require_exportable(path: Path, source: Path | None = None) -> None:
    if source and path.resolve() == source.resolve():
        raise InputError(f"{path.name} is the file being read. Name another for the output.")
    if path.suffix.lower() not in EXPORT_SUFFIXES:
        raise InputError(f"{path.name} must end in one of {', '.join(EXPORT_SUFFIXES)}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.")


@contextmanager
def whole_or_nothing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the real name only once it is complete."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def to_json(value: object) -> str:
    # A lone surrogate, from an emoji cut in half, is written as JSON's own escape for it.
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text.encode(errors="backslashreplace").decode()


def write_table(frame: pd.DataFrame, path: Path) -> None:
    require_exportable(path)
    frame = frame.astype(object).where(frame.notna(), None)
    suffix = path.suffix.lower()
    with whole_or_nothing(path) as partial:
        if suffix == ".xlsx":
            _write_workbook(frame, partial)
        elif suffix in (".json", ".jsonl"):
            records = (dict(zip(frame.columns, row, strict=True)) for row in _rows(frame))
            with partial.open("w", encoding="utf-8") as file:
                if suffix == ".json":
                    file.write(to_json(list(records)) + "\n")
                else:
                    file.writelines(to_json(record) + "\n" for record in records)
        else:
            # Excel needs the byte-order mark to read UTF-8.
            with partial.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
                writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
                writer.writerow(map(_neutralise, frame.columns))
                writer.writerows(map(_neutralise, row) for row in _rows(frame))


def _rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    return iter(frame.itertuples(index=False, name=None))


def _flat(cell: Any) -> Any:
    return to_json(cell) if isinstance(cell, list | dict) else cell


def _neutralise(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else _flat(cell)


def _write_workbook(frame: pd.DataFrame, path: Path) -> None:
    import xlsxwriter  # only needed here

    if len(frame) > _EXCEL_ROWS or frame.shape[1] > _EXCEL_COLUMNS:
        raise InputError("The table is larger than a sheet can be. Export it as CSV.")
    options = {
        "constant_memory": True,
        "remove_timezone": True,
        "nan_inf_to_errors": True,
        "default_date_format": "yyyy-mm-dd hh:mm",
    }
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(chain([tuple(frame.columns)], _rows(frame))):
            for column, cell in enumerate(row):
                if isinstance(cell, int | float | date):
                    sheet.write(number, column, cell)
                elif cell is not None and cell != "":
                    text = str(_flat(cell)).encode(errors="replace").decode()
                    if len(text) > _EXCEL_CHARACTERS:
                        raise InputError(
                            f"Row {number} has a cell of {len(text):,} characters, and a sheet "
                            f"holds {_EXCEL_CHARACTERS:,}. Export as CSV or JSON Lines."
                        )
                    sheet.write_string(number, column, text)
