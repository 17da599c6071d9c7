"""Turn words into the ids that a network reads."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from absa_demo.schema import is_word

UNKNOWN = 0  # the row shared by all words without a vector; padding is masked, so it has none
SPARE_WORDS = 30_000  # kept beyond the training words, so that new reviews are not all unknown
_STRETCH = re.compile(r"(.)\1{2,}")
_SKIN_TONES_AND_STYLES = re.compile("[\U0001f3fb-\U0001f3ff\ufe0e\ufe0f]")
_MISTYPED_LENGTHS = range(4, 21)  # a shorter word is one slip from too many others


class TokenIds(NamedTuple):
    """One sentence as an encoder reads it. A token is a word, or a piece of one."""

    ids: Sequence[int]
    has_known_word: bool = True  # false if there are only punctuation and unknown words
    # For word pieces only: the position of each one's word, and whether that is punctuation.
    words: Sequence[int] = ()
    punctuation: Sequence[bool] = ()


class Tokenizer(Protocol):
    def encode(self, keys: Sequence[str]) -> TokenIds: ...


@dataclass(frozen=True)
class Vocabulary:
    words: Sequence[str]  # word i has row i + 1
    training_words: frozenset[str]  # with or without a vector
    respells: bool = False  # whether an unknown word is read as the nearest known one

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, 1)}

    def row_of(self, key: str) -> int:
        if key not in self.rows and self.respells:
            key = _nearest_known(key, self.rows) or key
        return self.rows.get(key, UNKNOWN)

    def encode(self, keys: Sequence[str]) -> TokenIds:
        rows = self.rows
        ids = [rows.get(key) or self.row_of(key) for key in keys]
        return TokenIds(ids, any(row and is_word(key) for row, key in zip(ids, keys, strict=True)))


@dataclass(frozen=True)
class WordVectors:
    words: Sequence[str]
    table: NDArray[np.float32]  # (words, width)
    source: str  # for the model card


def _nearest_known(word: str, ranks: Mapping[str, int]) -> str | None:
    """Return the known word behind a misspelling such as "sooo" or "delicous", if there is one."""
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
