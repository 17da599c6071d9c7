"""How likely each English word is in each domain, which is a kind of review.

recipes/domains.py makes the table.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from absa_demo.text.stop_words import is_filler

TABLE = Path(__file__).with_name("domain_words.npz")
_MIN_KNOWN_SHARE = 0.7

Scores = NDArray[np.float32]


@dataclass(frozen=True)
class DomainWords:
    rows: dict[str, int]  # of each word
    domains: tuple[str, ...]  # of each column; a wide domain has several
    log_probabilities: Scores  # (words, columns)

    def score(self, words: Iterable[str]) -> tuple[Scores, int]:
        """Return the words' log-likelihood in each column, and how many distinct ones counted."""
        rows = self.rows
        found = [rows[word] for word in dict.fromkeys(words) if word in rows]
        return np.add.reduce(self.log_probabilities.take(found, axis=0)), len(found)

    def is_english(self, words: Sequence[str]) -> bool:
        """Tell whether most words are known. Other languages share a few, such as "hotel"."""
        known = [word in self.rows or is_filler(word) for word in words if word.isalpha()]
        return sum(known) >= _MIN_KNOWN_SHARE * len(known)


@cache
def domain_words() -> DomainWords:
    with np.load(TABLE) as stored:
        words = stored["words"].tobytes().decode().split()
        return DomainWords(
            rows={word: row for row, word in enumerate(words)},
            domains=tuple(stored["domains"].tolist()),
            log_probabilities=stored["surprise"] / np.float32(-10),
        )
