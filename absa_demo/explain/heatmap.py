"""A Prediction's attention as words against aspects, a bounded part of the text at a time."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from absa_demo.schema import Prediction, Sentence, Span

MAX_WORDS = 24  # in a part
MIN_ASPECTS, MAX_ASPECTS = 5, 10  # beyond the first, only those that are chosen or come up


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
