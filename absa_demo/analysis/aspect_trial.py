"""A model's trial of candidate aspects on a few reviews, and what it shows about each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from absa_demo.aspects.named import NamedAspect
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import word_key
from absa_demo.text.words import content_lemmas, lemma

_MIN_SHARE, _MIN_REVIEWS = 0.015, 3
_OPINION_ATTENTION = 0.4
_EXAMPLE_WORDS = range(6, 26)


class Trial:
    """Which sentences the model finds each of the aspects in."""

    def __init__(
        self, analyzer: Analyzer, aspects: Sequence[NamedAspect], texts: Sequence[str]
    ) -> None:
        predictions = analyzer.with_aspects(aspects).predict(texts)
        self._columns = {aspect: column for column, aspect in enumerate(aspects)}
        self._texts = texts
        self._named: dict[NamedAspect, NDArray[np.bool_]] = {}
        self._sentences = [sentence for each in predictions for sentence in each.sentences]
        self._reviews = np.array([n for n, each in enumerate(predictions) for _ in each.sentences])
        self._words = [
            [lemma(word_key(w)) for w in p.words(s)] for p in predictions for s in p.sentences
        ]
        self._probabilities = np.array([sentence.probabilities for sentence in self._sentences])
        self._detected = self._probabilities >= analyzer.config.threshold  # (sentences, aspects)

    def share(self, aspect: NamedAspect) -> float:
        """Return the share of the reviews that mention the aspect."""
        return len(np.unique(self._reviews[self._found(aspect)])) / len(self._texts)

    def is_common(self, aspect: NamedAspect) -> bool:
        """Tell whether enough reviews mention it. In a handful of reviews, one is enough."""
        reviews = len(self._texts)
        return self.share(aspect) >= max(_MIN_SHARE, min(_MIN_REVIEWS, 1 + reviews // 20) / reviews)

    def named_share(self, aspect: NamedAspect) -> float:
        """Return the share of its sentences that hold its name or one of its hints."""
        return float(self._naming(aspect)[self._found(aspect)].mean())

    def overlap(self, aspect: NamedAspect, other: NamedAspect) -> float:
        """Return the share of the sentences that name the aspect in which the other is found."""
        return float(self._found(other)[self._naming(aspect) & self._found(aspect)].mean())

    def is_opinion(self, aspect: NamedAspect) -> bool:
        """Tell whether the model takes the name itself for the judgement, as with "great"."""
        name, weights = content_lemmas(aspect.name), []
        for at in np.flatnonzero(self._naming(aspect)):
            attention = self._sentences[at].attention(self._columns[aspect], "sentiment")
            words = zip(self._words[at], attention, strict=True)
            weights.append(sum(weight for word, weight in words if word in name))
        return float(np.mean(weights)) >= _OPINION_ATTENTION

    def example(self, aspect: NamedAspect) -> str:
        """Return a sentence of a handy length that is surely about the aspect, and little else."""
        naming = self._naming(aspect)
        clarity = self._probabilities[:, self._columns[aspect]] / (1 + self._probabilities.mean(1))
        best = max(
            np.flatnonzero(self._found(aspect)),
            key=lambda at: (naming[at], len(self._words[at]) in _EXAMPLE_WORDS, clarity[at]),
        )
        sentence = self._sentences[best]
        return str(self._texts[self._reviews[best]][sentence.start : sentence.end])

    def _found(self, aspect: NamedAspect) -> NDArray[np.bool_]:
        return self._detected[:, self._columns[aspect]]

    def _naming(self, aspect: NamedAspect) -> NDArray[np.bool_]:
        """Tell which sentences hold all the words of the name, or of a hint."""
        if aspect not in self._named:
            phrases = [*aspect.name.split(" and "), *aspect.hints]
            wanted = list(filter(None, map(content_lemmas, phrases)))
            self._named[aspect] = np.array(
                [any(phrase.issubset(words) for phrase in wanted) for words in self._words]
            )
        return self._named[aspect]
