"""Rows as reviews: each with its text, date, rating and group, and under exactly one status."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import pandas as pd

from absa_demo.data.files.column_names import is_question, senses
from absa_demo.data.files.grid import is_missing
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import Columns, as_text, guess_text_column, typed_cells
from absa_demo.data.reviews.contents import written
from absa_demo.data.reviews.duplicates import FirstRows, find_sources
from absa_demo.data.reviews.ratings import parse_rating
from absa_demo.data.reviews.sides import is_placeholder
from absa_demo.schema import ANALYZED, DUPLICATE, EMPTY, MAX_TEXT_CHARACTERS, NOT_REACHED, TOO_LONG
from absa_demo.text.wording import counted

_PART_ROWS, _PART_CHARACTERS = 2000, 1_000_000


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
        original, cells, rows = self.original[cut], self.cells[cut], self.rows[cut]
        return replace(self, original=original, cells=cells, rows=rows)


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
                    sources = list(find_sources(original, texts[cut], columns, seen, previous))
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
    return frame.assign(rating=frame["rating"].mask(frame["rating"] > (columns.scale or 1000)))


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
