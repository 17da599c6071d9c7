"""What the models answer about one text or word, for the page and the HTTP API."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.auto import Load, Pick, pick, reader_for
from absa_demo.analysis.words import WordFilter, rank_words
from absa_demo.aspects.named import ready_lists
from absa_demo.checkpoint.config import Config
from absa_demo.checkpoint.locate import model_title
from absa_demo.data.files.export import to_json
from absa_demo.data.files.source import MEGABYTE
from absa_demo.explain.neighbours import Neighbours
from absa_demo.inference.analyzer import Analyzer, require_text
from absa_demo.inference.prediction import Prediction
from absa_demo.schema import InputError
from absa_demo.server.store import ModelStore
from absa_demo.server.visitor import Visitor

ANY_EXAMPLE = "The pizza was divine, but our waiter ignored us."
_LONGEST_WORD = 60
MAX_REPLY_BYTES = 30 * MEGABYTE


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
    """Return the selected models' answers, and a message if the second model failed.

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
    """Set the first prediction's threshold, and move the second's in the same proportion."""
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


class Specimen(NamedTuple):
    """A model of one architecture and its answer, for the drawings in the Models tab."""

    model: str
    config: Config
    prediction: Prediction  # has at least one sentence
    is_example: bool  # true if it could not read the visitor's text


def specimen(visitor: Visitor, head: str, text: str | None) -> Specimen | None:
    """Return an answer to the text by a model with this head: a selected one, if possible."""
    models = visitor.models
    for name in dict.fromkeys([*models.selected, *models.names]):
        if (config := models.config(name)) and config.architecture.head == head:
            break
    else:
        return None

    def read() -> Specimen:
        analyzer = models.prepared(name)
        with suppress(InputError):  # too long
            [prediction] = analyzer.predict([text or ""])
            if prediction.sentences and not prediction.other_language:
                return Specimen(name, analyzer.config, prediction, is_example=False)
        examples = analyzer.predict([*analyzer.config.provenance.examples[:1], ANY_EXAMPLE])
        prediction = next(example for example in examples if example.sentences)
        return Specimen(name, analyzer.config, prediction, is_example=text is not None)

    return visitor.workspace.cached(f"specimen {head}", (name, models.selection_key, text), read)


class NearestWords(NamedTuple):
    in_meaning: list[str]
    in_spelling: list[str]


def nearest_words(visitor: Visitor, model: str, result: Analysis, word: str) -> NearestWords:
    """Return the known words nearest to a word, or none if the model cannot be loaded."""
    models, word = visitor.models, word[:_LONGEST_WORD]

    def make() -> Neighbours:
        analyzer = models.get(model)
        if not analyzer.takes_names:
            return Neighbours(analyzer)
        core = rank_words(
            (result.whole or result).word_index.table(WordFilter()), "significant", None
        )
        return Neighbours(analyzer, core["word"][core["seen"]].tolist())

    try:
        key = models.selection_key, visitor.analyses.key([model])
        neighbours = visitor.workspace.cached(f"neighbours {models.place(model)}", key, make)
        return NearestWords(neighbours.in_meaning(word), neighbours.in_spelling(word))
    except InputError:
        return NearestWords([], [])


def reply_for(predictions: Iterable[Prediction], brief: bool = False) -> list[dict[str, Any]]:
    """Return each prediction's JSON object, or refuse as soon as they pass the bound.

    A result lists words for every aspect, so it can be a hundred times as large as its text.
    """
    results: list[dict[str, Any]] = []
    size = 0
    for prediction in predictions:
        result = prediction.to_dict(brief=brief)
        size += len(to_json(result))
        if size > MAX_REPLY_BYTES:
            advice = f"The first {len(results):,} texts fit." if results else "Shorten the text."
            raise InputError(
                f"A reply holds at most {MAX_REPLY_BYTES // MEGABYTE} MB, and this one would be "
                f"larger. {advice}"
            )
        results.append(result)
    return results
