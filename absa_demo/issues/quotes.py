"""Chooses quotes: typical, of a handy length, recent, and unlike each other."""

from collections.abc import Set

import numpy as np
import pandas as pd

from absa_demo.corpus.corpus import Corpus, Passage
from absa_demo.schema import is_word
from absa_demo.text.tokens import word_keys
from absa_demo.text.words import is_filler

_FEWEST_WORDS = 5
_HANDY_CHARACTERS = 80
_MAX_OVERLAP = 0.5  # of the shorter sentence's words


def best_first(corpus: Corpus, mentions: pd.DataFrame) -> pd.DataFrame:
    """Sort mentions by how good a quote each would be. The weights were set by eye."""
    reviews = corpus.reviews
    at = reviews.index.get_indexer(pd.Index(mentions["row"]))
    recency = reviews["date"].rank(pct=True).fillna(0).to_numpy()[at]
    rating = reviews["rating"].rank(pct=True).fillna(0.5).to_numpy()[at]
    agreement = np.where(mentions["kind"] == "loved", rating, 1 - rating)
    unhandiness = np.abs(np.log((mentions["end"] - mentions["start"]) / _HANDY_CHARACTERS))
    merit = 4 * mentions["confidence"] - 0.6 * unhandiness + 0.4 * recency + 0.4 * agreement
    return mentions.iloc[np.lexsort([mentions["key"], -merit])]


def choose_quotes(
    candidates: list[Passage], count: int, used: Set[str] = frozenset()
) -> list[Passage]:
    """Return up to `count` unlike sentences that are not very short or `used`, and at least one."""
    chosen: list[tuple[Passage, set[str]]] = []
    for passage in candidates:
        words = list(filter(is_word, word_keys(passage.text)))
        own = {word for word in words if not is_filler(word)}
        is_new = passage.text not in used and all(
            other.row != passage.row
            and len(own & theirs) <= _MAX_OVERLAP * min(len(own), len(theirs))
            for other, theirs in chosen
        )
        if is_new and len(words) >= _FEWEST_WORDS:
            chosen.append((passage, own))
        if len(chosen) == count:
            break
    unused_first = sorted(candidates, key=lambda each: each.text in used)
    return [passage for passage, _ in chosen] or unused_first[:1]
