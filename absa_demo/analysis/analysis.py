"""`Analysis`: what the models found in a file, with the user's edits and a filter applied."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path

import pandas as pd

from absa_demo.analysis.auto import Load, Pick
from absa_demo.analysis.reading import Reading
from absa_demo.analysis.words import WordFilter, WordIndex, rank_words
from absa_demo.aspects.named import NamedAspect, list_of, parse_aspect
from absa_demo.corpus.corpus import Corpus, Passage, sentence_key
from absa_demo.corpus.corrections import Correction, with_corrected_aspects
from absa_demo.corpus.filters import FACETS, Facet, ReviewFilter, iso_day
from absa_demo.corpus.summary import Summary
from absa_demo.corpus.table import with_results
from absa_demo.data.files.export import require_exportable, write_table
from absa_demo.data.files.source import StrPath
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.inference.analyzer import Analyzer
from absa_demo.issues.changes import change_table
from absa_demo.issues.edits import Action, Edit, EditedIssues, IssueEdit
from absa_demo.issues.findings import Findings
from absa_demo.issues.mentions import following_corrections, with_aspects_as_issues, with_complaints
from absa_demo.issues.search import Matches, Search, find_matches, near_neighbours, tidy_query
from absa_demo.report.content import Report, issue_table, mention_table
from absa_demo.report.writing import REPORT_SUFFIXES, write_report
from absa_demo.schema import InputError, ModelInfo


@dataclass
class Later:
    """A second model's pass for complaints, put off until issues are first asked for."""

    make: Callable[[], Reading]
    made: Reading | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Made by `analyze`, or by a `Run`. docs/api.md says which of its names are public."""

    file: Reviews
    reading: Reading
    edits: tuple[Edit, ...] = ()
    filter: ReviewFilter = field(default_factory=ReviewFilter)
    whole: "Analysis | None" = None  # the unfiltered analysis, if this one is filtered
    load_model: Load = Analyzer.from_pretrained  # gives the model that a search needs
    later: Later | None = None
    picked: Pick | None = None  # if the model was "auto"
    original: pd.DataFrame | None = None  # a DataFrame as it was given, with its index and types

    # Making another analysis

    def save(self, folder: StrPath) -> None:
        """Write the reading to a folder. The edits and the user's other columns are not in it."""
        self.reading.save(Path(folder))

    @staticmethod
    def load(folder: StrPath, file: Reviews, load: Load = Analyzer.from_pretrained) -> "Analysis":
        """Open what `save` wrote. The file may have gained or lost rows at its end since."""
        if (reading := Reading.load(Path(folder)).of_rows(file.rows)) is None:
            raise InputError(f"The saved analysis is not of {file.name}: their rows differ.")
        return Analysis(file, reading, load_model=load)

    def edited(self, edits: Iterable[Edit]) -> "Analysis":
        """Return the analysis with these edits, in place of any earlier ones."""
        return replace(self.whole or self, edits=tuple(edits)).filtered(self.filter)

    def filtered(self, chosen: ReviewFilter) -> "Analysis":
        """Return the analysis with this filter, in place of any earlier one."""
        whole = self.whole or self
        return whole if chosen == ReviewFilter() else replace(whole, filter=chosen, whole=whole)

    def within(
        self,
        *,
        start: date | str | None = None,
        end: date | str | None = None,
        groups: str | Iterable[str] = (),
        ratings: Iterable[float] = (),
        period: str | None = None,
    ) -> "Analysis":
        """Filter the reviews. `period` (week, month, quarter or year) divides them over time."""
        return self.filtered(ReviewFilter.of(start, end, groups, ratings, period))

    def with_issues(
        self,
        *,
        rename: Mapping[str, str] | None = None,
        dismiss: Iterable[str] = (),
        add: Iterable[str] = (),
    ) -> "Analysis":
        """Return the analysis with its issues edited. Two issues with one name are merged."""
        asked: list[tuple[Action, str, str]] = [
            *(("rename", old, new) for old, new in (rename or {}).items()),
            *(("dismiss", name, "") for name in _listed(dismiss)),
            *(("add", new.name, ", ".join(new.hints)) for new in map(parse_aspect, _listed(add))),
        ]
        analysis = self._with_complaints
        for edit in asked:
            analysis = analysis.edited([*analysis.edits, analysis.issue_edit(*edit)])
        return analysis

    def issue_edit(self, action: Action, name: str, value: str = "") -> IssueEdit:
        """Return the edit that a user asks for, or say why it cannot be made."""
        return self._edited.checked(action, name, value, can_search=bool(self.issue_model))

    @cached_property
    def _with_complaints(self) -> "Analysis":
        """This analysis after its `later` pass, which is run now if need be."""
        if self.whole:
            return self.whole._with_complaints.filtered(self.filter) if self.later else self
        if self.later:
            self.later.made = self.later.made or self.later.make()
            return replace(self, reading=self.later.made, later=None)
        return self

    def as_read_so_far(self) -> "Analysis":
        """Return the analysis after its `later` pass if that has run, and never start it."""
        return self._with_complaints if self.later and self.later.made else self

    # The tables, and what is computed from them once

    @cached_property
    def _edited(self) -> EditedIssues:
        if self.whole:
            return self.whole._edited
        corrections = [edit for edit in self.edits if isinstance(edit, Correction)]
        corpus = with_corrected_aspects(self.reading.corpus, corrections)
        corpus = (
            following_corrections(corpus) if self.issue_model else with_aspects_as_issues(corpus)
        )
        return EditedIssues(corpus, self.edits, self._matches)

    def _matches(self, corpus: Corpus, query: NamedAspect) -> Matches:
        reader = None
        with suppress(InputError):  # a saved analysis must open without its model
            if self.issue_model:
                (model := self.load_model(self.issue_model)).prepare()
                reader = model
        return find_matches(corpus, query, reader)

    @cached_property
    def corpus(self) -> Corpus:
        """The three tables, with the edits and the filter applied."""
        if self.whole:
            return self._narrowed(self.whole.corpus)
        return with_complaints(self._edited.corpus)

    def _narrowed(self, corpus: Corpus) -> Corpus:
        kept = self.filter.keeps(corpus.reviews, Facet.of(self.file, "rating"))
        return corpus.narrowed(corpus.reviews.index[kept])

    @cached_property
    def summaries(self) -> Summary:
        period = self.filter.period_for(self.corpus.reviews)
        return Summary(self.corpus, {name: Facet.of(self.file, name, period) for name in FACETS})

    @cached_property
    def word_index(self) -> WordIndex:
        return WordIndex(self.corpus)

    @cached_property
    def findings(self) -> Findings:
        if self.later:
            return self._with_complaints.findings
        columns, by_period = self.file.columns, self.summaries.facets["period"]
        asked = tuple(name for name, side in columns.sides.items() if side < 0)
        return Findings(self.corpus, by_period, self.filter.period, columns.scale or 5, asked)

    # About the run

    @property
    def model(self) -> str:
        return self.reading.model

    @property
    def issue_model(self) -> str:
        """The model that read for complaints, or "" where the aspects stand in for issues."""
        return self.reading.issue_model

    @property
    def info(self) -> ModelInfo:
        return self.reading.corpus.info

    @property
    def is_complete(self) -> bool:
        return self.reading.is_complete

    @property
    def encoding(self) -> str | None:
        """The encoding that the file was read in, or None if it has none."""
        return self.file.encoding

    @cached_property
    def account(self) -> Counter[str]:
        """The number of rows under each status."""
        return Counter(self.corpus.reviews["status"].tolist())

    @property
    def notes(self) -> list[str]:
        """What was picked, and every warning about the reviews and the model."""
        notes = [note.text for note in self.file.notes]
        if question := self.file.date_question:
            notes.append(f"{question} Pass date_order='day-first' or 'month-first'.")
        return [*([self.picked.note] if self.picked else []), *notes, *self.reading.notes]

    @property
    def warnings(self) -> list[str]:
        return self.reading.warnings

    # Aspects and words

    def table(self) -> pd.DataFrame:
        """Return the original rows and columns, then each row's status and results."""
        own = self.as_read_so_far()
        original = self.file.table.frame if self.original is None else self.original
        kept = original.iloc[own.corpus.reviews.index] if self.whole else original
        return with_results(kept, own.corpus, findings=not own.later)

    def export(self, path: StrPath) -> None:
        """Write `table()` in the format that the file's extension names."""
        write_table(self.table(), Path(path), self.file.date_readers)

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

    # Issues

    def issues(self) -> pd.DataFrame:
        """Return what to fix, the costliest first."""
        return issue_table(self.findings)

    def changes(self, since: date | str | None = None, *, every: bool = False) -> pd.DataFrame:
        """Return the issues whose share has lately changed by more than chance would explain.

        With `every`, or a day to compare before and `since`, return the rating, the share that
        complains and every issue, each with a verdict.
        """
        found = self.findings.compare(since)
        return change_table([*found.overall, *found.issues] if since or every else found.changes)

    def by_group(self) -> pd.DataFrame:
        """Return each issue's share in each group, against all the other groups together."""
        return self.findings.by_group.copy()

    def mentions(self) -> pd.DataFrame:
        """Return all that is said of each sentence, with its row and offsets."""
        return mention_table(self.findings.corpus)

    def search(self, query: str) -> Search:
        """Return the sentences that say what the query says, in any words."""
        own, query = self._with_complaints, tidy_query(query)
        corpus, borderline = own._edited.searched(query)
        corpus = own._narrowed(corpus)
        near = borderline[borderline["row"].isin(corpus.reviews.index)]
        return Search(query, replace(own.findings, corpus=corpus), corpus.passages(near))

    def neighbours(self, name: str, text: str) -> list[Passage]:
        """Return the sentences of a finding that say nearly what this one does."""
        findings = (self.whole or self).findings
        near = near_neighbours(findings.corpus, findings.mentions(name), sentence_key(text))
        return findings.corpus.passages(near)

    def report(self, path: StrPath, *, since: date | str | None = None) -> None:
        """Write the report in the format of the name's ending: .html, .xlsx, .md or .json."""
        require_exportable(Path(path), suffixes=REPORT_SUFFIXES)  # before minutes of reading
        write_report(self.as_report(since), Path(path))

    def as_report(self, since: date | str | None = None) -> Report:
        own = self._with_complaints
        notes = [note.text for note in own.file.notes]
        notes += filter(None, [own.file.date_question, own.picked.note if own.picked else None])
        return Report(
            source=own.file.name,
            model=own.model,
            issue_model=own.issue_model,
            ready_list=list_of(own.info.aspects),
            account=(own.whole or own).account,
            filter=own.filter,
            warnings=own.warnings,
            notes=[*notes, *(own.reading.notes if own.reading.fits else ())],
            findings=own.findings,
            summary=own.summaries if own.reading.fits else None,
            since=iso_day(since),
        )


def _listed(names: Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names
