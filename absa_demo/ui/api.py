"""The HTTP API. Its routes and arguments are a promise: see docs/api.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

from absa_demo.analysis.predictions import predict_rows
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError
from absa_demo.server.models.store import ModelStore
from absa_demo.server.replies import reply_for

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
    """Gradio passes on the message of no other error than its own."""
    try:
        yield
    except InputError as error:
        raise gr.Error(str(error), print_exception=False) from error


def add_api(store: ModelStore) -> None:
    def load(model: str, aspects: str | list[str]) -> Analyzer:
        if not aspects:
            return store.get(str(model or store.default))
        return store.get(str(model or store.any_aspect or ANY_ASPECT_MODEL)).with_aspects(aspects)

    def analyze(
        text: str, model: str = "", aspects: str | list[str] = "", brief: bool = False
    ) -> dict[str, Any]:
        """Find the aspects of one review, their polarities and the words behind them.

        Args:
            text: A sentence or a whole review, of up to 50,000 characters.
            model: A name from /models, or a public Hub id (owner/name[@revision]).
            aspects: For any-aspect: a list, names with semicolons between, or a ready list's name.
            brief: Give only the detected aspects, without their words.
        """
        with _refusals():
            return reply_for(load(model, aspects).predict([text]), bool(brief))[0]

    def analyze_batch(
        texts: list[str], model: str = "", aspects: str | list[str] = "", brief: bool = False
    ) -> list[dict[str, Any]]:
        """The same for many reviews: one result each, in order.

        Args:
            texts: Up to 1,000 reviews, with up to 1,000,000 characters in all.
            model: A name from /models, or a public Hub id (owner/name[@revision]).
            aspects: For any-aspect: a list, names with semicolons between, or a ready list's name.
            brief: Give only the detected aspects, without their words.
        """
        with _refusals():
            _require_batch(texts)
            return reply_for(predict_rows(load(model, aspects), texts), bool(brief))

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
