"""Write a table in the format that a file's extension names. Text never becomes a formula."""

import csv
import json
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any

import orjson
import pandas as pd

from absa_demo.data.files.workbook_export import DateReaders, write_workbook
from absa_demo.schema import InputError

EXPORT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".parquet")
_ROW_GROUP_BYTES = 8_000_000
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767


def require_exportable(
    path: Path, source: Path | None = None, suffixes: tuple[str, ...] = EXPORT_SUFFIXES
) -> None:
    """Refuse, before the work is done, a name under which its table could not be written."""
    if source and path.resolve() == source.resolve():
        raise InputError(f"{path.name} is the file being read. Name another for the output.")
    if source and source.resolve() in path.resolve().parents:
        raise InputError(f"{path.name} is in the folder being read. Put the output elsewhere.")
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path.name} must end in one of {', '.join(suffixes)}.")
    require_writable(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file for the output.")


def require_writable(path: Path) -> None:
    """Refuse a file or folder that could not be created or replaced. Nothing is left behind."""
    try:
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent} to write {path.name} in.")
        # Not by `tempfile`, which on Windows retries for ever in a folder that denies writing.
        (probe := path.with_name(f".{secrets.token_hex(6)}.partial")).touch(exist_ok=False)
        probe.unlink()
        if path.is_file():
            path.open("ab").close()  # it may be read-only or, on Windows, open in Excel
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Name another.") from error


def require_sheet_size(rows: int, columns: int, longest_cell: int = 0) -> None:
    """Refuse a table that Excel cannot hold. `rows` does not count the header."""
    for size, limit, unit in (
        (rows, _EXCEL_ROWS, "rows"),
        (columns, _EXCEL_COLUMNS, "columns"),
        (longest_cell, _EXCEL_CHARACTERS, "characters in a cell"),
    ):
        if size > limit:
            raise InputError(
                f"The table has {size:,} {unit}, and a sheet holds {limit:,}. "
                "Export it as CSV or JSON Lines."
            )


@contextmanager
def whole_or_nothing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which is renamed to `path` once the writing has succeeded."""
    # The name is random, since two runs may have the same output.
    partial = path.with_name(f".{path.name[:40]}.{secrets.token_hex(6)}.partial")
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


def write_table(frame: pd.DataFrame, path: Path, dates: DateReaders | None = None) -> None:
    write_frames([frame], path, dates)


def write_frames(
    frames: Iterable[pd.DataFrame], path: Path, dates: DateReaders | None = None
) -> None:
    """Write parts with the same columns as one table, holding only one part at a time.

    `dates` says how a workbook reads the columns whose dates are not spelled like 2024-03-25.
    """
    require_exportable(path)
    frames, suffix = iter(frames), path.suffix.lower()
    first = next(frames)
    frames = chain([first], frames)
    names, rows = list(first.columns), chain.from_iterable(map(_rows, frames))
    with whole_or_nothing(path) as partial:
        if suffix == ".parquet":
            _write_parquet(first.dtypes, frames, partial)
        elif suffix == ".xlsx":
            write_workbook({"Sheet1": _sheet_rows(chain([names], rows))}, partial, dates or {})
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


def write_sheets(frames: Mapping[str, pd.DataFrame], path: Path) -> None:
    """Write a workbook for people to read, with a named sheet for each table."""
    sheets = {name: _sheet_rows([list(f.columns), *_rows(f)]) for name, f in frames.items()}
    with whole_or_nothing(path) as partial:
        write_workbook(sheets, partial, {}, is_summary=True)


def _as_list(records: Iterable[bytes]) -> Iterator[bytes]:
    yield b"["
    for number, record in enumerate(records):
        yield b",\n" + record if number else record
    yield b"]\n"


def _rows(frame: pd.DataFrame) -> list[list[Any]]:
    cells = frame.astype(object).to_numpy(copy=True)
    cells[pd.isna(cells)] = None
    return list(cells.tolist())


def _sheet_rows(rows: Iterable[list[Any]]) -> Iterator[list[Any]]:
    """Yield rows of numbers, dates and strings, as long as they fit in a sheet."""
    for number, row in enumerate(rows):
        cells = [c if isinstance(c, int | float | date | None) else _as_string(c) for c in row]
        longest = max((len(cell) for cell in cells if isinstance(cell, str)), default=0)
        require_sheet_size(number, len(cells), longest)
        yield cells


def _nested_as_json(cell: Any) -> Any:
    return to_json(cell).decode() if isinstance(cell, list | dict) else cell


def _as_string(cell: Any) -> str:
    return str(_nested_as_json(cell)).encode(errors="replace").decode()


def without_guard(cell: str) -> str:
    """Remove the apostrophe that keeps a text of our own CSV files from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _without_formula(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else _nested_as_json(cell)


def _write_parquet(kinds: pd.Series, frames: Iterable[pd.DataFrame], path: Path) -> None:
    """Write Parquet. The user's columns become text, since a later row may hold any type."""
    import pyarrow
    from pyarrow import parquet

    schema = pyarrow.schema(
        (_as_string(name), pyarrow.from_numpy_dtype(kind) if kind.kind in "bif" else "string")
        for name, kind in kinds.items()
    )
    with parquet.ParquetWriter(path, schema) as writer:
        waiting = schema.empty_table()
        for rows in filter(None, map(_rows, frames)):
            columns = [
                cells if kind.kind in "bif" else [c if c is None else _as_string(c) for c in cells]
                for kind, cells in zip(kinds, zip(*rows, strict=True), strict=True)
            ]
            waiting = pyarrow.concat_tables([waiting, pyarrow.table(columns, schema=schema)])
            if waiting.nbytes > _ROW_GROUP_BYTES:
                writer.write_table(waiting)
                waiting = schema.empty_table()
        writer.write_table(waiting)
