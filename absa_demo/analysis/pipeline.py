"""The step that `predict` and `words` repeat: a part of a file goes in, and its output comes out.

Each part's output stands alone, and its `Totals` add up. So one process or Ray can map the parts of
a file of any size, in bounded memory.
"""

from collections import Counter
from dataclasses import dataclass, field

import pandas as pd

from absa_demo.analysis.lines import json_lines
from absa_demo.analysis.predictions import cells_of, predict_reviews
from absa_demo.analysis.words import WordFilter, WordIndex, add_totals
from absa_demo.corpus.building import CorpusBuilder
from absa_demo.corpus.filters import Facet
from absa_demo.corpus.summary import VerdictCounts, count_verdicts
from absa_demo.corpus.table import with_results
from absa_demo.data.reviews.rows import Part
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import ANALYZED


@dataclass(frozen=True)
class Outputs:
    """What to make of the predictions. Each output costs time, so none is made unasked."""

    lines: bool = False  # of JSON, one per row
    attention: bool = False  # in those lines
    brief: bool = False  # of those lines: only the detected aspects
    table: bool = False
    words: WordFilter | None = None
    by: Facet | None = None  # what the counts of verdicts are divided by
    threshold: float | None = None


@dataclass
class Totals:
    """The results that add up over parts."""

    rows: int = 0
    verdicts: VerdictCounts = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)  # those that the model does not read
    words: pd.DataFrame | None = None  # counts and sums, never means, so that they add exactly

    def add(self, other: "Totals") -> None:
        self.rows += other.rows
        self.verdicts.update(other.verdicts)
        self.languages.update(other.languages)
        if other.words is not None:
            self.words = other.words if self.words is None else add_totals(self.words, other.words)


@dataclass(frozen=True)
class PartResult:
    totals: Totals
    lines: bytes
    table: pd.DataFrame | None


def analyze_part(analyzer: Analyzer, part: Part, outputs: Outputs) -> PartResult:
    totals = Totals(rows=len(part.rows))
    seen = analyzer.checkpoint.vocabulary.training_words
    builder = CorpusBuilder(analyzer.info, seen, words=bool(outputs.table or outputs.words))
    # A duplicate's first row may be in another part, so an output by row reads it again.
    read = part if outputs.lines or outputs.table else part[part.rows["status"].eq(ANALYZED)]
    reviews = list(predict_reviews(analyzer, cells_of(read).values(), outputs.threshold))
    for row, status, review in zip(read.rows.index, read.rows["status"], reviews, strict=True):
        prediction = review.prediction
        if outputs.table or not outputs.lines:  # lines alone have no summary
            builder.add(row, prediction, review.columns)
        if prediction.other_language and status == ANALYZED:
            totals.languages[prediction.other_language] += 1
    corpus = builder.finish(part.rows.assign(source=part.rows.index))
    totals.verdicts = count_verdicts(corpus, outputs.by)
    if outputs.words:
        totals.words = WordIndex(corpus).totals(outputs.words)
    table = with_results(part.original, corpus) if outputs.table else None
    lines = json_lines(reviews, outputs.brief, outputs.attention) if outputs.lines else ()
    return PartResult(totals, b"".join(lines), table)
