"""The selected models' answers to one text."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from absa_demo.analysis.auto import Load, Pick, pick, reader_for
from absa_demo.aspects.named import ready_lists
from absa_demo.checkpoint.titles import model_title
from absa_demo.inference.analyzer import Analyzer, require_text
from absa_demo.schema import InputError, Prediction
from absa_demo.server.models.store import ModelStore
from absa_demo.server.visitor import Visitor


@dataclass(frozen=True)
class Answer:
    model: str
    analyzer: Analyzer
    prediction: Prediction
    seconds: float
    picked: Pick | None = None  # set if the page chose the model


def answer(model: str, analyzer: Analyzer, text: str, picked: Pick | None = None) -> Answer:
    started = time.perf_counter()
    [prediction] = analyzer.predict([text])
    return Answer(model, analyzer, prediction, time.perf_counter() - started, picked)


def answers(visitor: Visitor, text: str, ready_list: str = "") -> tuple[list[Answer], str]:
    """Return the answers, and why the second model has none if it failed.

    `ready_list` overrules the page's pick of aspects. The same text is not run twice, so a
    threshold or a highlight costs no model's time.
    """
    models = visitor.models

    def cached(place: int, name: str) -> Answer:
        def run() -> Answer:
            if place == 0 and models.is_auto:
                return _automatic(visitor, text, ready_list)
            return answer(name, models.prepared(name), text)

        key = models.chosen, models.selection_key, text, ready_list
        return visitor.workspace.cached(f"answer {place}", key, run)

    first, *others = models.chosen
    found = [cached(0, first)]
    try:
        return found + [cached(1, name) for name in others], ""
    except InputError as error:
        return found, f"“{model_title(others[0])}” cannot be compared. {error}"


def served_pick(store: ModelStore, texts: Sequence[str], load: Load) -> Pick | None:
    """Pick a model and aspects for these texts, unless the host does not serve that model."""
    picked = pick([text for text in texts if text.strip()], load, prefer_small=True)
    try:
        store.served_name(picked.model)
    except InputError:
        return None
    return picked


def _automatic(visitor: Visitor, text: str, ready_list: str) -> Answer:
    models, store = visitor.models, visitor.models.store
    require_text(text, "The text")
    if ready := ready_lists().get(ready_list):
        picked = Pick(reader_for([text]), ready.name, f"reviews of {ready.description}")
    elif found := served_pick(store, [text], models.bundled):
        picked = found
    else:
        return answer(store.default, models.prepared(store.default), text)
    analyzer = visitor.workspace.cached(
        "picked", (picked.model, picked.aspects), lambda: picked.analyzer(models.bundled)
    )
    return answer(store.served_name(picked.model), analyzer, text, picked)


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
