"""Which columns hold the date, the rating and the group, and which tell reviews apart."""

import re
from itertools import compress, pairwise
from statistics import mean

from absa_demo.data.files.column_names import likelihood, means_only, name_words, other_words
from absa_demo.data.reviews.contents import ColumnSample, is_date
from absa_demo.data.reviews.dates import time_of_day
from absa_demo.data.reviews.ratings import (
    SCALE_IN_NAME,
    parse_number,
    parse_rating,
    parse_words,
    rating_scale,
)
from absa_demo.text.polarities import guess_sides

_SAYS_RATING = re.compile(r"(?i)[★⭐]|\bstars?\b|(/|\bof) ?(5|7|10|100)$")
_YES_OR_NO = re.compile(r"(?i)yes|no|true|false|y|n")
_AGREEMENT = re.compile(r"(?i)very .*|(\w+ )?(dis)?agree.*|always|often|sometimes|rarely|never")
_SHORT_NAME = re.compile(r"[^\W\d_][^:;!?\n]{0,59}")
_ENOUGH_FOR_TEN = 30  # a handful of counts can look like ratings out of 10 by chance


def guess_date(columns: list[ColumnSample]) -> str | None:
    """Return the column with the day of the review or, failing that, of the visit."""

    def rank(column: ColumnSample) -> tuple[bool, bool, bool, float]:
        share, is_own = column.share(is_date), not column.says("other day", "reply")
        return share >= 0.5, is_own, column.says("date"), round(share, 1)

    dated = list(filter(_may_be_the_date, columns))
    return max(dated, key=rank).name if dated else None


def _may_be_the_date(column: ColumnSample) -> bool:
    # In a survey every row has a "Response date". A business replies to only some reviews.
    is_a_reply = column.is_named("reply") and not all(column.cells)
    is_another = column.is_named("export", "personal", "figure")
    if is_a_reply or is_another or "version" in name_words(column.name):
        return False
    if column.holds == "dates":
        return True
    # Under a date's name, 45376 is a date, and "3 weeks ago" is kept for a note to point out.
    is_relative = not column.is_question and column.share(lambda cell: " " in cell) >= 0.5
    return column.says("date") and (column.share(is_date) >= 0.5 or is_relative)


def guess_rating(columns: list[ColumnSample]) -> str | None:
    """Return the column of the reviewer's own overall rating."""
    columns = [
        column
        for column in columns
        if not column.is_named("figure", "reply", "export")
        and not {"sentiment", "polarity"} & {*name_words(column.name)}
        and column.share(lambda cell: parse_rating(cell) is not None) >= 0.5
        and (column.says("recommend") or column.share(_YES_OR_NO.fullmatch) < 0.5)
        and rating_scale(column.name, column.counts)
    ]
    if named := [column for column in columns if column.says("rating", "recommend")]:
        return min(named, key=_distance_from_overall).name
    unnamed = list(filter(_holds_ratings, columns))
    return unnamed[0].name if len(unnamed) == 1 else None  # of several, any might be overall


def _ratings(column: ColumnSample) -> list[float]:
    return [value for value in map(parse_rating, column.tested) if value is not None]


def _distance_from_overall(column: ColumnSample) -> tuple[bool, bool, bool, int, bool, float]:
    """Return least for the overall rating, and more for one topic's or the place's average."""
    further_words = other_words(column.name, "rating", "recommend", "text", "person", "question")
    is_net_promoter = column.is_question and column.says("recommend")
    return (
        len(column.counts) == 1,
        rating_scale(column.name, column.counts) == 1,
        not column.says("overall"),
        min(sum(map(str.isalpha, further_words)), 3) * (not is_net_promoter),
        not column.says("text", "person"),
        mean(value % 1 > 0 for value in _ratings(column)),
    )


def _holds_ratings(column: ColumnSample) -> bool:
    """Say if the cells alone show ratings: stars, answers on a scale, or small ordered numbers."""
    shows_a_scale = max(column.share(_SAYS_RATING.search), column.share(_is_on_a_scale)) >= 0.9
    if shows_a_scale or SCALE_IN_NAME.search(column.name):
        return True
    is_counted = column.says("detail", "id", "export", "personal", "date", "subject", "aspect")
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


def counts_rows(cells: list[str]) -> bool:
    """Say if cells run 1, 2, 3 or 0, 1, 2, as row numbers do."""
    numbers = [parse_number(cell) or 0 for cell in cells[:100]]
    return cells[:1] in (["0"], ["1"]) and all(b == a + 1 for a, b in pairwise(numbers))


def guess_group(columns: list[ColumnSample], origin: str | None) -> str | None:
    """Return the column that says which branch or product a review is about.

    Its values repeat. The order of choice: one named for a subject, the sheet or file, one that
    holds a few names, the country, and a subject's id.
    """
    columns = list(filter(_may_be_the_group, columns))
    columns.sort(key=lambda c: (-likelihood(c.name, "subject"), not _names_only_a_subject(c)))
    named = [column for column in columns if column.says("subject") or column.is_named("title")]
    choices = (
        *(column.name for column in named if not column.says("id")),
        *[origin] * bool(origin),
        *(column.name for column in columns if _holds_groups(column)),
        *(column.name for column in columns if column.says("country")),
        *(column.name for column in named),
    )
    return choices[0] if choices else None


def _names_only_a_subject(column: ColumnSample) -> bool:
    return means_only(column.name, "subject", "name")  # unlike `Hotel_Address`


def _may_be_the_group(column: ColumnSample) -> bool:
    def is_an_answer(cell: str) -> object:
        return _is_on_a_scale(cell) or _YES_OR_NO.fullmatch(cell) or _AGREEMENT.fullmatch(cell)

    is_about_the_reviewer = column.is_named("person") or "age" in name_words(column.name)
    return (
        (len(column.counts) in (2, 3) or (column.repeats and len(column.counts) > 1))
        and not (is_about_the_reviewer or column.says("reply", "link", "rating", "figure", "text"))
        and not {"how", "lat", "lng", "version"} & {*name_words(column.name)}
        and column.share(is_an_answer) < 0.5
    )


def _holds_groups(column: ColumnSample) -> bool:
    """Say if nearly every row has one of a few short names, which are no verdicts."""
    asks_for_a_view = column.is_question and not {"which", "where"} & {*name_words(column.name)}
    return (
        not asks_for_a_view
        and not column.says("detail", "personal", "country", "date", "polarity", "aspect", "id")
        and len(column.filled) >= max(0.9 * len(column.cells), 2 * len(column.counts))
        and column.share(_SHORT_NAME.fullmatch) >= 0.9
        and not any(guess_sides(list(column.counts)[:20]).values())
    )


def guess_identifiers(columns: list[ColumnSample], texts: list[str]) -> dict[str, bool]:
    """Return the columns that say who wrote a row, when, or about what: ids, names and times.

    Each comes with whether its values stand for one review each, as "Anonymous" does not.
    """
    found = {}
    for column in columns:
        reviews = len(set(compress(zip(column.cells, texts, strict=True), column.cells)))
        is_unique = len(column.counts) >= 0.9 * reviews and reviews > 1
        is_timed = column.holds == "dates" and column.share(time_of_day) >= 0.5
        is_id = column.is_named("id") or (is_unique and column.holds == "codes")
        is_person = column.is_named("person", "name") and column.holds != "numbers"
        # These may differ between two exports of one review.
        may_change = column.says("export", "link", "figure") or (
            not is_id and column.says("reply", "rating", "other day")
        )
        if not may_change and (is_id or is_person or is_timed or column.is_named("subject")):
            found[column.name] = is_unique and not column.says("subject")
    return found
