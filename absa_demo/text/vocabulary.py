"""Turn words into the ids that a network reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from absa_demo.schema import is_word
from absa_demo.text.spelling import nearest_known

UNKNOWN = 0  # the row shared by all words without a vector; padding is masked, so it has none
SPARE_WORDS = 30_000  # kept beyond the training words, so that new reviews are not all unknown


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
            key = nearest_known(key, self.rows) or key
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
