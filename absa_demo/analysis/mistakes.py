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
    for result in prediction.aspects:
        gold = labels.get(result.aspect)
        if gold == result.polarity or (gold, result.polarity) == (CONFLICT, MIXED):
            continue
        if gold is None:
            surprise = result.probability
        else:
            surprise = 1 - result.probability * result.sentiment.get(gold, 0.0)
        yield Mistake(prediction, result.aspect, gold, result.polarity, surprise)


def worst_mistakes(
    gold: Sequence[Mapping[str, str]], predictions: Sequence[Prediction], so_far: list[Mistake]
) -> list[Mistake]:
    found = [m for pair in zip(gold, predictions, strict=True) for m in _mistakes(*pair)]
    return heapq.nlargest(_KEPT, so_far + found, key=lambda mistake: mistake.surprise)
