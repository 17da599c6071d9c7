"""Finds the English plurals and the misspellings among a list of words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from absa_demo.insights.rarity import RARE
from absa_demo.text.stop_words import is_filler

_PLURAL_ENDINGS = (
    (re.compile(r"(?<=..[^s])s$"), ""),
    (re.compile(r"(?:(?<=..[sxzo])|(?<=.[cs]h))es$"), ""),
    (re.compile(r"(?<=...)ies$"), "y"),  # of three letters, so that "fries" stays
)
_STRETCHED = re.compile(r"(.)\1{2,}")
# One slip turns many a short word into another: "arepa" is no misspelling of "area".
_SHORTEST_SLIP, _LONG_WORD = 6, 9
_DERIVED = ("ed", "ing", "y")  # nor is "shucked" one of "shocked", or "pillowy" of "pillows"
# A long word's usual misspellings are written so often that the frequency lists have them.
_USUAL_SLIP, _FAR_COMMONER = 3.0, 1.5


def _singular(word: str, frequencies: Mapping[str, float]) -> str | None:
    stems = (ending.sub(rest, word) for ending, rest in _PLURAL_ENDINGS if ending.search(word))
    return next((stem for stem in stems if stem in frequencies), None)


def _unstretched(word: str, frequencies: Mapping[str, float]) -> str | None:
    """Return "slow" for "sloooow", and "good" for "goooood"."""
    forms = (_STRETCHED.sub(kept, word) for kept in (r"\1\1", r"\1"))
    known = [form for form in forms if form != word and form in frequencies]
    return max(known, key=frequencies.__getitem__, default=None)


def _corrected(word: str, alike: Iterable[str], frequencies: Mapping[str, float]) -> str | None:
    """Return the commonest word that is one slip away from a word that the language lacks."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    own = frequencies[word]
    is_long = len(word) >= _LONG_WORD
    may_be_slip = is_long or (len(word) >= _SHORTEST_SLIP and not word.endswith(_DERIVED))
    if not may_be_slip or own > (_USUAL_SLIP if is_long else RARE):
        return None
    least = own if own <= RARE else own + _FAR_COMMONER
    slips: Any = OSA.distance  # its stubs do not fit those of `extract`
    near = process.extract(word, alike, scorer=slips, score_cutoff=1, limit=None)
    commoner = sorted(other for other, _, _ in near if frequencies[other] > least)
    return max(commoner, key=frequencies.__getitem__, default=None)


def base_forms(frequencies: Mapping[str, float]) -> dict[str, str]:
    """Return the singular or the right spelling of each word that has one among these words.

    `frequencies` gives each word's Zipf frequency in the language.
    """
    words = {word: f for word, f in frequencies.items() if word.isalpha() and not is_filler(word)}
    by_initial = defaultdict(list)  # a slip is seldom in the first letter
    for word, frequency in words.items():
        if frequency > RARE:
            by_initial[word[0]].append(word)
    bases = {}
    for word in words:
        right = _unstretched(word, words) or _singular(word, words)
        if right := right or _corrected(word, by_initial[word[0]], words):
            bases[word] = right
    # A misspelt plural takes two steps.
    return {word: bases.get(base, base) for word, base in bases.items()}
