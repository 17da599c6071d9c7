"""The types that every layer shares. Standard library only."""

from __future__ import annotations

import unicodedata
from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import mode
from typing import Literal, NamedTuple

Level = Literal["sentence", "review"]
Span = tuple[int, int]  # a start and an end in the original text

POSITIVE, NEUTRAL, NEGATIVE = "positive", "neutral", "negative"
CONFLICT = "conflict"  # SemEval's label for praise and complaint at once
MIXED = "mixed"  # our verdict where the sentences of a text disagree
NO_POLARITY = "n/a"  # the one "polarity" of a model that only detects

# For each polarity: 1 for praise, -1 for complaint, 0 for neither, None if it is not known.
Sides = Mapping[str, int | None]
_USUAL_SIDES: Sides = {POSITIVE: 1, NEUTRAL: 0, NEGATIVE: -1}

MAIN_ATTENTIONS = ("aspect", "sentiment")  # to the words of the topic, and of the opinion

HARMS = ("illness", "injury", "pests", "fraud", "discrimination", "abuse", "danger to life")

# What became of a row of a table.
ANALYZED, EMPTY, DUPLICATE, TOO_LONG = "analyzed", "empty", "duplicate", "too long"
NOT_REACHED = "not reached"  # the run was stopped first

MAX_TEXT_CHARACTERS = 50_000


class InputError(ValueError):
    """A mistake that the user can mend. The message says how."""


@dataclass(frozen=True)
class Example:
    """A text and its labels, aspect -> polarity.

    `labels` is None when nobody labelled the text, and empty when it mentions no aspect.
    Training ignores the `unjudged` aspects instead of learning that they are absent.
    """

    id: str
    text: str
    labels: Mapping[str, str] | None = None
    level: Level = "sentence"
    unjudged: frozenset[str] = frozenset()
    # Not public. The aspects that a file calls "not mentioned" in so many words.
    absent: frozenset[str] = field(default=frozenset(), repr=False, compare=False)


class Meaning(NamedTuple):
    """What a sentence says as a whole, with no aspect named. A probability of 0.5 is a yes."""

    complaint: float
    praise: float  # a sentence can both complain and praise
    specific: float  # that it gives a reason, which "Awful!" does not
    harm: str | None  # one of HARMS
    vector: array[float]  # of unit length: what is wrong if it complains, or else what it says


def word_key(word: str) -> str:
    """The form under which a word is looked up and counted."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word.replace("’", "'").replace("İ", "i")).lower()


def is_word(token: str) -> bool:
    """False for punctuation and emoji."""
    return token.isalnum() or any(map(str.isalnum, token))


def require_threshold(threshold: float) -> None:
    if not 0 < threshold <= 1:
        raise InputError(f"A threshold is above 0 and at most 1, not {threshold}.")


def is_neutral(polarity: str, sides: Sides) -> bool:
    return sides.get(polarity) == 0 and polarity not in (CONFLICT, MIXED)


def merge_polarities(
    polarities: Iterable[str], disagreement: str = MIXED, sides: Sides = _USUAL_SIDES
) -> str:
    """Return one polarity for several mentions: the commonest, if all are on one side.

    A neutral mention contradicts no opinion.
    """
    mentions = list(polarities)
    if len(mentions) == 1:
        return mentions[0]
    opinions = [polarity for polarity in mentions if not is_neutral(polarity, sides)]
    if len({sides.get(polarity) or polarity for polarity in opinions}) > 1:
        return disagreement
    return mode(opinions or mentions or [NEUTRAL])


@dataclass(frozen=True)
class ModelInfo:
    """What a model can offer, for the views that draw its results."""

    aspects: tuple[str, ...]
    polarities: tuple[str, ...]
    attentions: tuple[str, ...]
    detects: bool = True  # if not, every aspect is taken as mentioned
    sides: Sides = field(default_factory=lambda: _USUAL_SIDES, hash=False)
    hints: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)  # by aspect
    reads_complaints: bool = False  # whether its sentences have a `meaning`

    def side(self, polarity: str | None) -> int:
        """Return 1 for praise, -1 for complaint, and 0 for anything else, such as "mixed"."""
        return self.sides.get(polarity or "") or 0

    @property
    def judges(self) -> bool:
        return self.polarities != (NO_POLARITY,)

    def lacks(self) -> list[str]:
        """Return what the model cannot do, for its users."""
        sideless = [name for name in self.polarities if self.sides.get(name) is None]
        unsided = (
            f"does not say which of its polarities {', '.join(sideless)} are good or bad, so they "
            "count as neither praise nor complaint. Train it again, and give their sides"
        )
        notes = {
            unsided: not (self.judges and sideless),
            "does not detect aspects (n/a), so it judges each as if it came up": self.detects,
            "does not judge polarity (n/a)": self.judges,
            "has no attention (n/a), so it cannot point at words": self.attentions,
        }
        return [f"This model {note}." for note, has in notes.items() if not has]

    def find_aspect(self, name: str) -> str:
        return _find("aspect", name, self.aspects)

    def find_polarity(self, name: str) -> str:
        return _find("polarity", name, self.polarities)


def _find(kind: str, name: str, known: tuple[str, ...]) -> str:
    """The model's own spelling of a name that a user typed."""
    for candidate in (name, *known):
        if candidate in known and candidate.lower() == name.lower():
            return candidate
    raise InputError(f"The model has no {kind} '{name}'. It has: {', '.join(known)}.")
