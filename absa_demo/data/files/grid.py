"""Find the header among rows of cells, and turn the rows below it into records."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

from absa_demo.data.files.headers import distinct_names, names_a_text_column
from absa_demo.data.files.source import require_width
from absa_demo.schema import InputError

Row = Sequence[Any]  # cells in their order
Record = dict[str, Any]  # cells by the name of their column
_HEAD_ROWS, _ROWS_SEARCHED = 1000, 20


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _could_be_a_name(cell: object) -> bool:
    if not isinstance(cell, str):
        return False
    cell = cell.strip()
    return len(cell) <= 200 and not re.fullmatch(r"[\d\W]*\d[\d\W]*|.* .*[.!。]", cell)


def find_header(rows: Sequence[Row]) -> int | None:
    """Return the index of the header row, below any title, or None if the rows begin with data."""
    filled = [[cell for cell in row if not is_blank(cell)] for row in rows[:200]]
    widths = Counter(len(cells) for cells in filled if cells)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    single = max(widths, default=0) == 1
    for index, cells in enumerate(filled[:_ROWS_SEARCHED]):
        names_text = any(isinstance(c, str) and names_a_text_column(c, exactly=True) for c in cells)
        if names_text and (single or len(cells) > 1):
            return index
    for index, cells in enumerate(filled[:_ROWS_SEARCHED]):
        if not single and len(cells) >= max(2, usual):
            return index if all(map(_could_be_a_name, cells)) else None
    return None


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
    at = find_header(head)
    if at is None:
        header: Row = [None] * max(map(len, head), default=0)
        first = next((i for i, row in enumerate(head) if not _is_empty(row)), len(head))
        if head[first:]:
            notes.append(f"{name} has no header row, so its first row is read as data.")
    else:
        header, first = head[at], at + 1
        if titles := sum(not _is_empty(row) for row in head[:at]):
            notes.append(f"Skipped above the header of {name}: {titles} line(s).")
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
        if at is not None and row == header:
            repeats += 1
        else:
            yield dict(zip(names, chain(row, repeat(None)), strict=False))
    if repeats:
        notes.append(f"Skipped in {name}: {repeats} repeat(s) of the header.")
