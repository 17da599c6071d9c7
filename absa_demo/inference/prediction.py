"""What a model found in a text, and the rule that merges its sentences into verdicts."""

from __future__ import annotations

import heapq
import math
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from absa_demo.inference import notebook
from absa_demo.schema import (
    NO_POLARITY,
    Meaning,
    ModelInfo,
    is_neutral,
    is_word,
    merge_polarities,
    require_threshold,
)

WORDS_LISTED = 5


class WeightedWord(NamedTuple):
    word: str
    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class Sentence:
    """A stretch of text that the model read at once: for a review-level model, the review.

    The numbers are flat arrays, so that a corpus costs no Python object per word.
    """

    info: ModelInfo = field(repr=False)
    starts: array[int] = field(repr=False)
    ends: array[int] = field(repr=False)
    probabilities: array[float]  # (aspects)
    sentiments: array[float] = field(repr=False)  # (aspects, polarities)
    attentions: array[float] = field(repr=False)  # (aspects, attentions, words)
    cleaned: tuple[str, ...] = field(default=(), repr=False)  # the words, if the text was dirty
    meaning: Meaning | None = field(default=None, repr=False)

    @property
    def start(self) -> int:
        return self.starts[0]

    @property
    def end(self) -> int:
        return self.ends[-1]

    def words_in(self, text: str) -> dict[int, str]:
        """Return the untouched words by their position, without punctuation and emoji."""
        if "words" not in self.__dict__:  # every aspect and attention asks for them
            words = [text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]
            read = enumerate(self.cleaned or words)
            self.__dict__["words"] = {at: words[at] for at, word in read if is_word(word)}
        return self.__dict__["words"]  # type: ignore[no-any-return]

    def sentiment(self, aspect: int) -> array[float]:
        width = len(self.info.polarities)
        return self.sentiments[aspect * width : (aspect + 1) * width]

    def polarity(self, aspect: int) -> str:
        sentiment = self.sentiment(aspect)
        return self.info.polarities[sentiment.index(max(sentiment))]

    def attention(self, aspect: int, name: str) -> array[float]:
        row = aspect * len(self.info.attentions) + self.info.attentions.index(name)
        return self.attentions[row * len(self.starts) : (row + 1) * len(self.starts)]


@dataclass(frozen=True)
class AspectResult:
    """What a whole text says about one aspect."""

    aspect: str
    probability: float  # NaN if the model does not detect
    detected: bool
    polarity: str | None
    sentiment: Mapping[str, float]
    _text: str = field(repr=False)
    _index: int = field(repr=False)
    _evidence: tuple[Sentence, ...] = field(repr=False)

    @property
    def aspect_words(self) -> list[WeightedWord]:
        return [WeightedWord(**word) for word in self._strongest("aspect")]

    @property
    def sentiment_words(self) -> list[WeightedWord]:
        return [WeightedWord(**word) for word in self._strongest("sentiment")]

    def cleaned(self, word: WeightedWord) -> str:
        """Return one of its words as the model read it: `n't` where the text has `n&#39;t`."""
        sentence = next(each for each in self._evidence if word.start < each.end)
        at = sentence.starts.index(word.start)
        return sentence.cleaned[at] if sentence.cleaned else word.word

    def _strongest(self, attention: str) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []
        for sentence in self._evidence:
            if attention not in sentence.info.attentions:
                break
            weights = sentence.attention(self._index, attention).tolist()
            probability, starts, ends = (
                sentence.probabilities[self._index],
                sentence.starts,
                sentence.ends,
            )
            words = sentence.words_in(self._text)
            found += [
                {
                    "word": words[at],
                    "start": starts[at],
                    "end": ends[at],
                    "weight": weights[at] * probability,
                }
                for at in sorted(words, key=weights.__getitem__, reverse=True)[:WORDS_LISTED]
            ]
        if len(self._evidence) > 1:
            return heapq.nlargest(WORDS_LISTED, found, key=itemgetter("weight"))
        return found

    def to_dict(self, *, brief: bool = False) -> dict[str, Any]:
        detects, judges = not math.isnan(self.probability), NO_POLARITY not in self.sentiment
        verdict = {
            "aspect": self.aspect,
            "probability": self.probability if detects else None,
            "detected": self.detected if detects else None,
            "polarity": self.polarity if judges else None,
        }
        if brief:
            return verdict
        return verdict | {
            "sentiment": dict(self.sentiment) if judges else None,
            "aspect_words": self._strongest("aspect"),
            "sentiment_words": self._strongest("sentiment"),
        }


@dataclass(frozen=True)
class Prediction:
    """A text, its sentences and the result for every aspect of the model."""

    text: str
    sentences: tuple[Sentence, ...] = field(repr=False)
    info: ModelInfo = field(repr=False)
    threshold: float
    other_language: str | None = None  # set when the text is not in the model's language
    notes: tuple[str, ...] = ()

    @cached_property
    def aspects(self) -> tuple[AspectResult, ...]:
        return tuple(self.result(index) for index in range(len(self.info.aspects)))

    @property
    def detected(self) -> list[AspectResult]:
        """The aspects that the text talks about, likeliest first."""
        found = {index for sentence in self.sentences for index in self.detected_in(sentence)}
        return sorted(map(self.result, sorted(found)), key=lambda result: -result.probability)

    def with_threshold(self, threshold: float) -> Prediction:
        """The same scores, judged again without running the model."""
        require_threshold(threshold)
        return replace(self, threshold=threshold)

    def words(self, sentence: Sentence) -> Sequence[str]:
        """Return a sentence's words as the model read them, after cleaning."""
        spans = zip(sentence.starts, sentence.ends, strict=True)
        return sentence.cleaned or [self.text[start:end] for start, end in spans]

    def detected_in(self, sentence: Sentence) -> list[int]:
        """The indices of the aspects that one sentence talks about."""
        return [i for i, value in enumerate(sentence.probabilities) if value >= self.threshold]

    def attention(self) -> dict[str, Any]:
        """Return the `words`, and their `weights` for each aspect and each attention.

        `weights[aspect][attention]` has a number per word. They add up to 1 in each sentence.
        """
        words = [
            {"word": self.text[start:end], "start": start, "end": end, "sentence": number}
            for number, sentence in enumerate(self.sentences)
            for start, end in zip(sentence.starts, sentence.ends, strict=True)
        ]
        weights = {
            aspect: {
                name: [weight for each in self.sentences for weight in each.attention(index, name)]
                for name in self.info.attentions
            }
            for index, aspect in enumerate(self.info.aspects)
        }
        return {"words": words, "weights": weights}

    def _repr_html_(self) -> str:
        return notebook.draw(self)

    def result(self, index: int) -> AspectResult:
        """Not public. Merge what the sentences say of one aspect."""
        # The maximum, not a sum or a noisy-or: many faint sentences never add up to a detection.
        probabilities = [sentence.probabilities[index] for sentence in self.sentences]
        probability = max(probabilities, default=0.0)
        detected = probability >= self.threshold
        evidence = [self.sentences[probabilities.index(probability)]] if probabilities else []
        polarity = evidence[0].polarity(index) if detected else None
        if detected and len(probabilities) > 1:
            sides = self.info.sides
            evidence = [s for s in self.sentences if s.probabilities[index] >= self.threshold]
            opinions = [s for s in evidence if not is_neutral(s.polarity(index), sides)]
            evidence = opinions or evidence
            polarity = merge_polarities((s.polarity(index) for s in evidence), sides=sides)
        return AspectResult(
            aspect=self.info.aspects[index],
            probability=probability if self.info.detects else math.nan,
            detected=detected,
            polarity=polarity,
            sentiment=self._mean_sentiment(evidence, index),
            _text=self.text,
            _index=index,
            _evidence=tuple(evidence),
        )

    def _mean_sentiment(self, evidence: list[Sentence], index: int) -> dict[str, float]:
        names = self.info.polarities
        if not evidence:
            return dict.fromkeys(names, 1 / len(names))
        if len(evidence) == 1:
            return dict(zip(names, evidence[0].sentiment(index), strict=True))
        columns = zip(*(sentence.sentiment(index) for sentence in evidence), strict=True)
        return {name: sum(c) / len(evidence) for name, c in zip(names, columns, strict=True)}

    def to_dict(self, *, brief: bool = False) -> dict[str, Any]:
        """Return the JSON object. If `brief`, it has only the detected aspects, without words."""
        results = self.detected if brief else self.aspects
        aspects = [result.to_dict(brief=brief) for result in results]
        rest = {"notes": list(self.notes)} if brief else self.details()
        return {"text": self.text, "aspects": aspects, **rest}

    def details(self) -> dict[str, Any]:
        """Not public. Return the fields of the JSON object that follow `aspects`."""
        info = self.info
        return {
            "sentences": [
                {
                    "start": sentence.start,
                    "end": sentence.end,
                    "aspects": [
                        {
                            "aspect": info.aspects[index],
                            "probability": sentence.probabilities[index] if info.detects else None,
                            "polarity": sentence.polarity(index) if info.judges else None,
                        }
                        for index in self.detected_in(sentence)
                    ],
                }
                for sentence in self.sentences
            ],
            "threshold": self.threshold,
            "notes": list(self.notes),
        }
