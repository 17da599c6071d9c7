"""A model's results for a table of reviews: the one object that Python and the page both hold."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Self

import pandas as pd

from absa_demo.analysis.corpus import Corpus
from absa_demo.analysis.figures import FACETS, Facet
from absa_demo.analysis.filters import ReviewFilter, narrow
from absa_demo.analysis.saved import Header, read_analysis, write_analysis
from absa_demo.analysis.summary import Summary
from absa_demo.analysis.table import with_results
from absa_demo.analysis.words import WordFilter, WordIndex, rank_words
from absa_demo.aspects.domains import DISTRUST
from absa_demo.data.files.export import write_table
from absa_demo.data.files.headers import unused_name
from absa_demo.data.files.source import StrPath
from absa_demo.data.reviews.checks import Note, Topic
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.inference.analyzer import Analyzer
from absa_demo.issues.edits import Edits
from absa_demo.issues.findings import Findings
from absa_demo.issues.index import IssueIndex
from absa_demo.issues.reader import read_issues
from absa_demo.issues.reading import Reading
from absa_demo.report.content import Report
from absa_demo.report.writing import write_report
from absa_demo.schema import ANALYZED, DUPLICATE, NOT_REACHED, InputError, ModelInfo


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A table after a model has run over it once. Made by `analyze`, or by a `Run`."""

    model: str  # its name
    reviews: Reviews
    corpus: Corpus
    languages: Counter[str]  # reviews in each language that the model does not read
    model_notes: list[str]
    original: pd.DataFrame | None = None  # a DataFrame as it was given, with its index and types
    analyzer: Analyzer | None = None  # that made it, unless it was loaded
    edits: Edits = field(default_factory=Edits)
    reading: Reading | None = None  # for issues; made when they are first asked for, if not given
    earlier_reading: Reading | None = None  # of fewer rows or issues, to go on from
    filter: ReviewFilter = field(default_factory=ReviewFilter)
    whole: "Analysis | None" = None  # that the filter has narrowed
    progress: bool = False  # whether reading for issues shows a bar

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
        saved = cls(header.model, reviews, corpus, header.languages, header.notes)
        return saved if len(corpus.rows) == reviews.account.total() else saved.extended(reviews)

    def extended(self, reviews: Reviews) -> Self:
        """Not public. Take on reviews that have further rows, which are "not reached" so far."""
        rows, known = reviews.rows.copy(), len(self.corpus.rows)
        if rows["text"][:known].tolist() != self.corpus.rows["text"].tolist():
            raise InputError(f"The saved analysis is not of {reviews.name}: their rows differ.")
        stopped = self.corpus.rows.index[self.corpus.rows["status"] == NOT_REACHED]
        waiting = (rows["source"] >= known) | rows.index.isin(stopped)
        rows.loc[waiting & rows["status"].isin([ANALYZED, DUPLICATE]), "status"] = NOT_REACHED
        return replace(self, reviews=reviews, corpus=replace(self.corpus, rows=rows))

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
        period = self.filter.period_for(self.corpus.rows)
        return Summary(self.corpus, {n: Facet.of(self.reviews, n, period) for n in FACETS})

    @cached_property
    def issue_index(self) -> IssueIndex:
        if self.whole:
            return self.whole.issue_index
        reading = self.reading or read_issues(
            self.reviews,
            self.corpus,
            self.edits,
            self.analyzer,
            self.earlier_reading,
            self.progress,
        )
        return IssueIndex(reading, self.corpus, self.edits)

    @cached_property
    def findings(self) -> Findings:
        facet, scale = self.summaries.facets["period"], self.reviews.columns.scale or 5
        return Findings(self.issue_index, self.corpus.rows, facet, self.filter.period, scale)

    @property
    def reading_so_far(self) -> Reading | None:
        """Not public. Return the reading for issues, if there is one, without making it."""
        is_made = "issue_index" in vars(self)
        return self.issue_index.reading if is_made else self.reading or self.earlier_reading

    @cached_property
    def word_index(self) -> WordIndex:
        return WordIndex(self.corpus)

    def table(self) -> pd.DataFrame:
        """Return the original rows and columns, then each row's status and results."""
        original = self.reviews.table.frame if self.original is None else self.original
        kept = original.iloc[self.corpus.rows.index] if self.whole else original
        return with_results(kept, self.corpus)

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

    def within(
        self,
        *,
        start: date | str | None = None,
        end: date | str | None = None,
        groups: str | Iterable[str] = (),
        ratings: Iterable[float] = (),
        period: str | None = None,
    ) -> "Analysis":
        """Return the analysis of some of the reviews, by "week", "month", "quarter" or "year"."""
        return self.filtered(ReviewFilter.of(start, end, groups, ratings, period))

    def filtered(self, chosen: ReviewFilter) -> "Analysis":
        """Not public. Apply a filter to all the reviews, in place of any earlier one."""
        whole = self.whole or self
        if chosen == ReviewFilter():
            return whole
        kept = chosen.keeps(whole.corpus.rows, whole.summaries.facets["rating"])
        return replace(whole, corpus=narrow(whole.corpus, kept), filter=chosen, whole=whole)

    def with_issues(
        self,
        *,
        rename: Mapping[str, str] | None = None,
        dismiss: Iterable[str] = (),
        add: Iterable[str] = (),
    ) -> "Analysis":
        """Return the analysis with its issues edited. Two issues with one name are merged."""
        whole, edits = self.whole or self, self.edits
        themes = whole.issue_index.reading.themes
        for old, new in (rename or {}).items():
            edits = edits.rename(themes, old, new)
        for name in [dismiss] if isinstance(dismiss, str) else dismiss:
            edits = edits.dismiss(themes, name)
        for entry in [add] if isinstance(add, str) else add:
            edits = edits.add(themes, entry)
        read = whole.issue_index.reading
        kept = read if edits.added == self.edits.added else None
        return replace(whole, edits=edits, reading=kept, earlier_reading=read).filtered(self.filter)

    def issues(self) -> pd.DataFrame:
        """Return what to fix, the costliest first. The first call reads every sentence for it."""
        return self.findings.issue_table()

    def changes(self) -> pd.DataFrame:
        """Return the issues whose share has changed by more than chance would explain."""
        return self.findings.comparison.table()

    def report(self, path: StrPath) -> None:
        """Write the report as one HTML file or, if the name ends in .xlsx or .json, as that."""
        write_report(self.as_report, Path(path))

    def as_report(self) -> Report:
        """Not public. Return all that the report says, in no format yet."""
        notes = self.notes_about("file", "date", "rating", "group", "model")
        notes += filter(None, [self.reviews.date_question])
        whole, warnings = self.whole or self, list(self.issue_index.reading.notes)
        is_foreign = 2 * self.languages.total() > whole.account[ANALYZED]
        fits = not is_foreign and not any(DISTRUST in note for note in self.model_notes)
        if not fits:  # its aspects are left out, unless there is nothing else
            notes = [note for note in notes if note not in self.model_notes]
            warnings += [] if self.issue_index.reading.model else self.model_notes
        if not whole.is_complete:
            warnings.append("The run was stopped, so this covers only some of the reviews.")
        return Report(
            source=self.reviews.name,
            model=self.model,
            account=whole.account,
            filter=self.filter,
            warnings=warnings,
            notes=notes,
            findings=self.findings,
            summary=self.summaries if fits else None,
        )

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
