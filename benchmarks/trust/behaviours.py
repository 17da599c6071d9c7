"""Small, model-written and model-labelled cases that a reader of restaurant reviews should pass.

They test behaviour, not accuracy, and none of them is used in training.
"""

from collections.abc import Iterator, Mapping
from itertools import permutations, product
from statistics import fmean
from typing import NamedTuple

from absa_demo import Analyzer, Prediction
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE
from recipes.restaurant_data import GENERAL

_OPPOSITE = {POSITIVE: NEGATIVE, NEGATIVE: POSITIVE}
# Per aspect: subjects, words of praise and words of complaint.
_WORDS = {
    "food": (("risotto", "soup"), ("delicious", "tasty"), ("bland", "greasy")),
    "service": (("waiter", "waitress"), ("friendly", "attentive"), ("rude", "careless")),
    "ambience": (("decor", "dining room"), ("charming", "cozy"), ("ugly", "dreary")),
    "price": (("bill", "price"), ("reasonable", "fair"), ("outrageous", "excessive")),
}
_UNNAMED = {
    ("food", POSITIVE): (
        "It melted in my mouth.",
        "Crisp outside, juicy inside.",
        "I licked the plate clean.",
        "Perfectly seasoned and cooked just right.",
    ),
    ("food", NEGATIVE): (
        "It tasted like cardboard.",
        "Far too salty, and cold in the middle.",
        "Burnt on one side and raw on the other.",
        "I could barely chew it.",
    ),
    ("service", POSITIVE): (
        "They greeted us with a smile and kept our glasses full.",
        "She checked on us often and knew every answer.",
        "We were seated at once and well looked after.",
    ),
    ("service", NEGATIVE): (
        "Nobody came to our table for forty minutes.",
        "He rolled his eyes when we asked for water.",
        "They forgot our order twice.",
    ),
    ("ambience", POSITIVE): ("Candlelit, quiet and romantic.", "Bright, airy and full of plants."),
    ("ambience", NEGATIVE): ("We had to shout to hear each other.", "Cramped, dark and smelly."),
    ("price", POSITIVE): ("A steal at eight dollars.", "It will not break the bank."),
    ("price", NEGATIVE): ("It cost an arm and a leg.", "Ninety dollars for that is a rip-off."),
}
_NO_REVIEWS = (
    "The meeting has been moved to Thursday.",
    "Please reset your password before logging in.",
    "Water boils at a lower temperature in the mountains.",
    "The train to Leeds leaves from platform four.",
    "Chapter two covers linear equations.",
    "Turn left after the bridge and follow the river.",
    "The committee will publish its report in May.",
    "Rain is expected in the north tomorrow.",
    "Attach the bracket with two screws.",
    "My cousin plays the cello.",
    "The function returns an empty list.",
    "What time does the library close?",
    "Jupiter is the largest planet.",
    "Sent from my phone",
    "The match ended in a draw.",
    "Lorem ipsum dolor sit amet.",
    "Your parcel has left the depot.",
    "See the attached spreadsheet for details.",
    "The road was built in 1962.",
    "Remember to feed the cat.",
)


class Case(NamedTuple):
    text: str
    expected: Mapping[str, str]

    def passes(self, prediction: Prediction) -> bool:
        """Return whether just the expected aspects and polarities are found.

        "General" is ignored, except that it must be neutral or absent in a text that is no review.
        """
        found = {result.aspect: result.polarity for result in prediction.detected}
        general = found.pop(GENERAL, NEUTRAL)
        return found == self.expected and (bool(found) or general == NEUTRAL)


def _opinions() -> Iterator[tuple[str, str, str, str]]:
    for aspect, (subjects, praise, complaint) in _WORDS.items():
        for polarity, adjectives in ((POSITIVE, praise), (NEGATIVE, complaint)):
            for subject, adjective in product(subjects, adjectives):
                yield aspect, polarity, subject, adjective


def _mistyped(word: str) -> str:
    middle = len(word) // 2
    return word[: middle - 1] + word[middle] + word[middle - 1] + word[middle + 1 :]


def suite() -> dict[str, list[Case]]:
    opinions = list(_opinions())
    plain = [Case(f"The {s} was {word}.", {a: p}) for a, p, s, word in opinions]
    emoji = {POSITIVE: ("😍", "👍", "😊"), NEGATIVE: ("😡", "👎", "😞")}
    return {
        "Plain": plain,
        "Negation": [
            Case(f"The {s} {denial} {word}.", {a: NEGATIVE})
            for (a, p, s, word), denial in product(opinions, ("was not", "wasn't at all"))
            if p == POSITIVE
        ],
        '"But"': [
            Case(f"The {s} was {word}, but the {t} was {other}.", {a: p, b: q})
            for (a, p, s, word), (b, q, t, other) in permutations(opinions[::3], 2)
            if a != b and q == _OPPOSITE[p]
        ],
        "No aspect named": [
            Case(text, {a: p}) for (a, p), texts in _UNNAMED.items() for text in texts
        ],
        "Typos": [Case(f"The {s} was {_mistyped(word)}.", {a: p}) for a, p, s, word in opinions],
        "Capitals": [Case(case.text.upper(), case.expected) for case in plain],
        "Emoji": [
            Case(f"The {subjects[0]} {mark}", {aspect: polarity})
            for (aspect, (subjects, _, _)), polarity in product(_WORDS.items(), emoji)
            for mark in emoji[polarity]
        ],
        "No review": [Case(text, {}) for text in _NO_REVIEWS],
    }


def pass_rate(analyzer: Analyzer, cases: list[Case]) -> float:
    predictions = analyzer.predict([case.text for case in cases])
    return fmean(case.passes(p) for case, p in zip(cases, predictions, strict=True))
