"""Calibrating on domains that training never meets, and the test sets under their plain names."""

import random
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from absa_demo import Analyzer, Example, Prediction
from absa_demo.evaluation.calibration import Forecasts
from absa_demo.evaluation.evaluate import Evaluation, examine
from absa_demo.models.heads.named_capsules import MATCH_GAIN, NamedCapsules
from recipes.any_aspect.reading import as_examples, read_set
from recipes.any_aspect.sets import (
    HOTELS,
    OPOSUM,
    SEMEVAL_2014,
    VALIDATION,
    Categories,
)

_VALIDATION_TEXTS = 500  # of each domain
_FOUND_PER_LABELLED = 1.3  # level with 1 on the far domains, and better on restaurants
_HARM_OVERSTATED = 1.4  # in logits
_OVERCONFIDENCE = 1.5  # the temperature that fits complaints in the validation domains


class NamedSet(NamedTuple):
    names: list[str]
    examples: list[Example]

    def examine(self, analyzer: Analyzer) -> Evaluation:
        return examine(analyzer.with_aspects(self.names), self.examples)


def named_set(data: Path, name: str, categories: Categories, *splits: str) -> NamedSet:
    """Return these splits of a set, or all of it, labelled under plain names."""
    texts = [text for text in read_set(data, name) if not splits or text.split in splits]
    return NamedSet(list(categories), as_examples(texts, categories))


def validation_sets(data: Path) -> dict[str, NamedSet]:
    sets = {name: named_set(data, name, categories) for name, categories in VALIDATION.items()}
    for each in sets.values():
        random.Random(0).shuffle(each.examples)
        del each.examples[_VALIDATION_TEXTS:]
    return sets


def hotels(data: Path) -> NamedSet:
    return named_set(data, "oats-hotels", HOTELS, "dev", "test")


def restaurants(data: Path) -> NamedSet:
    return named_set(data, "restaurants-2014", SEMEVAL_2014, "test")


def products(data: Path) -> dict[str, NamedSet]:
    """Return OpoSum's six products, each under its own eight names."""
    sets = {}
    for name in OPOSUM:
        texts = read_set(data, name)
        own = sorted({(o.category or "").lower() for text in texts for o in text.opinions})
        categories = {category.replace("_", " "): f"^{category}$" for category in own}
        sets[name] = named_set(data, name, categories)
    return sets


def mean_scores(evaluations: list[Evaluation]) -> dict[str, float | None]:
    found = [evaluation.headline for evaluation in evaluations]
    return {metric: fmean(scores[metric] or 0 for scores in found) for metric in found[0]}


def calibrate(analyzer: Analyzer, validation: Mapping[str, NamedSet]) -> Analyzer:
    """Return an uncalibrated model with Platt's scaling, and one threshold for every domain.

    The threshold is set by how many mentions it finds. The best F1 is no guide, since F1 is nearly
    flat over a wide range of thresholds.
    """
    forecasts, answers = Forecasts(), []
    for names, examples in validation.values():
        predictions = analyzer.with_aspects(names).predict(example.text for example in examples)
        forecasts.add(examples, predictions)
        answers.append(_logits_and_truths(examples, predictions))
    all_logits, all_truths = map(np.concatenate, zip(*answers, strict=True))
    line = LogisticRegression(C=1e4).fit(all_logits[:, None], all_truths)
    slope, intercept = line.coef_.item(), line.intercept_.item()
    cut = np.quantile(all_logits, 1 - _FOUND_PER_LABELLED * all_truths.mean())

    checkpoint = analyzer.with_aspects(analyzer.named_aspects).checkpoint  # with its own head
    head = checkpoint.network.head
    assert isinstance(head, NamedCapsules)
    with torch.no_grad():
        head.match[-1] += intercept / slope / MATCH_GAIN
    config = replace(
        checkpoint.config,
        temperatures=(round(1 / slope, 3), forecasts.temperatures()[1]),
        threshold=round(line.predict_proba([[cut]])[0, 1].item(), 3),
    )
    return Analyzer(replace(checkpoint, config=config), analyzer.name)


def calibrate_meaning(analyzer: Analyzer) -> None:
    """Make complaint and praise less sure, and take back the extra weight that harm was given."""
    head = analyzer.checkpoint.network.head
    assert isinstance(head, NamedCapsules)
    assert head.meaning is not None
    head.meaning.harm.bias[0] += _HARM_OVERSTATED
    for weights in (head.meaning.acts.weight, head.meaning.acts.bias):
        weights[:2] /= _OVERCONFIDENCE


def _logits_and_truths(
    examples: list[Example], predictions: list[Prediction]
) -> tuple[np.ndarray, np.ndarray]:
    judged = [
        (result.probability, result.aspect in (example.labels or ()))
        for example, prediction in zip(examples, predictions, strict=True)
        for result in prediction.aspects
        if result.aspect not in example.unjudged
    ]
    probabilities, truths = zip(*judged, strict=True)
    return torch.tensor(probabilities).logit(1e-6).numpy(), np.array(truths)
