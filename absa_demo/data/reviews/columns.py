"""The role of each column of a table of reviews: as the user chose it, or else guessed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress
from statistics import mean

import pandas as pd
import regex

from absa_demo.data.files.column_names import likelihood, means_only, name_words, other_words
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.contents import ColumnSample, Content, is_date, sample_columns
from absa_demo.data.reviews.dates import time_of_day
from absa_demo.data.reviews.options import GUESS_ALL, ReviewOptions
from absa_demo.data.reviews.ratings import (
    SCALE_IN_NAME,
    counts_rows,
    parse_rating,
    parse_words,
    rating_scale,
)
from absa_demo.data.reviews.text_columns import (
    column_side,
    guess_main_text,
    guess_texts,
    is_a_copy,
    why_no_review,
)
from absa_demo.schema import InputError
from absa_demo.text.polarities import guess_sides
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
_SAYS_RATING = re.compile(r"(?i)[★⭐]|\bstars?\b|(/|\bof) ?(5|7|10|100)$")
_YES_OR_NO = re.compile(r"(?i)yes|no|true|false|y|n")
_AGREEMENT = re.compile(r"(?i)very .*|(\w+ )?(dis)?agree.*|always|often|sometimes|rarely|never")
_SHORT_NAME = re.compile(r"[^\W\d_][^:;!?\n]{0,59}")
_ENOUGH_FOR_TEN = 30  # a handful of counts can look like ratings out of 10 by chance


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
    # The columns that tell reviews apart, and whether each review has a value of its own there.
    identifiers: Mapping[str, bool] = field(default_factory=dict, compare=False)
    is_thai: bool = field(default=False, compare=False)  # then the year 68 is the Buddhist 2568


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
    roles.setdefault("date", _guess_date(free()))
    roles.setdefault("rating", guess_rating([column.where(has_text) for column in free()]))
    roles.setdefault("group", _guess_group(free(), table.origin))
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
        identifiers=_guess_identifiers(others, reviews),
        is_thai=thai > sum(has_text[:300]) / 4,
    )


def _describe(column: ColumnSample, texts: list[ColumnSample]) -> str:
    """Return what a column that is left out holds, in words for a note."""
    if column.holds != "writing" and not (column.holds == "choices" and column.name_has("reply")):
        return _CONTENTS[column.holds]
    if any(is_a_copy(column, text) for text in texts):
        return "copies or translations"
    other = "about the place" if column.name_has("subject") else OTHER_TEXT
    return why_no_review(column) or other


def _guess_date(columns: list[ColumnSample]) -> str | None:
    """Return the column with the day of the review or, failing that, of the visit."""

    def rank(column: ColumnSample) -> tuple[bool, bool, bool, float]:
        share, is_own = column.share(is_date), not column.name_has("other day", "reply")
        return share >= 0.5, is_own, column.name_has("date"), round(share, 1)

    dated = list(filter(_may_be_the_date, columns))
    return max(dated, key=rank).name if dated else None


def _may_be_the_date(column: ColumnSample) -> bool:
    # In a survey every row has a "Response date". A business replies to only some reviews.
    is_a_reply = column.is_called("reply") and not all(column.cells)
    is_another = column.is_called("export", "personal", "figure")
    if is_a_reply or is_another or "version" in name_words(column.name):
        return False
    if column.holds == "dates":
        return True
    # Under a date's name, 45376 is a date, and "3 weeks ago" is kept for a note to point out.
    is_relative = not column.is_question and column.share(lambda cell: " " in cell) >= 0.5
    return column.name_has("date") and (column.share(is_date) >= 0.5 or is_relative)


def guess_rating(columns: list[ColumnSample]) -> str | None:
    """Return the column of the reviewer's own overall rating."""
    columns = [
        column
        for column in columns
        if not column.is_called("figure", "reply", "export")
        and not {"sentiment", "polarity"} & {*name_words(column.name)}
        and column.share(lambda cell: parse_rating(cell) is not None) >= 0.5
        and (column.name_has("recommend") or column.share(_YES_OR_NO.fullmatch) < 0.5)
        and rating_scale(column.name, column.counts)
    ]
    if named := [column for column in columns if column.name_has("rating", "recommend")]:
        return min(named, key=_distance_from_overall).name
    unnamed = list(filter(_holds_ratings, columns))
    return unnamed[0].name if len(unnamed) == 1 else None  # of several, any might be overall


def _ratings(column: ColumnSample) -> list[float]:
    return [value for value in map(parse_rating, column.tested) if value is not None]


def _distance_from_overall(column: ColumnSample) -> tuple[bool, bool, bool, int, bool, float]:
    """Return least for the overall rating, and more for one topic's or the place's average."""
    further_words = other_words(column.name, "rating", "recommend", "text", "person", "question")
    is_net_promoter = column.is_question and column.name_has("recommend")
    return (
        len(column.counts) == 1,
        rating_scale(column.name, column.counts) == 1,
        not column.name_has("overall"),
        min(sum(map(str.isalpha, further_words)), 3) * (not is_net_promoter),
        not column.name_has("text", "person"),
        mean(value % 1 > 0 for value in _ratings(column)),
    )


def _holds_ratings(column: ColumnSample) -> bool:
    """Say if the cells alone show ratings: stars, answers on a scale, or small ordered numbers."""
    shows_a_scale = max(column.share(_SAYS_RATING.search), column.share(_is_on_a_scale)) >= 0.9
    if shows_a_scale or SCALE_IN_NAME.search(column.name):
        return True
    is_counted = column.name_has("detail", "id", "export", "personal", "date", "subject", "aspect")
    if is_counted or column.share(re.compile(r"\d\d?([.,][05])?").fullmatch) < 0.9:
        return False
    values = _ratings(column)
    lowest, highest = min(values), max(values)
    is_out_of_ten = highest == 10 and (len(values) >= _ENOUGH_FOR_TEN or column.is_question)
    is_high = mean(values) >= highest / 2  # counts of things are mostly low, and ratings are not
    spans_a_scale = (lowest >= 1 and highest == 5) or is_out_of_ten
    return spans_a_scale and is_high and len(set(values)) >= 3 and not counts_rows(column.tested)


def _is_on_a_scale(cell: str) -> bool:
    return parse_words(cell) is not None


def _guess_group(columns: list[ColumnSample], origin: str | None) -> str | None:
    """Return the column that says which branch or product a review is about.

    Its values repeat. The order of choice: one named for a subject, the sheet or file, one that
    holds a few names, the country, and a subject's id.
    """
    columns = list(filter(_may_be_the_group, columns))
    columns.sort(key=lambda c: (-likelihood(c.name, "subject"), not _names_only_a_subject(c)))
    named = [c for c in columns if c.name_has("subject") or c.is_called("title")]
    choices = (
        *(column.name for column in named if not column.name_has("id")),
        *[origin] * bool(origin),
        *(column.name for column in columns if _holds_groups(column)),
        *(column.name for column in columns if column.name_has("country")),
        *(column.name for column in named),
    )
    return choices[0] if choices else None


def _names_only_a_subject(column: ColumnSample) -> bool:
    return means_only(column.name, "subject", "name")  # unlike `Hotel_Address`


def _may_be_the_group(column: ColumnSample) -> bool:
    def is_an_answer(cell: str) -> object:
        return _is_on_a_scale(cell) or _YES_OR_NO.fullmatch(cell) or _AGREEMENT.fullmatch(cell)

    is_about_the_reviewer = column.is_called("person") or "age" in name_words(column.name)
    return (
        (len(column.counts) in (2, 3) or (column.repeats and len(column.counts) > 1))
        and not is_about_the_reviewer
        and not column.name_has("reply", "link", "rating", "figure", "text")
        and not {"how", "lat", "lng", "version"} & {*name_words(column.name)}
        and column.share(is_an_answer) < 0.5
    )


def _holds_groups(column: ColumnSample) -> bool:
    """Say if nearly every row has one of a few short names, which are no verdicts."""
    asks_for_a_view = column.is_question and not {"which", "where"} & {*name_words(column.name)}
    return (
        not asks_for_a_view
        and not column.name_has("detail", "personal", "country", "date", "polarity", "aspect", "id")
        and len(column.filled) >= max(0.9 * len(column.cells), 2 * len(column.counts))
        and column.share(_SHORT_NAME.fullmatch) >= 0.9
        and not any(guess_sides(list(column.counts)[:20]).values())
    )


def _guess_identifiers(columns: list[ColumnSample], texts: list[str]) -> dict[str, bool]:
    """Return the columns that tell reviews apart, such as ids, names and times of day.

    Each maps to whether it has a value of its own for each review. "Anonymous" is no such value.
    """
    found = {}
    for column in columns:
        reviews = len(set(compress(zip(column.cells, texts, strict=True), column.cells)))
        is_unique = len(column.counts) >= 0.9 * reviews and reviews > 1
        is_timed = column.holds == "dates" and column.share(time_of_day) >= 0.5
        is_id = column.is_called("id") or (is_unique and column.holds == "codes")
        is_person = column.is_called("person", "name") and column.holds != "numbers"
        # These may differ between two exports of one review.
        may_change = column.name_has("export", "link", "figure") or (
            not is_id and column.name_has("reply", "rating", "other day")
        )
        if not may_change and (is_id or is_person or is_timed or column.is_called("subject")):
            found[column.name] = is_unique and not column.name_has("subject")
    return found
