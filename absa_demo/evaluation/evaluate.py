"""Score a model on labelled texts, through the same `predict` that users call."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter

from absa_demo.checkpoint.card import HEADLINE
from absa_demo.checkpoint.config import Checkpoint
from absa_demo.data.labels.choices import GUESS_ALL, LabelChoices
from absa_demo.data.labels.reading import Data, open_labels, warn
from absa_demo.evaluation.calibration import Forecasts, calibration_error, tempered
from absa_demo.evaluation.matching import respell
from absa_demo.evaluation.metrics import Answer, score
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.prediction import Prediction
from absa_demo.schema import CONFLICT, MIXED, Example, InputError, Sides

_KEPT = 12
_FAINTEST_ASPECT = 0.25  # a missed aspect is highlighted as if it had this probability
_CHUNK = 1000
_PAGE_CHARACTERS, _PAGE_CHARACTERS_IF_SLOW = 20_000_000, 200_000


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


@dataclass(frozen=True)
class Evaluation:
    """A model's scores and worst mistakes. Workspaces store it, so new fields need defaults."""

    scores: dict[str, Any]
    mistakes: list[Mistake]  # the most confident first
    sides: dict[str, int | None] = field(default_factory=dict)  # of the polarities in both

    @property
    def headline(self) -> dict[str, float | None]:
        return {metric: self.scores[metric] for metric in HEADLINE}

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: Any) -> "Evaluation":
        return TypeAdapter(cls).validate_python(stored)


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
        mistakes = worst_mistakes(chunk, predictions, mistakes)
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


def require_quick(analyzer: Analyzer, examples: Sequence[Example]) -> None:
    """Refuse more text than the page can score in a short time, since it cannot be stopped."""
    limit = _PAGE_CHARACTERS_IF_SLOW if analyzer.cost > 10 else _PAGE_CHARACTERS
    if sum(len(example.text) for example in examples) > limit:
        raise InputError(
            f"The page scores up to {limit:,} characters with this model. Use `absa-demo evaluate`."
        )


def compare(analyzer: Analyzer, examples: Sequence[Example]) -> tuple[Evaluation | None, str]:
    """Score an earlier model on a new one's held-out texts if it can be, and add a caveat."""
    labelled = {aspect for e in respell(analyzer.info, examples)[0] for aspect in e.labels or ()}
    if not labelled or not labelled <= set(analyzer.aspects):
        return None, "The model selected before has other aspects, so it is not scored here."
    try:
        require_quick(analyzer, examples)
        evaluation = examine(analyzer, examples)
    except InputError as error:
        return None, f"The model selected before is not scored here. {error}"
    caveat = "The model selected before is scored on the same texts, which it may have trained on."
    return evaluation, caveat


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
