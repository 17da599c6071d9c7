"""Writing to a terminal, where users' text must not act as control codes."""

import re
import sys
from collections.abc import Iterable, Sequence

from absa_demo.data.files.export import to_json

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: object) -> str:
    return _CONTROL.sub(" ", str(text))


def note(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


def print_json(value: object) -> None:
    sys.stdout.buffer.write(to_json(value) + b"\n")  # JSON is UTF-8 on every system


def print_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(indent + "  ".join(map(str.ljust, row, widths)).rstrip())
