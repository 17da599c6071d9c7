"""The types that every layer shares. Standard library only."""

from __future__ import annotations

import heapq
import math
import unicodedata
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from statistics import mode
from typing import Any, Literal, NamedTuple

from absa_demo import notebook

Level = Literal["sentence", "review"]
Span = tuple[int, int]  # a start and an end in the original text

POSITIVE, NEUTRAL, NEGATIVE = "positive", "neutral", "negative"
CONFLICT = "conflict"  # SemEval's label for praise and complaint at once
MIXED = "mixed"  # our verdict where the sentences of a text disagree
NO_POLARITY = "n/a"  # the one "polarity" of a model that only detects

# For each polarity: 1 for praise, -1 for complaint, 0 for neither, None if it is not known.
Sides = Mapping[str, int | None]
_USUAL_SIDES: Sides = {POSITIVE: 1, NEUTRAL: 0, NEGATIVE: -1}

HARMS = ("illness", "injury", "pests", "fraud", "discrimination", "abuse", "danger to life")

# What became of a row of a table.
ANALYZED, EMPTY, DUPLICATE, TOO_LONG = "analyzed", "empty", "duplicate", "too long"
NOT_REACHED = "not reached"  # the run was stopped first

MAX_TEXT_CHARACTERS = 50_000
_WORDS_LISTED = 5


class InputError(ValueError):
    """A mistake that the user can mend. The message says how."""


@dataclass(frozen=True)
class Example:
    """A text and its labels, aspect -> polarity.

    `labels` is None when nobody labelled the text, and empty when it mentions no aspect.
    Training ignores the `unjudged` aspects instead of learning that they are absent.
    """

    id: str
    text: str
    labels: Mapping[str, str] | None = None
    level: Level = "sentence"
    unjudged: frozenset[str] = frozenset()
    # Not public. The aspects that a file calls "not mentioned" in so many words.
    absent: frozenset[str] = field(default=frozenset(), repr=False, compare=False)


class WeightedWord(NamedTuple):
    word: str
    start: int
    end: int
    weight: float


class Meaning(NamedTuple):
    """What a sentence says as a whole, with no aspect named. A probability of 0.5 is a yes."""

    complaint: float
    praise: float  # a sentence can both complain and praise
    specific: float  # that it gives a reason, which "Awful!" does not
    harm: str | None  # one of HARMS
    vector: array[float]  # of unit length: what is wrong if it complains, or else what it says


def word_key(word: str) -> str:
    """The form under which a word is looked up and counted."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word.replace("’", "'").replace("İ", "i")).lower()


def is_word(token: str) -> bool:
    """False for punctuation and emoji."""
    return token.isalnum() or any(map(str.isalnum, token))


def require_threshold(threshold: float) -> None:
    if not 0 < threshold <= 1:
        raise InputError(f"A threshold is above 0 and at most 1, not {threshold}.")


def _is_neutral(polarity: str, sides: Sides) -> bool:
    return sides.get(polarity) == 0 and polarity not in (CONFLICT, MIXED)


def merge_polarities(
    polarities: Iterable[str], disagreement: str = MIXED, sides: Sides = _USUAL_SIDES
) -> str:
    """Return one polarity for several mentions: the commonest, if all are on one side.

    A neutral mention contradicts no opinion.
    """
    mentions = list(polarities)
    if len(mentions) == 1:
        return mentions[0]
    opinions = [polarity for polarity in mentions if not _is_neutral(polarity, sides)]
    if len({sides.get(polarity) or polarity for polarity in opinions}) > 1:
        return disagreement
    return mode(opinions or mentions or [NEUTRAL])


@dataclass(frozen=True)
class ModelInfo:
    """What a model can offer, for the views that draw its results."""

    aspects: tuple[str, ...]
    polarities: tuple[str, ...]
    attentions: tuple[str, ...]
    detects: bool = True  # if not, every aspect is taken as mentioned
    sides: Sides = field(default_factory=lambda: _USUAL_SIDES, hash=False)
    hints: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)  # by aspect
    reads_complaints: bool = False  # whether its sentences have a `meaning`

    def side(self, polarity: str | None) -> int:
        """Return 1 for praise, -1 for complaint, and 0 for anything else, such as "mixed"."""
        return self.sides.get(polarity or "") or 0

    @property
    def judges(self) -> bool:
        return self.polarities != (NO_POLARITY,)

    def lacks(self) -> list[str]:
        """Return what the model cannot do, for its users."""
        sideless = [name for name in self.polarities if self.sides.get(name) is None]
        unsided = (
            f"does not say which of its polarities {', '.join(sideless)} are good or bad, so they "
            "count as neither praise nor complaint. Train it again, and give their sides"
        )
        notes = {
            unsided: not (self.judges and sideless),
            "does not detect aspects (n/a), so it judges each as if it came up": self.detects,
            "does not judge polarity (n/a)": self.judges,
            "has no attention (n/a), so it cannot point at words": self.attentions,
        }
        return [f"This model {note}." for note, has in notes.items() if not has]

    def find_aspect(self, name: str) -> str:
        return _find("aspect", name, self.aspects)

    def find_polarity(self, name: str) -> str:
        return _find("polarity", name, self.polarities)


def _find(kind: str, name: str, known: tuple[str, ...]) -> str:
    """The model's own spelling of a name that a user typed."""
    for candidate in (name, *known):
        if candidate in known and candidate.lower() == name.lower():
            return candidate
    raise InputError(f"The model has no {kind} '{name}'. It has: {', '.join(known)}.")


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
                for at in sorted(words, key=weights.__getitem__, reverse=True)[:_WORDS_LISTED]
            ]
        if len(self._evidence) > 1:
            return heapq.nlargest(_WORDS_LISTED, found, key=itemgetter("weight"))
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
        return tuple(self._merge(index) for index in range(len(self.info.aspects)))

    @property
    def detected(self) -> list[AspectResult]:
        """The aspects that the text talks about, likeliest first."""
        found = {index for sentence in self.sentences for index in self.detected_in(sentence)}
        return sorted(map(self._merge, sorted(found)), key=lambda result: -result.probability)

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

    def _merge(self, index: int) -> AspectResult:
        # The maximum, not a sum or a noisy-or: many faint sentences never add up to a detection.
        probabilities = [sentence.probabilities[index] for sentence in self.sentences]
        probability = max(probabilities, default=0.0)
        detected = probability >= self.threshold
        evidence = [self.sentences[probabilities.index(probability)]] if probabilities else []
        polarity = evidence[0].polarity(index) if detected else None
        if detected and len(probabilities) > 1:
            sides = self.info.sides
            evidence = [s for s in self.sentences if s.probabilities[index] >= self.threshold]
            opinions = [s for s in evidence if not _is_neutral(s.polarity(index), sides)]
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
        info = self.info
        if brief:
            aspects = [result.to_dict(brief=True) for result in self.detected]
            return {"text": self.text, "aspects": aspects, "notes": list(self.notes)}
        return {
            "text": self.text,
            "aspects": [result.to_dict() for result in self.aspects],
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
