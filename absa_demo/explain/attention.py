"""Where a model looked: highlighted words, a heatmap, and one aspect's trace."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from absa_demo.inference.prediction import Prediction, Sentence
from absa_demo.schema import Span, is_word
from absa_demo.text.names import aspects_under

MAX_WORDS = 24  # in one part of a heatmap
MIN_ASPECTS, MAX_ASPECTS = 5, 10  # rows of a heatmap; past the least, only chosen or detected ones


@dataclass(frozen=True)
class Highlight:
    """How one word is highlighted."""

    start: int
    end: int
    strength: float  # from 0 to 1, relative to the strongest word of its sentence
    polarity: str | None  # None where the aspect is not detected
    weights: tuple[tuple[str, str, float], ...]  # aspect, attention, weight
    leads: str | None = None  # the aspect whose strongest word this is


def highlights(
    prediction: Prediction, aspect: str | None, attentions: Sequence[str]
) -> Iterator[Highlight]:
    """Yield the words to light, in order: for an aspect, an entity, or all that are detected."""
    info = prediction.info
    names = [name for name in attentions if name in info.attentions]
    chosen = [info.aspects.index(name) for name in aspects_under(aspect or "", info.aspects)]
    if not names or (aspect is not None and not chosen):
        return
    for sentence in prediction.sentences:
        detected = prediction.detected_in(sentence)
        # An entity is lit for its detected aspects or, with none, for its likeliest.
        likeliest = sorted(chosen, key=sentence.probabilities.__getitem__)[-1:]
        shown = detected if aspect is None else [i for i in chosen if i in detected] or likeliest
        if shown:
            yield from _sentence_highlights(prediction, sentence, shown, names)


def _sentence_highlights(
    prediction: Prediction, sentence: Sentence, shown: list[int], names: list[str]
) -> Iterator[Highlight]:
    aspects = prediction.info.aspects
    shown = sorted(shown, key=sentence.probabilities.__getitem__)  # the likeliest names a word last
    rows = [(index, name, sentence.attention(index, name)) for index in shown for name in names]
    # An aspect that the sentence hardly mentions is lit faintly, but can still be inspected.
    scales = [max(sentence.probabilities[index], 0.25) / max(row) for index, _, row in rows]
    spans = list(zip(sentence.starts, sentence.ends, strict=True))
    words = [at for at, word in enumerate(prediction.words(sentence)) if is_word(word)] or [0]
    leads = {max(words, key=row.__getitem__): i for i, name, row in rows if name == names[0]}
    for position, span in enumerate(spans):
        strength, index = max(
            (row[position] * scale, index)
            for (index, _, row), scale in zip(rows, scales, strict=True)
        )
        index = leads.get(position, index)
        detected = sentence.probabilities[index] >= prediction.threshold
        weights = sorted(
            ((aspects[i], n, row[position]) for i, n, row in rows), key=lambda w: -w[2]
        )
        yield Highlight(
            *span,
            strength,
            sentence.polarity(index) if detected else None,
            tuple(weights[:4]),
            aspects[index] if detected and position in leads else None,
        )


@dataclass(frozen=True)
class Column:
    start: int
    word: str
    opens_sentence: bool


@dataclass(frozen=True)
class Row:
    aspect: str
    weights: dict[str, list[float]]  # for each attention, one per column
    polarities: list[str | None]  # one per column; None where its sentence lacks the aspect


@dataclass(frozen=True)
class Heatmap:
    columns: list[Column]
    rows: list[Row]


def parts(prediction: Prediction) -> list[Span]:
    """Cut the text into parts of whole sentences. A long sentence is cut into equal pieces."""
    found: list[Span] = []
    room = 0
    for sentence in prediction.sentences:
        words = len(sentence.starts)
        if words <= room:
            found[-1], room = (found[-1][0], sentence.end), room - words
            continue
        size = math.ceil(words / math.ceil(words / MAX_WORDS))
        for first in range(0, words, size):
            found.append((sentence.starts[first], sentence.ends[min(first + size, words) - 1]))
        room = max(0, MAX_WORDS - words)
    return found


def heatmap(prediction: Prediction, part: Span, first: Sequence[str] = ()) -> Heatmap:
    """Return the words in `part`, against the aspects `first` and then the likeliest there."""
    info, (start, end) = prediction.info, part
    places: list[tuple[Sentence, int]] = [
        (sentence, at)
        for sentence in prediction.sentences
        if sentence.start < end and start < sentence.end
        for at in range(bisect_left(sentence.starts, start), bisect_left(sentence.starts, end))
    ][: 2 * MAX_WORDS]  # the part may be that of another model, which reads fewer words in it
    sentences = list({sentence.start: sentence for sentence, _ in places}.values())

    def rank(index: int) -> tuple[bool, float]:
        likeliest = max((sentence.probabilities[index] for sentence in sentences), default=0)
        return info.aspects[index] not in first, -likeliest

    def row(index: int) -> Row:
        weights = {
            name: [sentence.attention(index, name)[at] for sentence, at in places]
            for name in info.attentions
        }
        polarities = {
            sentence.start: sentence.polarity(index)
            for sentence in sentences
            if sentence.probabilities[index] >= prediction.threshold
        }
        return Row(info.aspects[index], weights, [polarities.get(s.start) for s, _ in places])

    columns = [
        Column(s.starts[at], prediction.text[s.starts[at] : s.ends[at]], opens_sentence=at == 0)
        for s, at in places
    ]
    rows = [row(index) for index in sorted(range(len(info.aspects)), key=rank)[:MAX_ASPECTS]]
    wanted = [each for each in rows[MIN_ASPECTS:] if each.aspect in first or any(each.polarities)]
    return Heatmap(columns, rows[:MIN_ASPECTS] + wanted)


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
