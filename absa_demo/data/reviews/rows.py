"""A table with its columns settled, and every row accounted for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import pandas as pd

from absa_demo.data.files.headers import names_a_text_column, spelling_key
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import (
    Columns,
    as_text,
    find_column,
    guess_columns,
    guess_text_column,
    parse_rating,
)
from absa_demo.data.reviews.dates import DateOrder, parse_dates
from absa_demo.schema import ANALYZED, DUPLICATE, EMPTY, MAX_TEXT_CHARACTERS, TOO_LONG, InputError

_DISTINCTIVE_CHARACTERS = 100


@dataclass(frozen=True)
class Reviews:
    table: Table
    columns: Columns
    # Per row of the table: text, date, rating, group, status, and `source`, the row whose result
    # it takes (its own, or for a duplicate the first one's).
    rows: pd.DataFrame
    notes: list[str]
    ambiguous_date: str | None  # a date that reads both ways, while no order is given

    @property
    def date_question(self) -> str:
        return date_question(self.ambiguous_date, self.columns.date)


def date_question(example: str | None, column: str | None) -> str:
    return (
        f"Dates such as {example} in '{column}' read both day first and month first, so they are "
        "left as typed."
    )


def settle_columns(table: Table, **chosen: str | None) -> Columns:
    """The guessed columns, overruled by those chosen. "" means that there is none."""
    named: dict[str, Any] = {
        role: find_column(table.frame, name) if name else None
        for role, name in chosen.items()
        if name is not None
    }
    text = named.pop("text", None)
    return replace(guess_columns(table, [text] if text else []), **named)


def prepare_reviews(table: Table, columns: Columns, date_order: DateOrder | None = None) -> Reviews:
    if date_order not in (None, *get_args(DateOrder)):
        raise InputError(f"The order of dates is day-first or month-first, not '{date_order}'.")
    notes = list(table.notes)
    texts = texts_of(table, columns.text[0], notes)
    typed_dates, typed_ratings, groups = (
        typed_cells(table, column) for column in (columns.date, columns.rating, columns.group)
    )
    dates = parse_dates(typed_dates, date_order)
    known_ratings = {cell: parse_rating(cell) for cell in set(typed_ratings)}
    ratings = [known_ratings[cell] for cell in typed_ratings]
    if not dates.ambiguous:
        notes += _unread("date", typed_dates, dates.values, "the chart over time")
    notes += _unread("rating", typed_ratings, ratings, "the chart by rating")

    spellings: dict[str, str] = {}
    groups = [spellings.setdefault(spelling_key(group), group) for group in groups]
    firsts: dict[tuple[str, ...], int] = {}
    keys = identities(table, columns, texts)
    sources = [firsts.setdefault(key, row) for row, key in enumerate(keys)]
    statuses = [row_status(text, sources[row] != row) for row, text in enumerate(texts)]
    rows = pd.DataFrame(
        {
            "text": pd.Series(texts, dtype=object),
            "date": pd.to_datetime(pd.Series(dates.values, dtype=object)),
            "rating": pd.Series(ratings, dtype=float),
            "group": pd.Series([group or None for group in groups], dtype=object),
            "status": statuses,
            "source": sources,
        }
    )
    notes += _missing_in_parts(table, columns) + _in_several_groups(rows, columns.group)
    return Reviews(table, columns, rows, notes, dates.ambiguous)


def _missing_in_parts(table: Table, columns: Columns) -> list[str]:
    """Sheets or files whose date, rating or group, if they have one, goes by another name."""
    named = [column for column in (columns.date, columns.rating, columns.group) if column]
    if not table.origin or not named:
        return []
    filled = table.frame[list(set(named))].notna().groupby(table.frame[table.origin]).any()
    return [
        f"'{column}' is empty in {', '.join(lacking[:5])}{'…' * (len(lacking) > 5)}, so those "
        "rows are left out of its chart."
        for column in named
        if (lacking := list(filled.index[~filled[column]]))
    ]


def _in_several_groups(rows: pd.DataFrame, column: str | None) -> list[str]:
    """A scraper's slip that would blame the wrong branch. Short texts repeat innocently."""
    long = rows[rows["group"].notna() & (rows["text"].map(len) >= _DISTINCTIVE_CHARACTERS)]
    placed = long.drop_duplicates(["text", "group"])
    again = placed[placed.duplicated("text")]
    if again.empty:
        return []
    first, second = placed.index[placed["text"] == again["text"].iloc[0]][:2] + 1
    return [
        f"{again['text'].nunique():,} review(s) stand under more than one '{column}', such as "
        f"reviews {first:,} and {second:,}. They count for each, so check the export."
    ]


def typed_cells(table: Table, column: str | None) -> list[str]:
    if column is None:
        return [""] * len(table.frame)
    return [cell.strip() for cell in as_text(table.frame[column])]


def identities(table: Table, columns: Columns, texts: list[str]) -> Iterator[tuple[str, ...]]:
    """Per row, what makes it a duplicate of another."""
    dates, ratings = typed_cells(table, columns.date), typed_cells(table, columns.rating)
    groups = map(spelling_key, typed_cells(table, columns.group))
    return zip(map(str.strip, texts), dates, ratings, groups, strict=True)


def row_status(text: str, is_repeat: bool) -> str:
    if not text.strip():
        return EMPTY
    if len(text) > MAX_TEXT_CHARACTERS:
        return TOO_LONG
    return DUPLICATE if is_repeat else ANALYZED


def texts_of(table: Table, column: str, notes: list[str]) -> list[str]:
    """A sheet or file that lacks the chosen column gives the texts of its own."""
    texts = table.frame[column].astype(object).copy()
    if table.origin:
        for name, part in table.frame.groupby(table.origin, sort=False):
            if part[column].isna().all():
                own = guess_text_column(part.drop(columns=table.origin).dropna(axis=1, how="all"))
                if own and names_a_text_column(own):
                    texts[part.index] = part[own]
                    notes.append(f"In {name} the text is read from '{own}'.")
                else:
                    notes.append(
                        f"{name} has nothing under '{column}', so its rows count as empty."
                    )
    return as_text(texts)


def _unread(kind: str, typed: list[str], parsed: Sequence[object], chart: str) -> list[str]:
    unread = [cell for cell, value in zip(typed, parsed, strict=True) if cell and value is None]
    if not unread:
        return []
    return [
        f"No {kind} can be read from {len(unread):,} row(s), such as '{unread[0][:40]}'. "
        f"They are analyzed, and left out of {chart}."
    ]
