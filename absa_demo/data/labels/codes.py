"""The ways in which files spell polarities: words, codes, and labels such as `food#positive`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from absa_demo.data.labels.choices import SIDES
from absa_demo.schema import CONFLICT, NEGATIVE, NEUTRAL, POSITIVE, InputError
from absa_demo.text.names import spelling_key
from absa_demo.text.polarities import guess_sides

ABSENT = "absent"  # the meaning of a code for "not mentioned"
UNJUDGED = "unjudged"  # the meaning of a code for "nobody looked"
BLANK = "blank"  # the name of the empty cell, as a code
MAX_CODES = 12  # in a whole wide table

Label = tuple[str, str]  # an aspect, and a polarity or a code for one
Codes = Mapping[str, str]  # what each code means: a polarity, or ABSENT

_SYNONYMS = {"pos": POSITIVE, "neg": NEGATIVE, "neu": NEUTRAL, "neut": NEUTRAL}
_SYNONYMS |= dict.fromkeys(("none", "not mentioned", "not_mentioned", "unmentioned"), ABSENT)
_USUAL_CODES = {"1": POSITIVE, "0": NEUTRAL, "-1": NEGATIVE, "neg_pos": CONFLICT}
_USUAL_CODES |= dict.fromkeys((BLANK, "n/a", "na", "null", "nan"), ABSENT)
_LONGEST_CODE, _LONGEST_PAIR = 30, 200

_POLARITY = r"(?P<polarity>(?:(?:very|strongly|slightly|somewhat)[ _-]?)?[^\W\d_]+)"
_SEPARATOR = r"[\s_:#|/.,=>()\[\]–—-]+"
_PAIRS = (
    re.compile(rf"(?P<aspect>.*?)(?:^|{_SEPARATOR}){_POLARITY}[)\]]?", re.IGNORECASE),
    re.compile(rf"{_POLARITY}{_SEPARATOR}(?P<aspect>.+)", re.IGNORECASE),
)


class Doubt(NamedTuple):
    """Something in the labels that is probably not as the user meant it."""

    message: str
    option: str  # the command's option that would settle it

    def __str__(self) -> str:
        return f"{self.message} To settle it: {self.option}"


class UnconfirmedCodesError(InputError):
    """A wide table cannot be read until the user says what its codes mean."""

    def __init__(self, name: str, counts: Counter[str], suggested: Codes) -> None:
        self.suggested = suggested
        found = ", ".join(f"{code} ({n / counts.total():.0%})" for code, n in counts.most_common())
        option = ",".join(f"{code}={meaning}" for code, meaning in suggested.items())
        super().__init__(
            f"{name} has a column per aspect, with the codes {found}. Tables differ in what these "
            f"mean, so confirm each, with '{ABSENT}' for not mentioned. A guess: --codes='{option}'"
        )


def polarity_name(spelling: str) -> str:
    name = spelling_key(spelling)
    return _SYNONYMS.get(name, name)


def code_key(cell: str) -> str:
    """Spell a code in one way, so that `+1`, `1.0` and `1` are the same."""
    key = spelling_key(cell).replace("−", "-")
    if re.fullmatch(r"[+-]?\d{1,6}([.,]\d{1,9})?(e[+-]?0+)?", key):
        return f"{float(key.replace(',', '.')):g}"
    return key or BLANK


def is_polarity_word(cell: str) -> bool:
    """Say if a cell is a word for a polarity, such as `NEG`, `positivo` or `very good`."""
    return len(cell) <= _LONGEST_CODE and _has_side(cell)


@lru_cache(maxsize=4096)
def _has_side(word: str) -> bool:
    is_worded = any(map(str.isalpha, word)) and len(word.split()) <= 2
    return is_worded and guess_sides([word])[word] is not None


def means_absent(code: str) -> bool:
    return _USUAL_CODES.get(code, polarity_name(code)) == ABSENT


def split_pair(label: str) -> Label:
    """Split a label such as `FOOD:negative`. The part that it lacks is returned empty."""
    label = label.strip()
    for pattern in _PAIRS if len(label) <= _LONGEST_PAIR else ():
        if (match := pattern.fullmatch(label)) and is_polarity_word(match["polarity"]):
            return match["aspect"], match["polarity"]
    coded = re.fullmatch(r"(.+)[:#|=] ?([+-]?\d)", label[:_LONGEST_PAIR])
    return (coded[1], coded[2]) if coded else (label, "")


def suggest_meanings(counts: Counter[str]) -> tuple[dict[str, str], set[str]]:
    """Guess what a wide table's codes mean, and say which guesses the user must confirm."""
    meanings = {c: _USUAL_CODES.get(c, polarity_name(c)) for c, _ in counts.most_common()}
    unsure = {code for code in counts if not (is_polarity_word(code) or means_absent(code))}
    # Most cells of such a table mention nothing, even if their code is "neutral".
    commonest = next(iter(meanings), BLANK)
    absent = sum(count for code, count in counts.items() if meanings[code] == ABSENT)
    is_opinion = is_polarity_word(name := meanings.get(commonest, "")) and guess_sides([name])[name]
    if absent < 0.05 * counts.total() and not is_opinion:
        meanings[commonest] = ABSENT
        unsure.add(commonest)
    return meanings, unsure


def settle_sides(polarities: Iterable[str], chosen: Mapping[str, str]) -> dict[str, int | None]:
    """Return each polarity's side: the one chosen, or else a guess, or else None."""
    given = {polarity_name(name): SIDES[side] for name, side in chosen.items()}
    return {name: given.get(name, side) for name, side in guess_sides(polarities).items()}


def misspellings(counts: Counter[str], sides: Mapping[str, int | None]) -> list[Doubt]:
    """Warn of each polarity that is a letter or two away from a commoner one, or a usual one."""
    warnings = []
    for name, count in counts.most_common(100):
        likelier = [
            other
            for other, side in ({POSITIVE: 1, NEUTRAL: 0, NEGATIVE: -1} | dict(sides)).items()
            if side is not None
            and (sides[name] is None or (side == sides[name] and counts[other] > count))
        ]
        is_word = len(name) <= _LONGEST_CODE and not any(map(str.isdigit, name))
        for meant in get_close_matches(name, likelier, 1, 0.8) if is_word else ():
            message = (
                f"The polarity '{name}' ({count:,} of {counts.total():,} labels) may be a slip for "
                f"'{meant}', and is read as a polarity of its own."
            )
            warnings.append(Doubt(message, f"--codes='{name}={meant}'"))
    return warnings
