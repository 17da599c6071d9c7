"""Rows as reviews: each with its text, date, rating and group, and under exactly one status."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from hashlib import blake2b

import pandas as pd

from absa_demo.data.files.headers import spelling_key
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import Columns, as_text
from absa_demo.data.reviews.ratings import parse_rating
from absa_demo.data.reviews.texts import join_cells, text_cells
from absa_demo.schema import ANALYZED, DUPLICATE, EMPTY, MAX_TEXT_CHARACTERS, NOT_REACHED, TOO_LONG

_PART_ROWS, _PART_CHARACTERS = 2000, 1_000_000


@dataclass(frozen=True)
class Part:
    """Consecutive rows of one file. Each frame's index is the row's number, from 0."""

    columns: Columns
    original: pd.DataFrame  # the user's own columns
    cells: pd.DataFrame  # those that make up the text
    # text, date, rating, group, status, and `source`: the row whose results it takes, which is
    # its own or, for a duplicate, the first one's.
    rows: pd.DataFrame

    @property
    def to_analyze(self) -> pd.DataFrame:
        return self.rows[self.rows["status"] == ANALYZED]

    def __getitem__(self, cut: "slice | pd.Series[bool]") -> "Part":
        original, cells, rows = self.original[cut], self.cells[cut], self.rows[cut]
        return replace(self, original=original, cells=cells, rows=rows)


class FirstRows:
    """The row where each key was first met, in a temporary database, which spares memory."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE seen (key BLOB PRIMARY KEY, row INT) WITHOUT ROWID")

    def first(self, row: int, *key: str) -> int:
        """Return the first row that had this key, which may be this one."""
        digest = blake2b(ascii(key).encode(), digest_size=16).digest()
        execute = self._database.execute
        if execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", [digest, row]).rowcount:
            return row
        return int(execute("SELECT row FROM seen WHERE key = ?", [digest]).fetchone()[0])

    def close(self) -> None:
        self._database.close()


def read_parts(tables: Iterable[Table], columns: Columns, start: int) -> Iterator[Part]:
    """Yield one file's rows, numbered from `start`. Dates and groups are still as typed."""
    with closing(FirstRows()) as seen:
        for table in tables:
            numbers = pd.RangeIndex(start, start := start + len(table.frame))
            cells = text_cells(table, columns).set_axis(numbers)
            texts = join_cells(cells)
            for cut in slices_of(texts, _PART_ROWS, _PART_CHARACTERS) if texts else [slice(0)]:
                original = table.frame.iloc[cut].set_axis(numbers[cut])
                rows = _read_rows(original, texts[cut], columns, seen)
                yield Part(columns, original, cells.iloc[cut], rows)


def _read_rows(
    original: pd.DataFrame, texts: list[str], columns: Columns, seen: FirstRows
) -> pd.DataFrame:
    dates, ratings, groups = (
        typed_cells(original, column) for column in (columns.date, columns.rating, columns.group)
    )
    keys = zip(map(str.strip, texts), dates, ratings, map(spelling_key, groups), strict=True)
    sources = [seen.first(row, *key) for row, key in zip(original.index, keys, strict=True)]
    numbers = {cell: parse_rating(cell) for cell in set(ratings)}
    statuses = [
        _status(t, row != first)
        for t, row, first in zip(texts, original.index, sources, strict=True)
    ]
    rows = {"text": texts, "date": dates, "rating": [numbers[cell] for cell in ratings]}
    rows |= {"group": groups, "status": statuses, "source": sources}
    kinds = {"rating": float, "status": str, "source": int}
    return pd.DataFrame(rows, index=original.index, dtype=object).astype(kinds)


def typed_cells(frame: pd.DataFrame, column: str | None) -> list[str]:
    return [cell.strip() for cell in as_text(frame[column])] if column else [""] * len(frame)


def _status(text: str, is_repeat: bool) -> str:
    if not text.strip():
        return EMPTY
    if len(text) > MAX_TEXT_CHARACTERS:
        return TOO_LONG
    return DUPLICATE if is_repeat else ANALYZED


def describe_account(statuses: Counter[str]) -> str:
    """Return a sentence that counts every row under exactly one status."""
    shown = (ANALYZED, EMPTY, DUPLICATE, TOO_LONG, *[NOT_REACHED] * bool(statuses[NOT_REACHED]))
    counts = ", ".join(f"{statuses[status]:,} {status}" for status in shown)
    return f"{counted(statuses.total(), 'row')}: {counts}."


def counted(count: int, one: str, many: str | None = None) -> str:
    """Return "1 review is" or "2 reviews are". Without `many`, the plural adds an s."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def slices_of(texts: Sequence[str], max_texts: int, max_characters: int) -> Iterator[slice]:
    """Yield runs of consecutive texts, each of which ends when it reaches either bound."""
    first, size = 0, 0
    for last, text in enumerate(texts, 1):
        size += len(text)
        if size >= max_characters or last - first == max_texts or last == len(texts):
            yield slice(first, last)
            first, size = last, 0
