"""How rare a word is in its language, and whether it is a plural or a misspelling of another.

Frequencies are on the Zipf scale: log10 of a word's uses in a billion words.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from absa_demo.text.language import identify
from absa_demo.text.words import is_filler

RARE, COMMON = 2.0, 5.0  # frequencies are kept between these
_FAMILIAR = 3.0  # once in a million words
_FOREIGN_SHARE = 0.1  # with more of its words unfamiliar, a text has another language in it
_MAX_LANGUAGES, _WORDS_IDENTIFIED = 5, 200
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


def _look_up(words: Sequence[str], language: str) -> NDArray[np.float64]:
    """Look words up as `wordfreq.zipf_frequency` does, without its optional tokenizers."""
    import wordfreq
    from wordfreq.preprocess import preprocess_text

    logging.getLogger("wordfreq").setLevel(logging.ERROR)  # it warns that "hr" is read as "sh"
    try:
        listed = wordfreq.get_frequency_dict(language, "best")
    except LookupError:
        listed = {}
    code: Any = language  # it is declared as a Language, and wordfreq itself passes a string
    shares = np.array([listed.get(preprocess_text(word, code), 1e-9) for word in words])
    return np.array(np.round(np.log10(shares) + 9, 2).clip(min=RARE))


def zipf_frequencies(words: Sequence[str], counts: Sequence[int]) -> NDArray[np.float64]:
    """Return each word's highest frequency in English and in the other languages of these words.

    Punctuation and words with digits are no rare words, and get `COMMON`.
    """
    spelled = [any(map(str.isalpha, word)) and not any(map(str.isdigit, word)) for word in words]
    uses, languages = np.array(counts, dtype=int) * spelled, ["en"]
    found = np.where(spelled, _look_up(words, "en"), COMMON)
    while len(languages) < _MAX_LANGUAGES:
        unfamiliar = uses * (found < _FAMILIAR)
        if unfamiliar.sum() <= _FOREIGN_SHARE * uses.sum():
            break
        places = np.flatnonzero(unfamiliar).tolist()
        commonest = sorted(places, key=lambda at: (-uses[at], words[at]))
        language, _ = identify(" ".join(words[at] for at in commonest[:_WORDS_IDENTIFIED]))
        if language in languages:
            break
        languages.append(language)
        found = np.maximum(found, _look_up(words, language))
    return found


def rarity(frequencies: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return 0 for an everyday word, and up to 3 for one that is hardly ever written."""
    return COMMON - np.clip(frequencies, RARE, COMMON)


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
