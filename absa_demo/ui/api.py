"""The HTTP API. Its routes and arguments are a promise: see docs/api.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import gradio as gr

from absa_demo.analysis.auto import AUTO, reader_for
from absa_demo.analysis.predictions import predict_rows
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL
from absa_demo.inference.analyzer import Analyzer, require_text
from absa_demo.inference.prediction import Prediction
from absa_demo.schema import InputError
from absa_demo.server.answers import reply_for, served_pick
from absa_demo.server.store import ModelStore

MAX_BATCH_TEXTS, MAX_BATCH_CHARACTERS = 1000, 1_000_000


def _require_batch(texts: object) -> None:
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError("texts must be a list of strings.")
    if len(texts) > MAX_BATCH_TEXTS or sum(map(len, texts)) > MAX_BATCH_CHARACTERS:
        raise InputError(
            f"A batch holds at most {MAX_BATCH_TEXTS:,} texts and {MAX_BATCH_CHARACTERS:,} "
            "characters. Send several."
        )


@contextmanager
def _refusals() -> Iterator[None]:
    """Turn an InputError into a gr.Error, the only kind whose message Gradio passes on."""
    try:
        yield
    except InputError as error:
        raise gr.Error(str(error), print_exception=False) from error


def add_api(store: ModelStore) -> None:
    def predict(texts: list[str], model: str, aspects: str | list[str]) -> Iterator[Prediction]:
        notes: tuple[str, ...] = ()
        if model != AUTO:
            default = (store.any_aspect or ANY_ASPECT_MODEL) if aspects else store.default
            analyzer = store.get(str(model or default))
        elif aspects:
            analyzer = bundled(reader_for(texts))
        elif picked := served_pick(store, texts, bundled):
            analyzer, notes = picked.analyzer(bundled), (picked.note,)
        else:
            analyzer = store.get(store.default)
        found = predict_rows(analyzer.with_aspects(aspects) if aspects else analyzer, texts)
        return (replace(each, notes=(*notes, *each.notes)) for each in found)

    def bundled(name: str) -> Analyzer:
        analyzer = store.get(store.served_name(name))
        analyzer.prepare()
        return analyzer

    def analyze(
        text: str, model: str = "", aspects: str | list[str] = "", brief: bool = False
    ) -> dict[str, Any]:
        """Find the aspects of one review, their polarities and the words behind them.

        Args:
            text: A sentence or a whole review, of up to 50,000 characters.
            model: A name from /models, a public Hub id (owner/name[@revision]), or auto.
            aspects: For any-aspect: a list, names with semicolons between, or a ready list's name.
            brief: Give only the detected aspects, without their words.
        """
        with _refusals():
            require_text(text, "The text")
            return reply_for(predict([text], model, aspects), bool(brief))[0]

    def analyze_batch(
        texts: list[str], model: str = "", aspects: str | list[str] = "", brief: bool = False
    ) -> list[dict[str, Any]]:
        """Analyze many reviews, and return one result for each, in order.

        Args:
            texts: Up to 1,000 reviews, with up to 1,000,000 characters in all.
            model: A name from /models, a public Hub id (owner/name[@revision]), or auto.
            aspects: For any-aspect: a list, names with semicolons between, or a ready list's name.
            brief: Give only the detected aspects, without their words.
        """
        with _refusals():
            _require_batch(texts)
            return reply_for(predict(texts, model, aspects), bool(brief))

    def models() -> list[dict[str, Any]]:
        """The served models, the default first."""
        return [
            {
                "name": name,
                "architecture": analyzer.config.architecture.head,
                "language": analyzer.config.language,
                "languages": list(analyzer.config.reads),
                "aspects": list(analyzer.aspects),
                "polarities": list(analyzer.polarities),
                "takes_names": analyzer.takes_names,
                "threshold": analyzer.config.threshold,
            }
            for name, analyzer in store.served.items()
        ]

    gr.api(analyze, api_name="analyze", concurrency_limit=8)
    gr.api(analyze_batch, api_name="analyze_batch", concurrency_limit=2)
    gr.api(models, api_name="models", concurrency_limit=8)
