"""Which side a polarity's name is on: praise (1), complaint (-1) or neither (0)."""

import unicodedata
from collections.abc import Iterable

import regex

# Patterns for one word of a name, in lower case and without accents.
_WORDS = {
    1: r"""pos | po[sz]itie?[vf]\w* | pozyty\w+ | good | great | excel+ent\w* | best | praise
        | liked? | love | happy | satisfied | favou?rable | promoter | buen[oa] | bon | bom | gut
        | goed | buono | olumlu | iyi | позитив\w* | положител\w+ | хорош\w+ | θετικ\w+
        | 正面 | 正向 | 积极 | 好评 | 肯定 | ポジティブ | 긍정\w* | إيجابي | ايجابي | \++""",
    -1: r"""neg | negat[iy]e?[vfw]\w* | bad | poor | terrible | awful | worst | complaint
        | disliked? | hate | unhappy | (dis|un)satisfied | unfavou?rable | detractor | mal[oa]
        | mauvais | ruim | schlecht | slecht | cattivo | olumsuz | kotu | негатив\w* | плох\w+
        | отрицател\w+ | αρνητικ\w+ | 负面 | 负向 | 消极 | 差评 | 否定 | ネガティブ | 부정\w*
        | سلبي | -+""",
    0: r"""neu | neut | neutr\w+ | notr | netral | neither | average | ok | okay | fair | passive
        | mixed | conflict\w* | неитрал\w+ | ουδετερ\w+ | 中性 | 中立 | 中评 | 중립 | محايد""",
}
_NEGATIONS = {"not", "no", "non", "nicht", "pas", "nao", "не"}
_NUMBER = regex.compile(r"([+-]?[0-9]+(?:\.[0-9]+)?)[ _]?(?:stars?)?")


def _fold(text: str) -> str:
    return regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFKD", text.lower().replace("−", "-")))


_PATTERNS = {side: regex.compile(_fold(words), regex.VERBOSE) for side, words in _WORDS.items()}


def guess_sides(names: Iterable[str]) -> dict[str, int | None]:
    """Return the side of each of a model's polarities, or None where its name does not tell."""
    folded = {name: _fold(name).strip() for name in names}
    matches = {name: _NUMBER.fullmatch(text) for name, text in folded.items()}
    numbers = {name: float(match[1]) for name, match in matches.items() if match}
    middle = _middle_of_scale(set(numbers.values()))
    sides = {name: _side_of_words(text) for name, text in folded.items()}
    if middle is not None:
        sides |= {name: (value > middle) - (value < middle) for name, value in numbers.items()}
    return sides


def _middle_of_scale(values: set[float]) -> float | None:
    """Return the neutral point of a well-known scale. Codes such as 0, 1, 2 come in any order."""
    if not values:
        return None
    if min(values) < 0:
        return 0 if max(values) <= 2 or -min(values) == max(values) else None
    if values == {0, 1}:
        return 0.5
    if 5 in values and values <= {1, 2, 3, 4, 5}:
        return 3
    return 2 if values == {0, 1, 2, 3, 4} else None


def _side_of_words(name: str) -> int | None:
    words = regex.findall(r"\p{L}+|^[+-]+$", name)
    found = {side for side, known in _PATTERNS.items() if any(map(known.fullmatch, words))}
    if not found or (_NEGATIONS.intersection(words) and 0 not in found):
        return None
    return found.pop() if len(found) == 1 else 0
