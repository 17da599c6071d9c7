"""Run a model over a stream of reviews. Each part's outcome stands alone, and they add up."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import pandas as pd
from tqdm.auto import tqdm

from absa_demo.data.files.export import to_json
from absa_demo.data.reviews.stream import Part, ReviewStream
from absa_demo.inference.analyzer import Analyzer
from absa_demo.insights.bulk import predict_rows, with_results
from absa_demo.insights.corpus import CorpusBuilder
from absa_demo.insights.words import WordFilter, WordIndex, add_totals
from absa_demo.schema import ANALYZED


@dataclass(frozen=True)
class Wanted:
    """What to make of the predictions. Each costs time, so none is made unasked."""

    lines: bool = False  # of JSON, one per row
    table: bool = False
    verdicts: bool = False
    words: WordFilter | None = None
    threshold: float | None = None


@dataclass
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    verdicts: Counter[tuple[str, str | None]] = field(default_factory=Counter)  # aspect, polarity
    foreign: Counter[str] = field(default_factory=Counter)  # texts per language that is not read
    words: pd.DataFrame | None = None  # counts and sums, never means, so that they add exactly
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.statuses.update(other.statuses)
        self.verdicts.update(other.verdicts)
        self.foreign.update(other.foreign)
        self.notes += other.notes
        if other.words is not None:
            self.words = other.words if self.words is None else add_totals(self.words, other.words)

    def follow(
        self, outcomes: Iterable["Outcome"], rows: int, progress: bool
    ) -> Iterator["Outcome"]:
        """Pass the outcomes on, adding each one up."""
        with tqdm(total=rows, unit=" rows", disable=not progress) as bar:
            for outcome in outcomes:
                self.add(outcome.tally)
                bar.update(outcome.tally.statuses.total())
                yield outcome


@dataclass(frozen=True)
class Outcome:
    tally: Tally
    lines: bytes = b""
    table: pd.DataFrame | None = None


def process(analyzer: Analyzer, wanted: Wanted, part: Part) -> Outcome:
    tally, lines = Tally(Counter(part.statuses), notes=part.notes), []
    if not part.texts:
        return Outcome(tally)
    builder = CorpusBuilder(analyzer.info, analyzer.checkpoint.vocabulary.training_words)
    by_row = wanted.lines or wanted.table  # a duplicate has a result of its own, and counts nowhere
    rows = [row for row, status in enumerate(part.statuses) if by_row or status == ANALYZED]
    predictions = predict_rows(analyzer, [part.texts[row] for row in rows], wanted.threshold)
    for row, prediction in zip(rows, predictions, strict=True):
        if wanted.lines:
            lines.append(to_json(prediction.to_dict()) + b"\n")
        if wanted.table or wanted.words:
            builder.add([row], [prediction])
        if part.statuses[row] == ANALYZED:
            if wanted.verdicts:
                tally.verdicts.update((r.aspect, r.polarity) for r in prediction.detected)
            if prediction.other_language:
                tally.foreign[prediction.other_language] += 1
    corpus = builder.finish(pd.DataFrame({"status": part.statuses, "source": part.frame.index}))
    if wanted.words:
        tally.words = WordIndex(corpus).totals(wanted.words)
    table = with_results(part.frame, corpus) if wanted.table else None
    return Outcome(tally, b"".join(lines), table)


def run_here(analyzer: Analyzer, wanted: Wanted, stream: ReviewStream) -> Iterator[Outcome]:
    for survey in stream.surveys:
        for part in stream.parts(survey):
            yield process(analyzer, wanted, part)
