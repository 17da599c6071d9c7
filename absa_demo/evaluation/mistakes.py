"""The wrong answers that a model was surest of."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from absa_demo.schema import CONFLICT, MIXED, Example, Prediction

_KEPT = 12
_FAINTEST_ASPECT = 0.25  # a missed aspect is highlighted as if it had this probability


@dataclass(frozen=True)
class Mistake:
    text: str
    aspect: str
    gold: str | None
    predicted: str | None
    surprise: float  # one minus the probability that the model gave to the right answer
    highlights: tuple[tuple[int, int, float], ...] = ()  # each word's start, end and strength


def worst_mistakes(
    examples: Sequence[Example], predictions: Sequence[Prediction], so_far: list[Mistake]
) -> list[Mistake]:
    """Return the most surprising among these predictions' mistakes and those found `so_far`."""
    found = ((m, p) for e, p in zip(examples, predictions, strict=True) for m in _find(e, p))
    worst = heapq.nlargest(_KEPT, found, key=lambda pair: pair[0].surprise)
    new = [replace(m, highlights=tuple(_highlights(p, m.aspect))) for m, p in worst]
    return heapq.nlargest(_KEPT, so_far + new, key=lambda mistake: mistake.surprise)


def _find(example: Example, prediction: Prediction) -> Iterator[Mistake]:
    info = prediction.info
    for result in prediction.aspects:
        if result.aspect in example.unjudged:
            continue
        gold = (example.labels or {}).get(result.aspect)
        if (gold is None and not info.detects) or (gold and result.detected and not info.judges):
            continue
        if gold == result.polarity or (gold, result.polarity) == (CONFLICT, MIXED):
            continue
        surprise = result.probability if info.detects else 1.0
        if gold is not None:
            surprise = 1 - surprise * (result.sentiment.get(gold, 0.0) if info.judges else 1.0)
        yield Mistake(prediction.text, result.aspect, gold, result.polarity, surprise)


def _highlights(prediction: Prediction, aspect: str) -> Iterator[tuple[int, int, float]]:
    """Weigh each word by its stronger attention, relative to the strongest in its sentence."""
    index = prediction.info.aspects.index(aspect)
    names = {"aspect", "sentiment"}.intersection(prediction.info.attentions)
    for sentence in prediction.sentences if names else ():
        scale = max(sentence.probabilities[index], _FAINTEST_ASPECT)
        attentions = [sentence.attention(index, name) for name in names]
        rows = [(row, max(row)) for row in attentions]
        for at, span in enumerate(zip(sentence.starts, sentence.ends, strict=True)):
            yield *span, round(scale * max(row[at] / top for row, top in rows), 2)
