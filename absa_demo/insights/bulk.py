"""Run a model over a table of reviews, a chunk at a time."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Self

import pandas as pd
from tqdm.auto import tqdm

from absa_demo.data.files.headers import unused_name
from absa_demo.data.reviews.rows import Reviews
from absa_demo.data.reviews.stream import slices_of
from absa_demo.inference.analyzer import Analyzer
from absa_demo.insights.corpus import Corpus, CorpusBuilder
from absa_demo.insights.results import result_columns
from absa_demo.schema import (
    ANALYZED,
    DUPLICATE,
    MAX_TEXT_CHARACTERS,
    NOT_REACHED,
    InputError,
    Prediction,
)
from absa_demo.text.language import language_name

_CHUNK_CHARACTERS = 120_000  # about half a second for a small model, so that Stop answers soon
_CHUNK_TEXTS = 2000


def _chunks(texts: Sequence[str], analyzer: Analyzer) -> Iterator[slice]:
    return slices_of(texts, _CHUNK_TEXTS, int(_CHUNK_CHARACTERS / analyzer.cost))


def require_detection(analyzer: Analyzer) -> None:
    if not analyzer.info.detects:
        raise InputError(
            f"{analyzer.name} does not detect aspects (n/a), so it cannot sum up a file. "
            "Choose another model."
        )


def run_notes(analyzer: Analyzer, foreign: Counter[str]) -> list[str]:
    """`foreign` counts the texts in each language that the model does not read."""
    warnings = [
        f"{foreign.total():,} review(s) seem to be in another language, most often "
        f"{language_name(commonest)}, so their results are less reliable. "
        f"{analyzer.language_advice(commonest)}"
        for commonest, _ in foreign.most_common(1)
    ]
    return warnings + analyzer.info.lacks()


def predict_rows(
    analyzer: Analyzer, texts: Sequence[str], threshold: float | None = None
) -> Iterator[Prediction]:
    """One Prediction per text, in order. A text that is too long gets a note and no result."""
    for chunk in _chunks(texts, analyzer):
        readable = {text: None for text in texts[chunk] if len(text) <= MAX_TEXT_CHARACTERS}
        predictions = dict(
            zip(readable, analyzer.predict(readable, threshold=threshold), strict=True)
        )
        for text in texts[chunk]:
            if text in predictions:
                yield predictions[text]
            else:
                note = f"Not analyzed: over {MAX_TEXT_CHARACTERS:,} characters."
                yield Prediction(text, (), analyzer.info, analyzer.config.threshold, notes=(note,))


class Run:
    """One model over one table. It can be left after any step, and keeps what is done."""

    def __init__(
        self, analyzer: Analyzer, reviews: Reviews, threshold: float | None = None
    ) -> None:
        require_detection(analyzer)
        analyzer.prepare()  # or its time would count towards the time left
        self._analyzer, self._reviews, self._threshold = analyzer, reviews, threshold
        self._wanted = reviews.rows["text"][reviews.rows["status"] == ANALYZED]
        self._builder = CorpusBuilder(analyzer.info, analyzer.checkpoint.vocabulary.training_words)
        self._foreign: Counter[str] = Counter()
        self.done, self.total = 0, len(self._wanted)
        self.seconds_left = 0.0

    def steps(self) -> Iterator[int]:
        """Analyze chunk after chunk, and yield the number of reviews in each."""
        texts, started = self._wanted.tolist(), time.monotonic()
        characters, read = sum(map(len, texts)), 0
        for chunk in _chunks(texts, self._analyzer):
            predictions = self._analyzer.predict(texts[chunk], threshold=self._threshold)
            self._builder.add(self._wanted.index[chunk], predictions)
            self._foreign.update(p.other_language for p in predictions if p.other_language)
            self.done, read = chunk.stop, read + sum(map(len, texts[chunk]))
            self.seconds_left = (time.monotonic() - started) * (characters - read) / read
            yield len(predictions)

    def complete(self, progress: bool) -> Self:
        with tqdm(total=self.total, unit=" reviews", disable=not progress) as bar:
            for count in self.steps():
                bar.update(count)
        return self

    def notes(self) -> list[str]:
        return run_notes(self._analyzer, self._foreign)

    def corpus(self) -> Corpus:
        rows = self._reviews.rows.copy()
        waiting = rows["source"].isin(self._wanted.index[self.done :])
        rows.loc[waiting & rows["status"].isin([ANALYZED, DUPLICATE]), "status"] = NOT_REACHED
        return self._builder.finish(rows)


def with_results(frame: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """The user's own columns, rows and index, untouched, and the results to their right."""
    results = result_columns(corpus).set_axis(frame.index)
    results.columns = pd.Index([unused_name(name, frame.columns) for name in results.columns])
    return pd.concat([frame, results], axis=1)
