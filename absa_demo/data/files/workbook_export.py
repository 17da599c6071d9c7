"""Write an XLSX workbook, with real numbers and dates, and with ids kept as exact text."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import Any

# For each named column, a function that gives the date in a cell, or None.
DateReaders = Mapping[str, Callable[[str], date | None]]

_EXCEL_DIGITS, _EXCEL_FIRST_YEAR = 15, 1900
_SAMPLE_CELLS = 100_000
_NARROWEST, _WIDEST = 14, 80  # columns, in characters
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")  # 007 and +4912 are codes
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?)?")


def write_workbook(
    sheets: Mapping[str, Iterator[Sequence[Any]]],
    path: Path,
    dates: DateReaders,
    is_summary: bool = False,
) -> None:
    """Write each sheet's header, which is its first row, and the rows below it.

    A summary is for reading: its columns are fitted, and its strings are never taken for numbers.
    """
    import xlsxwriter  # only needed here

    # The zip is put together in memory: xlsxwriter cannot close one that filled the disk.
    packed = io.BytesIO()
    with TemporaryDirectory(prefix=".", suffix=".partial", dir=path.parent) as scratch:
        options = {"constant_memory": True, "remove_timezone": True, "nan_inf_to_errors": True}
        book = xlsxwriter.Workbook(packed, options | {"tmpdir": scratch, "use_zip64": True})
        try:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                if is_summary:
                    _fill_summary(book, sheet, list(rows))
                else:
                    _fill(book, sheet, rows, dates)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            [cause] = error.args  # an OSError
            clear_frames(cause.__traceback__)  # closes xlsxwriter's open zip before its buffer goes
            raise cause from None
        finally:
            for sheet in book.worksheets():
                with suppress(OSError):
                    sheet.row_data_fh.close()
    path.write_bytes(packed.getbuffer())


def _fill(book: Any, sheet: Any, rows: Iterator[Sequence[Any]], dates: DateReaders) -> None:
    style = cache(lambda pattern: book.add_format({"num_format": pattern}))
    names = next(rows)
    head = list(islice(rows, 1 + _SAMPLE_CELLS // max(1, len(names))))
    readers = [dates.get(name, lambda _: None) for name in names]
    # A review that says only "10" stays text, as the rest of its column is.
    is_typed = [
        _is_mostly_typed([row[at] for row in head], read) for at, read in enumerate(readers)
    ]
    wide = set()
    for number, row in enumerate(chain([names], head, rows)):
        for at, cell in enumerate(row):
            may_be_typed = not isinstance(cell, str) or (number and is_typed[at])
            if may_be_typed and (typed := _typed(cell, readers[at])):
                sheet.write(number, at, typed[0], style(typed[1]))
                if typed[1] != "General" and len(str(cell)) > 7:
                    wide.add(at)
            elif cell is not None and cell != "":
                _write_text(sheet, number, at, str(cell))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, number, len(names) - 1)
    for at in wide:
        sheet.set_column(at, at, 19)  # Excel shows ##### where a date or a long number does not fit


def _fill_summary(book: Any, sheet: Any, rows: list[Sequence[Any]]) -> None:
    """Columns whose header starts with "Share" hold shares, and are shown as percentages."""
    style = cache(lambda pattern: book.add_format({"num_format": pattern, "valign": "top"}))
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    header = book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bottom": 1})
    names = rows[0]
    for at, name in enumerate(names):
        longest = max((len(row[at]) for row in rows[1:] if isinstance(row[at], str)), default=0)
        sheet.set_column(at, at, min(_WIDEST, max(_NARROWEST, longest + 2)), wrapped)
        sheet.write_string(0, at, name, header)
    for number, row in enumerate(rows[1:], 1):
        for at, cell in enumerate(row):
            if isinstance(cell, str):
                _write_text(sheet, number, at, cell)
            elif cell is not None:
                numeric = "0.0%" if names[at].startswith("Share") else "General"
                sheet.write(
                    number, at, cell, style("yyyy-mm-dd" if isinstance(cell, date) else numeric)
                )
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows) - 1, len(names) - 1)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take it for its markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def _is_mostly_typed(cells: list[Any], read_date: Callable[[str], date | None]) -> bool:
    filled = [cell for cell in cells if cell is not None and cell != ""]
    return 2 * sum(_typed(cell, read_date) is None for cell in filled) < len(filled) or not filled


def _typed(cell: Any, read_date: Callable[[str], date | None]) -> tuple[Any, str] | None:
    """Return the number or date in a cell and its format, or None if only text keeps it exact."""
    if isinstance(cell, bool | float):
        return cell, "General"
    if cell is None:
        return None
    text = str(cell).strip()
    if moment := cell if isinstance(cell, date) else _iso_date(text) or read_date(text):
        has_time = isinstance(moment, datetime) and moment.time() != datetime.min.time()
        pattern = "yyyy-mm-dd hh:mm:ss" if has_time else "yyyy-mm-dd"
        return (moment, pattern) if moment.year > _EXCEL_FIRST_YEAR else None
    number = _NUMBER.fullmatch(text)
    if not number or sum(map(str.isdigit, number[0])) > _EXCEL_DIGITS:
        return None
    # The format shows the digits as typed, so that version 1.10 does not read as 1.1.
    return float(number[0]), f"0.{'0' * len(number[1])}" if number[1] else "0"


def _iso_date(cell: str) -> date | None:
    try:
        return datetime.fromisoformat(cell) if _ISO_DATE.fullmatch(cell) else None
    except ValueError:
        return None
