"""The role of each column of a table of reviews: as the user chose it, or else guessed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd
import regex

from absa_demo.data.files.grid import MISSING
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.contents import ColumnSample, Content, sample_columns
from absa_demo.data.reviews.options import GUESS_ALL, ReviewOptions
from absa_demo.data.reviews.ratings import rating_scale
from absa_demo.data.reviews.roles import guess_date, guess_group, guess_identifiers, guess_rating
from absa_demo.data.reviews.sides import column_side
from absa_demo.data.reviews.text_columns import (
    guess_main_text,
    guess_texts,
    is_a_copy,
    why_no_review,
)
from absa_demo.schema import InputError
from absa_demo.text.wording import listed

OTHER_TEXT = "other text"
_CONTENTS: dict[Content, str] = {
    "nothing": "empty",
    "numbers": "other numbers",
    "dates": "other dates",
    "codes": "ids, links or lists",
    "writing": OTHER_TEXT,
    "choices": "a few repeated values",
    "names": "names or short phrases",
    "phrases": "names or short phrases",
}


@dataclass(frozen=True)
class Columns:
    text: tuple[str, ...]  # a review may span several, such as a title and a body
    date: str | None = None
    rating: str | None = None
    group: str | None = None
    # What a text column asks for: 1 for "liked" or "pros", -1 for "disliked" or "cons".
    sides: Mapping[str, int] = field(default_factory=dict, hash=False)
    scale: int | None = field(default=None, compare=False)  # the best rating; 1 for yes or no
    left_out: Mapping[str, str] = field(default_factory=dict, compare=False)  # what each holds
    # The columns that tell two reviews apart, and whether a value stands for only one review.
    identifiers: Mapping[str, bool] = field(default_factory=dict, compare=False)
    is_thai: bool = field(default=False, compare=False)  # then the year 68 is the Buddhist 2568


def as_text(column: pd.Series, spell: Callable[[object], str] = str) -> list[str]:
    """Return cells as strings, with "" for the missing."""
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    return ["" if is_null else spell(cell) for cell, is_null in cells]


def typed_cells(frame: pd.DataFrame, column: str | None) -> list[str]:
    """Return a column's cells as typed, with "" for a missing value or for no column."""
    cells = map(str.strip, as_text(frame[column])) if column else [""] * len(frame)
    return ["" if cell in MISSING else cell for cell in cells]


def find_column(frame: pd.DataFrame, name: str) -> str:
    """Return the column that a user means, whatever its letter case."""
    if name in frame.columns:
        return name
    for column in frame.columns:
        if column.strip().lower() == name.strip().lower():
            return str(column)
    raise InputError(f"There is no column '{name}'. The columns are: {_names_of(frame)}.")


def _names_of(frame: pd.DataFrame) -> str:
    return listed(frame.columns, 60, quote="")


def guess_text_column(frame: pd.DataFrame) -> str | None:
    """Return the one column that is likeliest to be the review."""
    main = guess_main_text(sample_columns(frame))
    return main.name if main else None


def guess_columns(table: Table, options: ReviewOptions = GUESS_ALL) -> Columns:
    """Give each column the role that the user chose, and guess the roles that are left."""
    samples = {column.name: column for column in sample_columns(table.frame)}
    roles = {
        role: find_column(table.frame, name) if name else None
        for role in ("date", "rating", "group")
        if (name := getattr(options, role)) is not None
    }
    names = [find_column(table.frame, name) for name in options.text if name]
    sides = {find_column(table.frame, name): side for name, side in options.sides}

    def free() -> list[ColumnSample]:
        taken = {*names, *roles.values(), table.origin}
        return [column for column in samples.values() if column.name not in taken]

    names = list(dict.fromkeys(names or [*(c.name for c in guess_texts(free())), *sides]))
    if not names:
        raise InputError(
            f"No column of {table.name} looks like review text. It has: {_names_of(table.frame)}."
        )
    texts = [samples[name] for name in names]
    reviews = list(map("".join, zip(*(column.cells for column in texts), strict=True)))
    has_text = list(map(bool, reviews))  # a row of totals has none, and would spoil the scale
    roles.setdefault("date", guess_date(free()))
    roles.setdefault("rating", guess_rating([column.where(has_text) for column in free()]))
    roles.setdefault("group", guess_group(free(), table.origin))
    scale = None
    if rating := roles["rating"]:
        scale = options.scale or rating_scale(rating, samples[rating].where(has_text).counts)
    others = [column for column in samples.values() if column not in texts]
    thai = sum(bool(regex.search(r"\p{Thai}", text)) for text in reviews[:300])
    return Columns(
        text=tuple(names),
        date=roles["date"],
        rating=rating,
        group=roles["group"],
        sides={name: side for name in names if (side := sides.get(name, column_side(name)))},
        scale=scale,
        left_out={c.name: _describe(c, texts) for c in others if c.name not in roles.values()},
        identifiers=guess_identifiers(others, reviews),
        is_thai=thai > sum(has_text[:300]) / 4,
    )


def _describe(column: ColumnSample, texts: list[ColumnSample]) -> str:
    """Return what a column that is left out holds, in words for a note."""
    if column.holds != "writing" and not (column.holds == "choices" and column.says("reply")):
        return _CONTENTS[column.holds]
    if any(is_a_copy(column, text) for text in texts):
        return "copies or translations"
    return why_no_review(column) or ("about the place" if column.says("subject") else OTHER_TEXT)
