"""Print the rows of the workbook on standard input, as a line of JSON each.

`workbooks.py` runs this file as a process of its own, because calamine builds a whole sheet before
it can be measured, and ends the process when memory runs out: a file of 100 kB can ask for 50 GB.
It imports nothing of the package, so that it starts at once.
"""

import io
import json
import sys
from contextlib import suppress
from datetime import date

from python_calamine import CalamineWorkbook


def _limit_memory(size: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (size, size))


def _as_json(cell: object) -> object:
    return {"date": cell.isoformat()} if isinstance(cell, date) else str(cell)


def main() -> None:
    """Print a sheet's title and size, and then each of its rows as a list."""
    _limit_memory(int(sys.argv[1]))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    for number, title in enumerate(book.sheet_names):
        sheet = book.get_sheet_by_index(number)
        if sheet.height:
            print(json.dumps({"title": title, "cells": sheet.height * sheet.width}))
            for row in sheet.iter_rows():
                print(json.dumps(row, default=_as_json))


if __name__ == "__main__":
    main()
