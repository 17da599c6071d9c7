"""The role of each column of a table of reviews: as the user chose it, or else guessed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd
import regex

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
    return ["" if is_missing else spell(cell) for cell, is_missing in cells]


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

    def chosen(name: str | None) -> ColumnSample | None:
        return samples[find_column(table.frame, name)] if name else None

    date, rating, group = map(chosen, (options.date, options.rating, options.group))
    free = [
        c
        for c in samples.values()
        if c not in (date, rating, group, samples.get(table.origin or ""))
    ]
    texts = list(dict.fromkeys(filter(None, map(chosen, options.text)))) or guess_texts(free)
    if not texts:
        raise InputError(
            f"No column of {table.name} looks like review text. It has: {_names_of(table.frame)}."
        )
    reviews = list(map("".join, zip(*(column.cells for column in texts), strict=True)))
    has_text = list(map(bool, reviews))  # a row of totals has none, and would spoil the scale
    free = [column for column in free if column.filled and column not in texts]
    if options.date is None:
        date = guess_date(free)
    if options.rating is None:
        rating = guess_rating([column.where(has_text) for column in free if column is not date])
    roles = {"date": date and date.name, "rating": rating and rating.name}
    if options.group is None:
        group = chosen(guess_group([c for c in free if c.name not in roles.values()], table.origin))
    roles["group"] = group and group.name
    others = [column for column in samples.values() if column not in texts]
    sides = {column.name: column_side(column.name) for column in texts}
    sides |= {find_column(table.frame, name): side for name, side in options.sides}
    return Columns(
        text=tuple(column.name for column in texts),
        **roles,
        sides={column.name: sides[column.name] for column in texts if sides[column.name]},
        scale=rating
        and (options.scale or rating_scale(rating.name, rating.where(has_text).counts)),
        left_out={c.name: _describe(c, texts) for c in others if c.name not in roles.values()},
        identifiers=guess_identifiers(others, reviews),
        is_thai=sum(bool(regex.search(r"\p{Thai}", text)) for text in reviews[:300])
        > sum(has_text[:300]) / 4,
    )


def _describe(column: ColumnSample, texts: list[ColumnSample]) -> str:
    """Return what a column that is left out holds, in words for a note."""
    if column.holds != "writing" and not (column.holds == "choices" and column.says("reply")):
        return _CONTENTS[column.holds]
    if any(is_a_copy(column, text) for text in texts):
        return "copies or translations"
    return why_no_review(column) or ("about the place" if column.says("subject") else OTHER_TEXT)
