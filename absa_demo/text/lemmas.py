"""The dictionary form of a word."""

from functools import lru_cache

import simplemma


@lru_cache(maxsize=100_000)
def lemma(word: str, language: str = "en") -> str:
    """Return "movie" for "movies". A word of a language with no dictionary stays as it is."""
    try:
        return simplemma.lemmatize(word, language).lower()
    except ValueError:
        return word
