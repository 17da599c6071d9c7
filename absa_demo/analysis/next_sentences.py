"""Chooses the sentences that a user should check, in the order in which to show them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

import numpy as np

from absa_demo.schema import Sentence, is_word
from absa_demo.text.tokens import word_keys

_NEAR_DUPLICATE = 0.6  # the share of two sentences' words that they have in common
_SHARPNESS = 3.0  # at half the threshold, a sentence is an eighth as likely to be drawn


def distinct(order: Iterable[int], texts: Sequence[str], earlier: Iterable[str]) -> Iterator[int]:
    """Pass on the indices of the texts that are unlike the earlier ones, and unlike each other."""
    met = list(map(_word_set, earlier))
    for index in order:
        words = _word_set(texts[index])
        if words and all(
            len(words & other) < _NEAR_DUPLICATE * len(words | other) for other in met
        ):
            met.append(words)
            yield index


def _word_set(text: str) -> frozenset[str]:
    return frozenset(filter(is_word, word_keys(text)))


def most_teaching(sentences: Sequence[Sentence], threshold: float) -> Iterator[int]:
    """Yield each sentence's index once. The aspects take turns to name one that they are unsure of.

    That is a draw among the sentences around its threshold and above: the very nearest are too
    much alike, and would never show a mistake that the model is sure of.
    """
    if not sentences:
        return
    probabilities = np.array([sentence.probabilities for sentence in sentences]).clip(1e-6, 1)
    chances = _SHARPNESS * np.log(np.minimum(probabilities / threshold, 1))
    draws = chances + np.random.default_rng(0).gumbel(size=chances.shape)
    taken: set[int] = set()
    for ranking in cycle(map(iter, (-draws).argsort(0).T)):
        index = next((int(at) for at in ranking if at not in taken), None)
        if index is None:
            return
        taken.add(index)
        yield index
