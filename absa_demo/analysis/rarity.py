"""How rare a word is in the language, on the Zipf scale: log10 of its uses in a billion words."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from absa_demo.text.language import identify

RARE, COMMON = 2.0, 5.0  # frequencies are kept between these
_FAMILIAR = 3.0  # once in a million words
_FOREIGN_SHARE = 0.1  # with more of its words unfamiliar, a text has another language in it
_MAX_LANGUAGES, _WORDS_IDENTIFIED = 5, 200


@lru_cache(maxsize=2 * _MAX_LANGUAGES)
def _frequencies(language: str) -> Mapping[str, float]:
    """Return the words that are commoner than `RARE`, or none for a language without a list.

    wordfreq's own look-up would keep three times as many, and needs jieba to read Chinese.
    """
    import wordfreq

    path = wordfreq.available_languages("best").get({"no": "nb"}.get(language, language))
    frequencies: dict[str, float] = {}
    for centibels, words in enumerate(wordfreq.read_cBpack(path) if path else ()):
        if (zipf := 9 - centibels / 100) > RARE:
            frequencies.update(dict.fromkeys(words, zipf))
    return frequencies


def _look_up(words: Sequence[str], language: str) -> NDArray[np.float64]:
    listed = _frequencies(language)
    return np.array([listed.get(word.casefold(), RARE) for word in words], dtype=float)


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
