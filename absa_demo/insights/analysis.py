"""Tables of reviews from Python, with pandas."""

from functools import cached_property

import pandas as pd

from absa_demo.data.files.source import StrPath
from absa_demo.data.files.tables import Table, read_table
from absa_demo.data.reviews.dates import DateOrder
from absa_demo.data.reviews.rows import prepare_reviews, settle_columns
from absa_demo.inference.analyzer import Analyzer
from absa_demo.insights.bulk import Run, with_results
from absa_demo.insights.corpus import Corpus
from absa_demo.insights.summary import Summary
from absa_demo.insights.words import WordFilter, WordIndex, rank_words
from absa_demo.schema import InputError


class Analysis:
    """A table after the model has run over it once. Made by `analyze`."""

    def __init__(self, original: pd.DataFrame, corpus: Corpus, notes: list[str]) -> None:
        self._original, self._corpus = original, corpus
        self.notes = notes

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self._corpus)

    def table(self) -> pd.DataFrame:
        """The original rows and columns, then each row's status and results."""
        return with_results(self._original, self._corpus)

    def summary(self, by: str | None = None) -> pd.DataFrame:
        """Counts, net sentiment and intervals per aspect, or by "period", "group" or "rating"."""
        if by not in (None, "period", "group", "rating"):
            raise InputError(f"A summary is by period, group or rating, not by '{by}'.")
        summary = Summary(self._corpus)
        return summary.by(by).rename(columns={"value": by}) if by else summary.aspects()

    def words(
        self,
        aspect: str | None = None,
        *,
        attention: str = "aspect",
        polarity: str | None = None,
        rank: str = "significant",
        min_count: int = 1,
        max_count: int | None = None,
        top: int | None = 20,
        stop_words: bool = False,
        unseen_only: bool = False,
    ) -> pd.DataFrame:
        """The attended words, with their `count`, mean `weight` and the ranking's `score`."""
        chosen = WordFilter(
            aspect, attention, polarity, min_count, max_count, "", stop_words, unseen_only
        )
        return rank_words(self._index.table(chosen), rank, top)


def analyze(
    analyzer: Analyzer,
    reviews: pd.DataFrame | StrPath,
    *,
    text_column: str | None = None,
    date_column: str | None = None,
    rating_column: str | None = None,
    group_column: str | None = None,
    date_order: DateOrder | None = None,
    progress: bool = False,
) -> Analysis:
    """Run a model over a DataFrame or a file. Columns that are not named are guessed."""
    if isinstance(reviews, pd.DataFrame):
        frame = reviews.rename(columns=str).reset_index(drop=True).astype(object)
        if not frame.columns.is_unique:
            raise InputError("Two columns of the table have the same name. Rename one.")
        table, original = Table("the table", frame), reviews
    else:
        table = read_table(reviews)
        original = table.frame
    columns = settle_columns(
        table, text=text_column, date=date_column, rating=rating_column, group=group_column
    )
    prepared = prepare_reviews(table, columns, date_order)
    notes = list(prepared.notes)
    if prepared.ambiguous_date:
        notes.append(prepared.date_question + " Pass date_order='day-first' or 'month-first'.")
    run = Run(analyzer, prepared).complete(progress)
    return Analysis(original, run.corpus(), notes + run.notes())
