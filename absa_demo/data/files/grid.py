"""Turn rows of cells into records, under the names of their header."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any

from absa_demo.data.files.header_rows import Row, find_header, is_blank
from absa_demo.data.files.headers import distinct_names
from absa_demo.data.files.source import require_width
from absa_demo.schema import InputError

Record = dict[str, Any]  # cells by the name of their column
_HEAD_ROWS = 1000


def _is_empty(row: Row) -> bool:
    return all(map(is_blank, row))


def without_trailing_blanks(rows: Iterable[Row]) -> Iterator[Row]:
    waiting = 0
    empty: Row = ()
    for row in rows:
        if _is_empty(row):
            waiting, empty = waiting + 1, row
        else:
            yield from repeat(empty, waiting)
            waiting = 0
            yield row


def read_grid(name: str, rows: Iterable[Row], notes: list[str]) -> Iterator[Record]:
    """Yield a record per row below the header. What was skipped or assumed is added to `notes`."""
    rows = iter(rows)
    head = list(islice(rows, _HEAD_ROWS))
    require_width(name, max(map(len, head), default=0))
    if found := find_header(head):
        header, start, first = found
        if titles := sum(not _is_empty(row) for row in head[:start]):
            notes.append(f"Skipped above the header of {name}: {titles} line(s).")
        if first - start > 1:
            notes.append(f"The header of {name} takes {first - start} rows.")
    else:
        header = [None] * max(map(len, head), default=0)
        start = first = next((i for i, row in enumerate(head) if not _is_empty(row)), len(head))
        if head[first:]:
            notes.append(f"{name} has no header row, so its first row is read as data.")
    header_rows = [row for row in head[start:first] if not _is_empty(row)]
    names = distinct_names(
        f"column {number}" if is_blank(cell) else str(cell).strip()
        for number, cell in enumerate(header, 1)
    )
    width, repeats = len(header), 0
    for number, row in enumerate(without_trailing_blanks(chain(head[first:], rows)), first + 1):
        if len(row) > width and not _is_empty(row[width:]):
            raise InputError(
                f"Row {number} of {name} has {len(row)} cells, and the header has {width}. "
                f"A separator inside a text may lack its quotes: {str(list(row))[:150]}"
            )
        if row in header_rows:
            repeats += 1
        else:
            yield dict(zip(names, chain(row, repeat(None)), strict=False))
    if repeats:
        notes.append(f"Skipped in {name}: {repeats} repeat(s) of the header.")
