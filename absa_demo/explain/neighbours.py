"""The known words nearest to a word: in meaning where a model can tell, and in spelling."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.encoders.words import WordEncoder
from absa_demo.models.network import exclusive
from absa_demo.text.words import is_filler

_LISTED = 6
_LEAST_ALIKE = 0.76  # the share of two spellings that must agree
_MAX_ENCODED = 100  # words that a transformer reads, one at a time


class Neighbours:
    """A model of named aspects has no table of words, and compares with the `candidates`."""

    def __init__(self, analyzer: Analyzer, candidates: Sequence[str] = ()) -> None:
        self._analyzer, self._vocabulary = analyzer, analyzer.checkpoint.vocabulary
        self._candidates = [word for word in candidates if word.isalpha()][:_MAX_ENCODED]

    @cached_property
    def _known(self) -> Sequence[str]:
        return self._vocabulary.words or sorted(self._vocabulary.training_words)

    @cached_property
    def _capsules(self) -> NDArray[np.float32]:
        return self._analyzer.capsules(self._candidates)

    def in_meaning(self, word: str) -> list[str]:
        """Return the words whose vectors have the highest cosine with this word's, if any."""
        encoder, words = self._analyzer.checkpoint.network.encoder, self._vocabulary.words
        if isinstance(encoder, WordEncoder) and (row := self._vocabulary.row_of(word)):
            with exclusive(self._analyzer.device):
                table = encoder.vectors.detach().cpu().numpy()[1 : len(words) + 1]
            lengths = np.sqrt(np.einsum("wd,wd->w", table, table)) + 1e-9
            return _best(word, words, table @ table[row - 1] / lengths)
        if self._analyzer.takes_names and self._candidates and word.isalpha():
            [capsule] = self._analyzer.capsules([word])
            return _best(word, self._candidates, self._capsules @ capsule)
        return []

    def in_spelling(self, word: str) -> list[str]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        scorer = OSA.normalized_similarity
        near = process.extract(
            word, self._known, scorer=scorer, score_cutoff=_LEAST_ALIKE, limit=_LISTED + 1
        )
        return [other for other, _, _ in near if other != word][:_LISTED]


def _best(word: str, words: Sequence[str], cosines: NDArray[np.float32]) -> list[str]:
    nearest = (words[at] for at in np.argsort(-cosines)[: 5 * _LISTED])
    return [other for other in nearest if other != word and not is_filler(other)][:_LISTED]
