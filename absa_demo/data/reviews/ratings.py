"""Read ratings as people type them, find the column that holds them, and tell their scale."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from statistics import mean

from absa_demo.data.files.headers import REPLY_WORDS, spelling_key
from absa_demo.data.reviews.samples import ColumnSample

SCALES = (5, 10, 100)

_RATING_WORDS = frozenset(
    """stars star rating ratings score scores overall rate rated grade mark nps csat satisfaction
    satisfied recommend note nota puntuación calificación valoración estrellas étoiles sterne
    bewertung voto stelle valutazione avaliação estrelas cijfer beoordeling ocena puan bintang nilai
    оценка рейтинг 评分 星级 評価 평점 별점""".split()
)
_REVIEWER_WORDS = frozenset("review reviews reviewer user customer guest your".split())
# Figures about the place, the review's readers or an earlier analysis.
_OTHER_FIGURE_WORDS = frozenset(
    """total average avg mean count number num detailed helpful helpfulness useful votes likes
    sentiment polarity confidence probability max best worst""".split()
)
_COUNT_WORDS = frozenset(
    """id index no nr row page rank order nights night days day week month guests people party size
    age quantity qty items visits times many photos pictures images funny cool level tier version
    floor room table branch store group class category cluster topic fold priority price""".split()
)
_STAR_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_RATING = re.compile(
    r"(?:rated |scored |rating:? )?(?P<value>\d{1,3}(?:[.,]\d+)?) ?"
    r"(?:(?:/|(?:stars? )?(?:out )?of|von|de|sur|su|van|из) ?(?P<scale>\d{1,3})(?:[.,]0)?)?"
    r"(?:[^\d/-]{0,12}| ?[-–:=(] ?\D{1,40})"  # "stars", or what it means, as in "5 - Excellent"
)
_SAYS_RATING = re.compile(r"[★⭐]|\bstars?\b|(/|\bof) ?(5|10|100)$", re.IGNORECASE)


def parse_rating(value: str) -> float | None:
    return _parse(value[:100])


@lru_cache(maxsize=1024)  # a column has few different ratings
def _parse(typed: str) -> float | None:
    value = spelling_key(typed)
    if re.fullmatch(r"\d(\.\d+)?e\+?0+[012]?", value):  # a cell in scientific format
        return float(value)
    if match := _RATING.fullmatch(value):
        return float(match["value"].replace(",", "."))
    word = re.sub(r"[ _]stars?$", "", value)
    return _STAR_WORDS.get(word) or value.count("★") + value.count("⭐") or None


def _values(column: ColumnSample) -> list[float]:
    return [value for value in map(parse_rating, column.tested) if value is not None]


def rating_scale(column: ColumnSample) -> int | None:
    """Return the best possible rating: 5, 10 or 100, or None if the column fits none of them."""
    ratings = {cell: parse_rating(cell) for cell in column.counts}
    values = sorted(value for cell in column.filled if (value := ratings[cell]) is not None)
    if not values:
        return None
    highest = values[-1 - len(values) // 200]  # a rare slip of the keyboard does not count
    matches = (_RATING.fullmatch(spelling_key(cell[:100])) for cell in column.tested)
    stated = Counter(match["scale"] for match in matches if match and match["scale"])
    said = {text for text, _ in stated.most_common(1)} or column.words  # "4/10", or "Score (0-10)"
    fitting = [scale for scale in SCALES if highest <= scale]
    return next((scale for scale in fitting if str(scale) in said), min(fitting, default=None))


def guess_rating(columns: list[ColumnSample]) -> ColumnSample | None:
    """Return the column of the reviewer's own overall rating, by its name or else its content."""
    columns = [
        column
        for column in columns
        if (column.is_question or not column.words & (_OTHER_FIGURE_WORDS | REPLY_WORDS))
        and column.share(lambda cell: parse_rating(cell) is not None) >= 0.5
    ]
    named = [column for column in columns if column.words & _RATING_WORDS and rating_scale(column)]
    if named:
        return min(named, key=_remoteness)
    # Among several, none is known to be the overall one.
    unnamed = [column for column in columns if _holds_ratings(column)]
    return unnamed[0] if len(unnamed) == 1 else None


def _remoteness(column: ColumnSample) -> tuple[bool, bool, int, bool, float]:
    """Rank low the overall rating, and high that of one topic, or the place's average."""
    other_words = column.words - _RATING_WORDS - _REVIEWER_WORDS
    return (
        len(column.counts) == 1,
        "overall" not in column.words,
        min(len(other_words), 3),
        not column.words & _REVIEWER_WORDS,
        mean(value % 1 > 0 for value in _values(column)),
    )


def _holds_ratings(column: ColumnSample) -> bool:
    if column.share(_SAYS_RATING.search) >= 0.9:
        return True
    if column.words & _COUNT_WORDS or column.share(re.compile(r"\d\d?([.,][05])?").fullmatch) < 0.9:
        return False
    values = _values(column)
    is_row_number = all(later == earlier + 1 for earlier, later in pairwise(values))
    lowest, highest = min(values), max(values)
    spans_a_scale = (lowest >= 1 and highest == 5) or highest == 10
    # Counts of things are mostly low, and ratings are not.
    is_high = mean(values) >= highest / 2
    return spans_a_scale and is_high and len(set(values)) >= 3 and not is_row_number
