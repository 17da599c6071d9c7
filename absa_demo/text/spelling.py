"""Find the known word behind a misspelling, such as "sooo" or "delicous"."""

import re
from collections.abc import Iterator, Mapping
from string import ascii_lowercase

_STRETCH = re.compile(r"(.)\1{2,}")
_SKIN_TONES_AND_STYLES = re.compile("[\U0001f3fb-\U0001f3ff\ufe0e\ufe0f]")
_MISTYPED_LENGTHS = range(4, 21)  # a shorter word is one slip from too many others


def nearest_known(word: str, ranks: Mapping[str, int]) -> str | None:
    """Return the commonest known word among the nearest respellings, or None if there is none."""
    for candidates in _respellings(word):
        if known := [candidate for candidate in candidates if candidate in ranks]:
            return min(known, key=ranks.__getitem__)
    return None


def _respellings(word: str) -> Iterator[list[str]]:
    if not word.isalpha():
        yield [_SKIN_TONES_AND_STYLES.sub("", word)]
        return
    yield [_STRETCH.sub(r"\1", word), _STRETCH.sub(r"\1\1", word)]
    if len(word) not in _MISTYPED_LENGTHS or not word.isascii():
        return
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    # Swapped and missing letters first: they keep all that was typed, so they are the surest.
    yield [left + right[1::-1] + right[2:] for left, right in cuts]
    yield [left + letter + right for left, right in cuts for letter in ascii_lowercase]
    yield [left + new + right[1:] for left, right in cuts for new in ("", *ascii_lowercase)]
