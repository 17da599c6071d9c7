"""The values that a model computes for one aspect of one sentence."""

from dataclasses import dataclass

from absa_demo.schema import Prediction, Sentence


@dataclass(frozen=True)
class Trace:
    prediction: Prediction
    sentence: Sentence
    aspect: int

    @property
    def text(self) -> str:
        return self.prediction.text[self.sentence.start : self.sentence.end]

    def strongest(self, attention: str, limit: int) -> list[tuple[str, float]]:
        """Return the words that an attention weighs most, punctuation too, with their weights."""
        weights = self.sentence.attention(self.aspect, attention)
        weighed = zip(self.prediction.words(self.sentence), weights, strict=True)
        return sorted(weighed, key=lambda pair: -pair[1])[:limit]

    def other_aspects(self) -> list[int]:
        """Return the other aspects, the likeliest in this sentence first."""
        probabilities = self.sentence.probabilities
        others = (index for index in range(len(probabilities)) if index != self.aspect)
        return sorted(others, key=lambda index: -probabilities[index])


def trace(prediction: Prediction, aspect: str | None) -> Trace:
    """Follow an aspect, or else the likeliest, in the sentence where it is likeliest.

    The prediction needs at least one sentence.
    """
    aspects = prediction.info.aspects
    indices = [aspects.index(aspect)] if aspect in aspects else range(len(aspects))
    traces = (Trace(prediction, s, index) for s in prediction.sentences for index in indices)
    return max(traces, key=lambda each: each.sentence.probabilities[each.aspect])
