"""Score a model on labelled texts, through the same `predict` that users call."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from absa_demo.checkpoint.card import HEADLINE
from absa_demo.checkpoint.config import Checkpoint
from absa_demo.data.labels.choices import GUESS_ALL, LabelChoices
from absa_demo.data.labels.reading import Data, open_labels, warn
from absa_demo.evaluation.calibration import Forecasts, calibration_error, tempered
from absa_demo.evaluation.matching import respell
from absa_demo.evaluation.metrics import Answer, score
from absa_demo.explain.attention import highlights
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.prediction import Prediction
from absa_demo.schema import CONFLICT, MAIN_ATTENTIONS, MIXED, Example, InputError, Sides

_MISTAKES_KEPT = 12
_CHUNK = 1000


@dataclass(frozen=True)
class Mistake:
    text: str
    aspect: str
    gold: str | None
    predicted: str | None
    surprise: float  # one minus the probability that the model gave to the right answer
    highlights: tuple[tuple[int, int, float], ...] = ()  # each word's start, end and strength


@dataclass(frozen=True)
class Evaluation:
    """A model's scores and worst mistakes. Workspaces store it, so new fields need defaults."""

    scores: dict[str, Any]
    mistakes: list[Mistake]  # the most confident first
    sides: dict[str, int | None] = field(default_factory=dict)  # of the polarities in both

    @property
    def headline(self) -> dict[str, float | None]:
        return {metric: self.scores[metric] for metric in HEADLINE}


def examine(
    analyzer: Analyzer,
    examples: Sequence[Example],
    threshold: float | None = None,
    sides: Sides | None = None,
) -> Evaluation:
    """Score a model. `sides` are those of the examples' polarities, if the user has said them."""
    examples, notes = respell(analyzer.info, examples, sides)
    gold = [example.labels or {} for example in examples]
    named = sorted({aspect for labels in gold for aspect in labels})
    if named and not set(named) & set(analyzer.aspects):
        raise InputError(
            f"The model and the labels share no aspect. The model has "
            f"{', '.join(analyzer.aspects[:5])}; the labels have {', '.join(named[:5])}."
        )
    answers: list[Answer] = []
    mistakes: list[Mistake] = []
    forecasts = Forecasts()
    for first in range(0, len(examples), _CHUNK):
        chunk = examples[first : first + _CHUNK]
        predictions = analyzer.predict([example.text for example in chunk], threshold=threshold)
        answers += map(Answer.of, predictions, (example.unjudged for example in chunk))
        mistakes = _worst_mistakes(chunk, predictions, mistakes)
        forecasts.add(chunk, predictions)
    scores = score(gold, answers, analyzer.info.detects, analyzer.info.judges)
    scores["reliability"] = forecasts.reliability()
    for name, bins in scores["reliability"].items():
        scores[f"{name}_ece"] = calibration_error(bins)
    return Evaluation(scores | {"notes": notes}, mistakes, {**(sides or {}), **analyzer.info.sides})


def calibrate(analyzer: Analyzer, validation: Sequence[Example]) -> Checkpoint:
    """Return the model with calibrated probabilities, and a threshold that detects the same."""
    config, forecasts = analyzer.config, Forecasts()
    for first in range(0, len(validation), _CHUNK):
        examples, _ = respell(analyzer.info, validation[first : first + _CHUNK])
        forecasts.add(examples, analyzer.predict(example.text for example in examples))
    detection, polarity = forecasts.temperatures()
    config = replace(
        config,
        temperatures=(config.temperatures[0] * detection, config.temperatures[1] * polarity),
        threshold=max(0.01, round(tempered(config.threshold, detection), 2)),
    )
    return replace(analyzer.checkpoint, config=config)


def evaluate(
    analyzer: Analyzer,
    examples: Data,
    *,
    threshold: float | None = None,
    choices: LabelChoices | None = None,
) -> dict[str, Any]:
    """Score a model on Examples or labelled files, and return the metrics of both papers.

    They run from 0 to 1, and come with details per aspect and per polarity.
    """
    labelled = open_labels(examples, choices or GUESS_ALL).require().to_score
    warn(labelled.warnings)
    return examine(analyzer, labelled.examples, threshold, labelled.sides).scores


def _worst_mistakes(
    examples: Sequence[Example], predictions: Sequence[Prediction], so_far: list[Mistake]
) -> list[Mistake]:
    """Return the most surprising among these predictions' mistakes and those found `so_far`."""
    found = ((m, p) for e, p in zip(examples, predictions, strict=True) for m in _mistakes(e, p))
    worst = heapq.nlargest(_MISTAKES_KEPT, found, key=lambda pair: pair[0].surprise)
    new = [_highlighted(*pair) for pair in worst]
    return heapq.nlargest(_MISTAKES_KEPT, so_far + new, key=lambda mistake: mistake.surprise)


def _mistakes(example: Example, prediction: Prediction) -> Iterator[Mistake]:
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


def _highlighted(mistake: Mistake, prediction: Prediction) -> Mistake:
    words = highlights(prediction, mistake.aspect, MAIN_ATTENTIONS)
    return replace(mistake, highlights=tuple((w.start, w.end, round(w.strength, 2)) for w in words))
