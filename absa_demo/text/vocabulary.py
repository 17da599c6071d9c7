"""Words to row numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

UNKNOWN = 0  # the row shared by all words without a vector; padding is masked, so it has none
SPARE_WORDS = 30_000  # kept beyond the training words, so that new reviews are not all unknown


@dataclass(frozen=True)
class Vocabulary:
    words: Sequence[str]  # word i has row i + 1
    training_words: frozenset[str]  # with or without a vector

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, 1)}

    def encode(self, keys: Iterable[str]) -> list[int]:
        rows = self.rows
        return [rows.get(key, UNKNOWN) for key in keys]


@dataclass(frozen=True)
class WordVectors:
    words: Sequence[str]
    table: NDArray[np.float32]  # (words, width)
    source: str  # for the model card
