"""How rare a word is in the language, on the Zipf scale: log10 of its uses in a billion words."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from absa_demo.text.language import identify

RARE, COMMON = 2.0, 5.0  # frequencies are kept between these
_FAMILIAR = 3.0  # once in a million words
_FOREIGN_SHARE = 0.1  # with more of its words unfamiliar, a text has another language in it
_MAX_LANGUAGES, _WORDS_IDENTIFIED = 5, 200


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
