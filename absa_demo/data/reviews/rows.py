"""Read a table's rows as reviews, and give each row one status, such as empty or duplicate.

Equal words do not make a duplicate, since many people write "Great!". See `_first_copies`.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b

import pandas as pd

from absa_demo.data.files.column_names import is_question, senses
from absa_demo.data.files.grid import is_missing
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import Columns, guess_text_column
from absa_demo.data.reviews.contents import as_text, is_placeholder, size_of, typed_cells, written
from absa_demo.data.reviews.options import MAX_SCALE
from absa_demo.data.reviews.ratings import parse_rating
from absa_demo.schema import ANALYZED, DUPLICATE, EMPTY, MAX_TEXT_CHARACTERS, NOT_REACHED, TOO_LONG
from absa_demo.text.names import spelling_key
from absa_demo.text.wording import counted

_PART_ROWS, _PART_CHARACTERS = 2000, 1_000_000
# The sizes in bytes from which two people are taken not to write the same text. Set by eye: about
# six words on one day, and fifteen at any time.
_DISTINCTIVE_ON_A_DAY, _DISTINCTIVE = 30, 80


@dataclass(frozen=True)
class Part:
    """Consecutive rows of one file. Each frame's index is the row's number, from 0."""

    columns: Columns
    original: pd.DataFrame  # the user's own columns
    cells: pd.DataFrame  # the columns that make up the text
    # text, date, rating, group, status, and `source`: the row whose results a row takes, which is
    # its own or, for a duplicate, the first copy's.
    rows: pd.DataFrame

    @property
    def to_analyze(self) -> pd.DataFrame:
        return self.rows[self.rows["status"] == ANALYZED]

    def __getitem__(self, cut: "slice | pd.Series[bool]") -> "Part":
        return Part(self.columns, self.original[cut], self.cells[cut], self.rows[cut])


class FirstRows:
    """The row where each key was first met, kept in a temporary database to spare memory."""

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


def read_parts(
    tables: Iterable[Table], columns: Columns, start: int, keep_duplicates: bool
) -> Iterator[Part]:
    """Yield one file's rows, numbered from `start`. Dates and groups are still as typed."""
    previous = -1
    with closing(FirstRows()) as seen:
        for table in tables:
            numbers = pd.RangeIndex(start, start := start + len(table.frame))
            cells = _text_cells(table, columns).set_axis(numbers)
            texts = ["\n".join(filter(None, row)) for row in cells.to_numpy().tolist()]
            for cut in slices_of(texts, _PART_ROWS, _PART_CHARACTERS) if texts else [slice(0)]:
                original = table.frame.iloc[cut].set_axis(numbers[cut])
                sources = list(original.index)
                if sources and not keep_duplicates:
                    sources = list(_first_copies(original, texts[cut], columns, seen, previous))
                    previous = sources[-1]
                rows = _read_rows(original, texts[cut], sources, columns)
                yield Part(columns, original, cells.iloc[cut], rows)


def _text_cells(table: Table, columns: Columns) -> pd.DataFrame:
    """Return the cells that make up each row's review, with "" for a blank."""
    frame = table.frame
    cells = {name: as_text(frame[name], written) for name in columns.text}
    for name, column in cells.items():
        if name in columns.sides or is_question(name):  # "Nothing" declines to answer
            cells[name] = ["" if is_placeholder(cell) else cell for cell in column]
        elif len(cells) > 1:
            cells[name] = ["" if is_missing(cell) else cell for cell in column]
    substitutes = substitute_columns(table, columns)
    for name in dict.fromkeys(filter(None, substitutes.values())):
        cells[name] = as_text(frame[name].where(frame[table.origin].map(substitutes) == name))
    return pd.DataFrame(cells, dtype=object)


def substitute_columns(table: Table, columns: Columns) -> dict[str, str | None]:
    """For each sheet or file that lacks the text columns, return its own one, if it has any."""
    substitutes = {}
    for name, sheet in table.frame.groupby(table.origin, sort=False) if table.origin else ():
        if sheet[list(columns.text)].isna().all(axis=None):
            own = guess_text_column(sheet.drop(columns=table.origin).dropna(axis=1, how="all"))
            is_review = own and ("text" in senses(own) or is_question(own))
            substitutes[str(name)] = own if is_review else None
    return substitutes


def _first_copies(
    original: pd.DataFrame, texts: list[str], columns: Columns, seen: FirstRows, previous: int
) -> Iterator[int]:
    """Yield each row's own number or, for a duplicate, the number of its first copy.

    A duplicate has the same text, date, rating, group and identifiers. It also has a distinctive
    text, an identifier that stands for one review, or its place in a block of repeated rows.
    `previous` is the number that was yielded for the row above the first.
    """
    names = [name for name in columns.identifiers if name != columns.group]
    unique = [at for at, name in enumerate(names) if columns.identifiers[name]]
    is_timed = columns.identifiers.get(columns.date or "")
    compared = (columns.date, columns.rating, columns.group, *names)
    facts = (typed_cells(original, name) for name in compared)
    group_key = cache(spelling_key)
    for row, text, date, rating, group, *ids in zip(original.index, texts, *facts, strict=True):
        is_long = is_distinctive(text, is_dated=bool(date))
        place = "anywhere" if is_long or any(ids[at] for at in unique) else f"after {previous}"
        if is_long and is_timed and date:  # the same, even if a scraper gave each row a new id
            ids = []
        text = " ".join(text[: MAX_TEXT_CHARACTERS + 1].split())  # a longer one is never read
        previous = seen.first(row, place, text, date, rating, group_key(group), *ids)
        yield previous


def is_distinctive(text: str, is_dated: bool = False) -> bool:
    """Say if a text is too long for two people to have written it alike."""
    return size_of(text[:_DISTINCTIVE]) >= (_DISTINCTIVE_ON_A_DAY if is_dated else _DISTINCTIVE)


def _read_rows(
    original: pd.DataFrame, texts: list[str], sources: list[int], columns: Columns
) -> pd.DataFrame:
    ratings = typed_cells(original, columns.rating)
    numbers = {cell: parse_rating(cell) for cell in set(ratings)}
    rows = {
        "text": texts,
        "date": typed_cells(original, columns.date),
        "rating": [numbers[cell] for cell in ratings],
        "group": typed_cells(original, columns.group),
        "status": list(map(_status, texts, (original.index != sources).tolist())),
        "source": sources,
    }
    kinds = {"rating": float, "status": str, "source": int}
    frame = pd.DataFrame(rows, index=original.index, dtype=object).astype(kinds)
    # Above the scale stand slips, totals, and codes such as 99 for "don't know".
    return frame.assign(rating=frame["rating"].mask(frame["rating"] > (columns.scale or MAX_SCALE)))


def _status(text: str, is_duplicate: bool) -> str:
    if is_missing(text):
        return EMPTY
    if len(text) > MAX_TEXT_CHARACTERS:
        return TOO_LONG
    return DUPLICATE if is_duplicate else ANALYZED


def describe_account(statuses: Counter[str]) -> str:
    """Return a sentence that counts every row under exactly one status."""
    shown = (ANALYZED, EMPTY, DUPLICATE, TOO_LONG, *[NOT_REACHED] * bool(statuses[NOT_REACHED]))
    counts = ", ".join(f"{statuses[status]:,} {status}" for status in shown)
    return f"{counted(statuses.total(), 'row')}: {counts}."


def slices_of(texts: Sequence[str], max_texts: int, max_characters: int) -> Iterator[slice]:
    """Yield runs of consecutive texts, each of which ends when it reaches either bound."""
    first, size = 0, 0
    for last, text in enumerate(texts, 1):
        size += len(text)
        if size >= max_characters or last - first == max_texts or last == len(texts):
            yield slice(first, last)
            first, size = last, 0
