"""A model's results for a table of reviews: the one object that Python and the page both hold."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import pandas as pd

from absa_demo.data.files.export import write_table
from absa_demo.data.files.headers import unused_name
from absa_demo.data.files.source import StrPath
from absa_demo.data.reviews.checks import Note, Topic
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.insights.corpus import Corpus
from absa_demo.insights.figures import FACETS, Facet
from absa_demo.insights.saved import Header, read_analysis, write_analysis
from absa_demo.insights.summary import Summary
from absa_demo.insights.table import with_results
from absa_demo.insights.words import WordFilter, WordIndex, rank_words
from absa_demo.schema import NOT_REACHED, InputError, ModelInfo


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A table after a model has run over it once. Made by `analyze`, or by a `Run`."""

    model: str  # its name
    reviews: Reviews
    corpus: Corpus
    languages: Counter[str]  # reviews in each language that the model does not read
    model_notes: list[str]
    original: pd.DataFrame | None = None  # a DataFrame as it was given, with its index and types

    def save(self, folder: StrPath) -> None:
        """Write the results to a folder. The user's own table is not among them."""
        header = Header(
            model=self.model,
            aspects=self.info.aspects,
            polarities=self.info.polarities,
            sides=dict(self.info.sides),
            hints=dict(self.info.hints),
            attentions=self.info.attentions,
            languages=self.languages,
            notes=self.model_notes,
        )
        write_analysis(Path(folder), header, self.corpus)

    @classmethod
    def load(cls, folder: StrPath, reviews: Reviews) -> Self:
        """Open what `save` wrote, given the reviews that it was made from."""
        header, corpus = read_analysis(Path(folder))
        if len(corpus.rows) != reviews.account.total():
            raise InputError(f"The saved analysis is not of {reviews.name}: their rows differ.")
        return cls(header.model, reviews, corpus, header.languages, header.notes)

    @property
    def info(self) -> ModelInfo:
        return self.corpus.info

    @property
    def encoding(self) -> str | None:
        """Return the encoding that the file was read in, or None if it has none."""
        return self.reviews.encoding

    @cached_property
    def account(self) -> Counter[str]:
        """Return the number of rows under each status."""
        return Counter(self.corpus.rows["status"].tolist())

    @property
    def is_complete(self) -> bool:
        return not self.account[NOT_REACHED]

    @property
    def status_column(self) -> str:
        """Return the name of our status column in `table()`. The user may have a `status` too."""
        return unused_name("status", self.reviews.names)

    @property
    def notes(self) -> list[str]:
        """Return every warning about the reviews and the run."""
        notes = [note.text for note in self.reviews.notes]
        if question := self.reviews.date_question:
            notes.append(f"{question} Pass date_order='day-first' or 'month-first'.")
        return notes + self.model_notes

    def notes_about(self, *topics: Topic) -> list[str]:
        """Return the warnings that affect these things. The question on dates is not among them."""
        notes = [*self.reviews.notes, *(Note("model", text) for text in self.model_notes)]
        return [note.text for note in notes if note.about in topics]

    @cached_property
    def summaries(self) -> Summary:
        return Summary(self.corpus, {name: Facet.of(self.reviews, name) for name in FACETS})

    @cached_property
    def word_index(self) -> WordIndex:
        return WordIndex(self.corpus)

    def table(self) -> pd.DataFrame:
        """Return the original rows and columns, then each row's status and results."""
        original = self.reviews.table.frame if self.original is None else self.original
        return with_results(original, self.corpus)

    def export(self, path: StrPath) -> None:
        """Write `table()` in the format that the file's extension names."""
        write_table(self.table(), Path(path), self.reviews.date_readers)

    def summary(self, by: str | None = None) -> pd.DataFrame:
        """Return counts, net sentiment and intervals per aspect, or by period, group or rating."""
        if by is None:
            return self.summaries.aspects()
        if by not in FACETS:
            raise InputError(f"A summary is by period, group or rating, not by '{by}'.")
        return self.summaries.by(by).rename(columns={"value": by})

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
        merge: bool = False,
    ) -> pd.DataFrame:
        """Return the attended words, with their `count`, mean `weight` and ranking `score`."""
        chosen = WordFilter(
            aspect=aspect,
            attention=attention,
            polarity=polarity,
            min_count=min_count,
            max_count=max_count,
            stop_words=stop_words,
            unseen_only=unseen_only,
            merge=merge,
        )
        return rank_words(self.word_index.table(chosen), rank, top)
