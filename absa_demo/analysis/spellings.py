"""Finds the English plurals and the misspellings among a list of words."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from absa_demo.analysis.rarity import RARE
from absa_demo.text.words import is_filler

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
    if not word.endswith("s"):
        return None
    stems = (ending.sub(rest, word) for ending, rest in _PLURAL_ENDINGS if ending.search(word))
    return next((stem for stem in stems if stem in frequencies), None)


def _unstretched(word: str, frequencies: Mapping[str, float]) -> str | None:
    """Return "slow" for "sloooow", and "good" for "goooood"."""
    if not _STRETCHED.search(word):
        return None
    forms = (_STRETCHED.sub(kept, word) for kept in (r"\1\1", r"\1"))
    known = [form for form in forms if form in frequencies]
    return max(known, key=frequencies.__getitem__, default=None)


def _may_be_slip(word: str, frequency: float) -> bool:
    if len(word) >= _LONG_WORD:
        return frequency <= _USUAL_SLIP
    return frequency <= RARE and len(word) >= _SHORTEST_SLIP and not word.endswith(_DERIVED)


def _corrections(words: list[str], frequencies: Mapping[str, float]) -> dict[str, str]:
    """Return, for each word that the language lacks, the commonest that is one slip away."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = [word for word in words if _may_be_slip(word, frequencies[word])]
    known = [w for w in words if frequencies[w] > RARE and len(w) >= _SHORTEST_SLIP - 1]
    known.sort(key=lambda word: (frequencies[word], word))  # so that the commonest wins
    distance: Any = OSA.distance  # its stubs do not fit those of `cdist`
    near = process.cdist(slips, known, scorer=distance, score_cutoff=1, dtype=np.uint8) == 1
    found = {}
    for row, column in np.argwhere(near).tolist():
        own = frequencies[slips[row]]
        if own <= RARE or frequencies[known[column]] > own + _FAR_COMMONER:
            found[slips[row]] = known[column]
    return found


def base_forms(frequencies: Mapping[str, float]) -> dict[str, str]:
    """Return the singular or the right spelling of each word that has one among these words.

    `frequencies` gives each word's Zipf frequency in the language.
    """
    words = {word: f for word, f in frequencies.items() if word.isalpha() and not is_filler(word)}
    by_initial = defaultdict(list)  # a slip is seldom in the first letter
    for word in words:
        by_initial[word[0]].append(word)
    bases: dict[str, str] = {}
    for alike in by_initial.values():
        bases |= _corrections(alike, words)
    for word in words:
        if base := _unstretched(word, words) or _singular(word, words):
            bases[word] = base
    # A misspelt plural takes two steps.
    return {word: bases.get(base, base) for word, base in bases.items()}
