"""Whether a model that says 80% is right four times in five, and how to make it so."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from absa_demo.inference.prediction import Prediction
from absa_demo.schema import Example

Bin = tuple[float, float, int]  # the mean probability, the share that came true, and the count
_BINS = 10
_TEMPERATURES = np.geomspace(0.5, 4, 61)
_ENOUGH_LABELS = 100  # fewer would fit a temperature to chance


class Forecasts:
    """The probabilities that a model gave, beside what the labels say."""

    def __init__(self) -> None:
        self._detection: list[tuple[float, bool]] = []  # of every aspect of every text
        self._polarity: list[tuple[list[float], int]] = []  # of the labelled aspects

    def add(self, examples: Sequence[Example], predictions: Sequence[Prediction]) -> None:
        for example, prediction in zip(examples, predictions, strict=True):
            info, labels = prediction.info, example.labels or {}
            for result in prediction.aspects:
                if info.detects and result.aspect not in example.unjudged:
                    self._detection.append((result.probability, result.aspect in labels))
                if (label := labels.get(result.aspect)) in info.polarities:
                    sentiment = list(result.sentiment.values())
                    self._polarity.append((sentiment, info.polarities.index(label)))

    def reliability(self) -> dict[str, list[Bin]]:
        """Bin detections by the probability of a mention, and polarities by that of the answer."""
        answers = [(max(row), row[right] == max(row)) for row, right in self._polarity]
        return {"detection": _bins(self._detection), "polarity": _bins(answers)}

    def temperatures(self) -> tuple[float, float]:
        """Return the divisors of the detection and polarity logits (Guo et al., 2017)."""
        mentions = [([1 - p, p], int(is_there)) for p, is_there in self._detection]
        enough = sum(is_there for _, is_there in self._detection) >= _ENOUGH_LABELS
        return _temperature(mentions if enough else []), _temperature(self._polarity)


def _bins(forecasts: Sequence[tuple[float, bool]]) -> list[Bin]:
    values = np.array(forecasts, dtype=float).reshape(-1, 2)
    places = np.minimum(values[:, 0] * _BINS, _BINS - 1).astype(int)
    groups = (values[places == place] for place in np.unique(places))
    means = ((*group.mean(0).round(4), len(group)) for group in groups)
    return [(float(said), float(true), count) for said, true, count in means]


def calibration_error(bins: Sequence[Bin]) -> float | None:
    """Return the expected gap between a probability and how often it comes true."""
    total = sum(count for _, _, count in bins)
    return sum(abs(said - true) * count for said, true, count in bins) / total if total else None


def _temperature(forecasts: Sequence[tuple[list[float], int]]) -> float:
    """Return the temperature that makes the labels likeliest."""
    if len(forecasts) < _ENOUGH_LABELS:
        return 1.0
    logits: NDArray[np.float64] = np.log(np.clip([row for row, _ in forecasts], 1e-7, 1))
    right = logits[np.arange(len(logits)), [index for _, index in forecasts]]
    losses = [(np.log(np.exp(logits / t).sum(1)) - right / t).sum() for t in _TEMPERATURES]
    return round(float(_TEMPERATURES[np.argmin(losses)]), 3)


def tempered(probability: float, temperature: float) -> float:
    odds = probability ** (1 / temperature)
    return float(odds / (odds + (1 - probability) ** (1 / temperature)))
