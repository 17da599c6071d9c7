"""The selected models' answers to one text."""

import time
from dataclasses import dataclass

from absa_demo.aspects.domains import Misfit
from absa_demo.checkpoint.config import Config
from absa_demo.explain.removal import Removal, remove_word
from absa_demo.inference.advice import fitting_models
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError, Prediction
from absa_demo.server.visitor import Visitor


@dataclass(frozen=True)
class Reading:
    model: str
    prediction: Prediction
    device: str
    seconds: float
    config: Config
    offers: dict[str, Config]  # models that fit the text's language, where this one does not
    misfit: Misfit | None  # set if the text is not of the model's domain


def read(name: str, analyzer: Analyzer, text: str, others: dict[str, Config]) -> Reading:
    started = time.perf_counter()
    [prediction] = analyzer.predict([text])
    seconds = time.perf_counter() - started
    language = prediction.other_language
    fitting = fitting_models(language, others, analyzer.takes_names) if language else []
    offers = {other: others[other] for other in fitting if other != name}
    misfit = None if language else analyzer.check_domain([text])
    return Reading(name, prediction, analyzer.device.type, seconds, analyzer.config, offers, misfit)


def readings(visitor: Visitor, text: str) -> tuple[list[Reading], str]:
    """Return the answers, and why the second model has none if it failed.

    The same text is not run twice, so a threshold or a highlight costs no model's time.
    """
    models = visitor.models

    def answer(place: int, name: str) -> Reading:
        return visitor.workspace.cached(
            f"reading {place}",
            (models.selection_key, text),
            lambda: read(name, models.prepared(name), text, models.configs()),
        )

    first, *others = models.selected
    answers = [answer(0, first)]
    try:
        return answers + [answer(1, name) for name in others], ""
    except InputError as error:
        return answers, f"{others[0]} cannot be compared. {error}"


def without_word(
    visitor: Visitor, model: str, prediction: Prediction, start: int | None
) -> Removal | None:
    """Return a selected model's answer without the word that starts there, if one is given."""
    return None if start is None else remove_word(visitor.models.prepared(model), prediction, start)


def at_threshold(predictions: list[Prediction], threshold: float) -> list[Prediction]:
    """Set the first one's threshold, and move the other's from its own in the same proportion."""
    own = predictions[0].threshold

    def moved(other: float) -> float:
        if threshold <= own:
            return other * threshold / own
        return other + (1 - other) * (threshold - own) / (1 - own)

    first, *others = predictions
    return [
        first.with_threshold(threshold),
        *(p.with_threshold(moved(p.threshold)) for p in others),
    ]
