"""The wrong answers that a model was surest of."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from absa_demo.schema import CONFLICT, MIXED, Prediction

_KEPT = 12


@dataclass(frozen=True)
class Mistake:
    prediction: Prediction
    aspect: str
    gold: str | None
    predicted: str | None
    surprise: float  # one minus the probability that the model gave to the right answer


def _mistakes(labels: Mapping[str, str], prediction: Prediction) -> Iterator[Mistake]:
    info = prediction.info
    for result in prediction.aspects:
        gold = labels.get(result.aspect)
        if (gold is None and not info.detects) or (gold and result.detected and not info.judges):
            continue
        if gold == result.polarity or (gold, result.polarity) == (CONFLICT, MIXED):
            continue
        surprise = result.probability if info.detects else 1.0
        if gold is not None:
            surprise = 1 - surprise * (result.sentiment.get(gold, 0.0) if info.judges else 1.0)
        yield Mistake(prediction, result.aspect, gold, result.polarity, surprise)


def worst_mistakes(
    gold: Sequence[Mapping[str, str]], predictions: Sequence[Prediction], so_far: list[Mistake]
) -> list[Mistake]:
    found = [m for pair in zip(gold, predictions, strict=True) for m in _mistakes(*pair)]
    return heapq.nlargest(_KEPT, so_far + found, key=lambda mistake: mistake.surprise)
