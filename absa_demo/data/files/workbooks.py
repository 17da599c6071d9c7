"""Read the sheets of an Excel or OpenDocument workbook as rows of cells."""

import json
import subprocess
import sys
from collections.abc import Generator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from shutil import copyfileobj
from subprocess import DEVNULL, PIPE
from typing import Any

from absa_demo.data.files.grid import Row
from absa_demo.data.files.source import MAX_ROWS, MEGABYTE, Source, open_archive, require_size
from absa_demo.schema import InputError

_READER = Path(__file__).with_name("workbook_process.py")
_READER_MEMORY = 4000 * MEGABYTE
_EXACT_INTEGERS = 10**15
_OUTSIDE_THE_TABLE = 100  # rows of a sheet, allowed for its title, header and totals


def read_sheets(source: Source, max_rows: int = MAX_ROWS) -> dict[str, list[Row]]:
    if source.start().startswith(b"PK"):  # all but XLS are zips, so the same limits hold
        with open_archive(source):
            pass
    sheets: dict[str, list[Row]] = {}
    rows: list[Row] = []
    filled = cells = characters = 0
    with closing(_titles_and_rows(source)) as found:
        for item in found:
            if isinstance(item, dict):
                require_size(source.name, cells=(cells := cells + item["cells"]))
                filled -= _OUTSIDE_THE_TABLE
                rows = sheets.setdefault(item["title"], [])
                continue
            rows.append([_cell(value) for value in item])
            characters += sum(len(value) for value in item if isinstance(value, str))
            filled += any(rows[-1])
            require_size(source.name, rows=filled, max_rows=max_rows)
            require_size(source.name, rows=len(rows), characters=characters)  # blank rows too
    return sheets


def _titles_and_rows(source: Source) -> Generator[dict[str, Any] | list[Any], None, None]:
    command = [sys.executable, "-P", str(_READER), str(_READER_MEMORY)]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as reader:
        assert reader.stdin
        assert reader.stdout
        with suppress(BrokenPipeError), source.open() as file, reader.stdin:
            copyfileobj(file, reader.stdin)
        yield from (json.loads(line) for line in reader.stdout if line.endswith(b"\n"))
    if reader.returncode:
        raise InputError(
            f"{source.name} cannot be read as a workbook: it is damaged, has a password or is too "
            "large. Open it in a spreadsheet and save it as CSV."
        )


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        return datetime.fromisoformat(value["date"])
    if isinstance(value, float) and value.is_integer() and abs(value) < _EXACT_INTEGERS:
        return int(value)  # a sheet has only one kind of number
    if isinstance(value, str):
        return value.replace("\r\n", "\n") or None
    return value
