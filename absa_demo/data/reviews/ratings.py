"""Read ratings as people type them, in figures, stars or words, and tell their scale."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from absa_demo.text.names import spelling_key

_USUAL_SCALES = (5, 10, 100)
_ENOUGH_FOR_SEVEN = 30  # of so many ratings out of 10, one would be above 7
_STAR_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_FIGURE = re.compile(
    r"(?:rated |scored |rating:? )?(?P<value>\d{1,3}(?:[.,]\d+)?) ?"
    r"(?:(?:/|(?:stars? )?(?:out )?of|von|de|sur|su|van|из) ?(?P<scale>\d{1,3})(?:[.,]0)?)?"
    r"(?:[^\d/-]{0,12}| ?[-–:=(] ?\D{1,40})"  # "stars", or what it means, as in "5 - Excellent"
)
SCALE_IN_NAME = re.compile(
    r"(?i)(?:\b[01]\b\D{0,30}?(?:[-–]|to|bis|à) ?|[ (]/ ?|out.of.|_[01]_)(\d{1,3})\b"
)
# The answers that survey tools offer for satisfaction, quality and likelihood.
_GOOD = "(satisfied|likely|good|happy|satisfech[oa]|satisfaite?|zufrieden|tevreden|gut|満足|满意)"
_BAD = f"((dis|un|in|on|不)-?{_GOOD}|poor|bad|schlecht|不満)"
_VERY = "(very|extremely|highly|completely|muy|très|sehr|zeer|とても|非常に?) ?"
_FAIRLY = "((somewhat|fairly|quite|slightly|plutôt|eher|やや|比较) ?)?"
_LEVELS = {
    f"excellent|outstanding|{_VERY}{_GOOD}": 5,
    f"{_FAIRLY}{_GOOD}": 4,
    f"neutral|average|fair|ok|okay|neither {_GOOD} nor {_BAD}|普通|一般": 3,
    f"{_FAIRLY}{_BAD}|not (very |so )?{_GOOD}": 2,
    f"terrible|awful|{_VERY}{_BAD}|not at all {_GOOD}": 1,
}
_RECOMMENDS = {"recommended": 1, "not recommended": 0, "yes": 1, "no": 0, "true": 1, "false": 0}


def parse_rating(cell: str) -> float | None:
    """Return the rating that a cell gives in figures, stars or words."""
    number = parse_number(cell)
    return parse_words(cell) if number is None else number


def parse_number(cell: str) -> float | None:
    """Return 4 for "4", "4/5", "four stars" or "★★★★☆"."""
    value = spelling_key(cell[:100])
    if re.fullmatch(r"\d(\.\d+)?e\+?0+[012]?", value):  # a cell in scientific format
        return float(value)
    if match := _FIGURE.fullmatch(value):
        return float(match["value"].replace(",", "."))
    stars = not value.strip("★⭐☆\ufe0f ") and value.count("★") + value.count("⭐")
    return _STAR_WORDS.get(re.sub(r"[ _]stars?$", "", value)) or stars or None


@lru_cache(maxsize=1024)  # a column has few different ratings
def _level(words: str) -> int | None:
    levels = (level for pattern, level in _LEVELS.items() if re.fullmatch(pattern, words))
    return next(levels, _RECOMMENDS.get(words))


def parse_words(cell: str) -> int | None:
    """Return 1 to 5 for "Terrible" to "Excellent", and 1 or 0 for "Recommended" or not."""
    return _level(spelling_key(cell[:100]))


def rating_scale(name: str, cells: Counter[str]) -> int | None:
    """Return the best possible rating: as the cells or the name state, or else a usual one."""
    ratings = {cell: rating for cell in cells if (rating := parse_rating(cell)) is not None}
    values = sorted(ratings[cell] for cell in cells.elements() if cell in ratings)
    if not values:
        return None
    if all(spelling_key(cell) in {*_RECOMMENDS, "0", "1"} for cell in ratings) and not values[0]:
        return 1
    matches = (_FIGURE.fullmatch(spelling_key(cell[:100])) for cell in ratings)
    stated = [int(match["scale"]) for match in matches if match and match["scale"]]
    stated += map(int, SCALE_IN_NAME.findall(name[:300]))
    if values[(len(values) - 1) * 3 // 4] <= 10:  # the rest are codes, such as 99 for "don't know"
        values = [value for value in values if value <= 10]
    highest = values[-1 - len(values) // 200]  # a rare slip of the keyboard does not count
    seven = [7] * (highest == 7 and len(values) >= _ENOUGH_FOR_SEVEN)
    return next((n for n in (*stated, *seven, *_USUAL_SCALES) if highest <= n and n > 1), None)


def counts_rows(cells: list[str]) -> bool:
    """Say if cells run 1, 2, 3 or 0, 1, 2, as row numbers do."""
    numbers = [parse_number(cell) or 0 for cell in cells[:100]]
    return cells[:1] in (["0"], ["1"]) and all(b == a + 1 for a, b in pairwise(numbers))
