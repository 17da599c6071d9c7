"""Write an XLSX workbook, with real numbers and dates, and with ids kept as exact text."""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import Any

from absa_demo.data.files.grid import Row

# For each named column, a function that gives the date in a cell, or None.
DateReaders = Mapping[str, Callable[[str], date | None]]

_EXCEL_DIGITS, _EXCEL_FIRST_YEAR = 15, 1900
_SAMPLE_CELLS = 100_000
_NARROWEST, _WIDEST = 19, 80  # in characters; Excel shows ##### where a date and time do not fit
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")  # 007 and +4912 are codes
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?)?")


def write_workbook(
    sheets: Mapping[str, Iterator[Row]], path: Path, dates: DateReaders, is_summary: bool = False
) -> None:
    """Write each sheet's header, which is its first row, and the rows below it.

    In a summary the text wraps, strings are never taken for numbers, and a column whose name starts
    with "Share" shows percentages.
    """
    import xlsxwriter  # only needed here

    # The zip is put together in memory: xlsxwriter cannot close one that filled the disk.
    packed = io.BytesIO()
    with TemporaryDirectory(prefix=".", suffix=".partial", dir=path.parent) as scratch:
        options = {"constant_memory": True, "remove_timezone": True, "nan_inf_to_errors": True}
        book = xlsxwriter.Workbook(packed, options | {"tmpdir": scratch, "use_zip64": True})
        try:
            for title, rows in sheets.items():
                _fill(book, book.add_worksheet(title), rows, dates, is_summary)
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


def _fill(book: Any, sheet: Any, rows: Iterator[Row], dates: DateReaders, is_summary: bool) -> None:
    layout = {"text_wrap": True, "valign": "top"} if is_summary else {}
    style = cache(lambda pattern: book.add_format({"num_format": pattern, **layout}))
    names = next(rows)
    head = list(islice(rows, 1 + _SAMPLE_CELLS // max(1, len(names))))
    readers = [dates.get(name, lambda _: None) for name in names]
    converts = []  # for each column, whether its strings become numbers and dates
    for at, name in enumerate(names):
        cells = [row[at] for row in head if row[at] not in (None, "")]
        # A review that says only "10" stays text, as the rest of its column is.
        texts = sum(_typed(cell, readers[at]) is None for cell in cells)
        converts.append(not is_summary and (2 * texts < len(cells) or not cells))
        longest = max((len(cell) for cell in cells if isinstance(cell, str)), default=0)
        sheet.set_column(at, at, min(_WIDEST, max(_NARROWEST, longest + 2)), style("General"))
        _write_text(sheet, 0, at, str(name))
    sheet.set_row(0, None, book.add_format({"bold": True, "bottom": 1, **layout}))
    number = 0
    for number, row in enumerate(chain(head, rows), 1):
        for at, cell in enumerate(row):
            if (converts[at] or not isinstance(cell, str)) and (typed := _typed(cell, readers[at])):
                is_share = is_summary and names[at].startswith("Share")
                sheet.write(number, at, typed[0], style("0.0%" if is_share else typed[1]))
            elif cell not in (None, ""):
                _write_text(sheet, number, at, str(cell))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, number, len(names) - 1)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take it for its markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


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
