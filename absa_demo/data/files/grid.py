"""Turn rows of cells into records, under the names of their header."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from statistics import fmean
from typing import Any

import pandas as pd

from absa_demo.data.files.header_rows import Row, filled_cells, find_header, is_blank, is_figure
from absa_demo.data.files.header_words import means_only
from absa_demo.data.files.headers import distinct_names
from absa_demo.data.files.source import require_width
from absa_demo.schema import InputError
from absa_demo.text.wording import counted

Record = dict[str, Any]  # cells by the name of their column
_HEAD_ROWS = 1000
_LAST_ROWS = 100  # kept back, to check a row of totals against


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


def read_grid(
    name: str, rows: Iterable[Row], notes: list[str], header_row: int | None = None
) -> Iterator[Record]:
    """Yield a record per row below the header. What was skipped or assumed is added to `notes`."""
    rows = iter(rows)
    head = list(islice(rows, _HEAD_ROWS))
    require_width(name, max(map(len, head), default=0))
    if found := find_header(head, header_row):
        header, start, first = found
        if titles := sum(not _is_empty(row) for row in head[:start]):
            notes.append(f"Skipped above the header of {name}: {counted(titles, 'row')}.")
        if first - start > 1:
            notes.append(f"The header of {name} takes {first - start} rows.")
    elif header_row:
        raise InputError(f"The header cannot be row {header_row} of {name}. Name an earlier row.")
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
    body = _without_totals(name, without_trailing_blanks(chain(head[first:], rows)), notes)
    for number, row in enumerate(body, first + 1):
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
        notes.append(f"Skipped in {name}: {counted(repeats, 'repeat')} of the header.")


def _without_totals(name: str, rows: Iterable[Row], notes: list[str]) -> Iterator[Row]:
    """Yield all rows but those at the end that sum up the others."""
    last: deque[Row] = deque()
    for row in rows:
        last.append(row)
        if len(last) > _LAST_ROWS:
            yield last.popleft()
    while len(last) > 1 and (_is_empty(last[-1]) or _is_a_total(last[-1], last)):
        if cells := filled_cells(last.pop()):
            notes.append(f"The row '{cells[0]}' at the end of {name} sums it up, and is left out.")
    yield from last


def _is_a_total(row: Row, rows: Sequence[Row]) -> bool:
    label, *figures = filled_cells(row)
    is_labelled = means_only(str(label), "total", "rating", "text", "overall")
    if not (is_labelled and figures and all(map(is_figure, figures))):
        return False
    if str(label).strip().lower() != "average":
        return True
    # "Average" may be a review. Its figure is then a whole number, and not the mean.
    for _, column in pd.DataFrame(list(rows), dtype=object).items():
        *above, figure = pd.to_numeric(column.astype(str).str.replace(",", "."), errors="coerce")
        numbers = [number for number in above if pd.notna(number)]
        if numbers and (figure % 0.5 > 0 or abs(figure - fmean(numbers)) < 0.05):
            return True
    return False
