"""A file, a folder or a table of reviews, opened and checked.

Opening settles each file's columns and checks every row, so that a fault on the last line is found
before hours of work. The rows can then be read as often as needed, a part at a time.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from absa_demo.data.files.source import Source, StrPath, folder_sources, read_source
from absa_demo.data.files.tables import Table, data_files, read_batches, read_sample, read_table
from absa_demo.data.files.workbook_export import DateReaders
from absa_demo.data.reviews.checks import Note, RowCheck, notes_on
from absa_demo.data.reviews.columns import guess_columns
from absa_demo.data.reviews.dates import exact_moment
from absa_demo.data.reviews.options import GUESS_ALL, ReviewOptions
from absa_demo.data.reviews.rows import Part, read_parts
from absa_demo.schema import InputError
from absa_demo.text.names import spelling_key, unused_name

_SAMPLE_TEXTS = 1000


class CheckedFile:
    """One file, or one table in memory. `start` is its first row's number among all the files'."""

    def __init__(
        self, source: Source | Table, options: ReviewOptions, start: int, sample_size: int
    ) -> None:
        self.source, self._options, self._start = source, options, start
        self._size, sample = self._current_size(), read_sample(source)
        self.names, self.encoding = list(sample.frame.columns), sample.encoding
        self.columns = guess_columns(sample, options)
        self.check = RowCheck(self._read(start=0), self.columns, options, sample_size)
        self.notes = notes_on(sample, self.columns, options, self.check)

    def parts(self) -> Iterator[Part]:
        """Yield the rows as typed, and fail if the file has changed since it was checked."""
        changed = f"{self.source.name} changed while it was being read. Run this again."
        remaining = self.check.account.total()
        for part in self._read(self._start):
            if self._current_size() != self._size:
                raise InputError(changed)
            remaining -= len(part.rows)
            yield part
        if remaining:
            raise InputError(changed)

    def _read(self, start: int) -> Iterator[Part]:
        batches = read_batches(self.source, self.names)
        return read_parts(batches, self.columns, start, self._options.keep_duplicates)

    def _current_size(self) -> int | None:
        return self.source.size() if isinstance(self.source, Source) else None


class Reviews:
    """Reviews that are ready for a model. Made by `open_reviews` or `stream_reviews`."""

    def __init__(
        self, sources: Sequence[Source | Table], options: ReviewOptions, folder: str | None = None
    ) -> None:
        self.name, self.options, self._is_folder = folder or sources[0].name, options, bool(folder)
        self.files: list[CheckedFile] = []
        self.account: Counter[str] = Counter()  # rows per status
        self.days: Counter[date] = Counter()  # reviews per day
        self.ratings: set[float] = set()
        self.sample: list[str] = []  # a bounded number of the texts, from all over the files
        self.notes: list[Note] = []
        self.date_question: str | None = None  # set if day and month cannot be told apart
        self._groups: dict[str, str] = {}  # the first spelling of each, by its `spelling_key`
        sample_size = max(1, _SAMPLE_TEXTS // len(sources))
        for source in sources:
            self._add(CheckedFile(source, options, self.account.total(), sample_size))
        # These are the first file's. In a folder each file has its own.
        self.columns, self.encoding = self.files[0].columns, self.files[0].encoding
        self.names = list({name: None for file in self.files for name in file.names})
        if folder:
            self.names.append(unused_name("file", self.names))
        self._groups_by_file = self._is_folder and options.group is None and not self._groups

    def _add(self, file: CheckedFile) -> None:
        self.files.append(file)
        self.account += file.check.account
        self.days += file.check.days
        self.ratings |= file.check.ratings
        self.sample += file.check.sample
        prefix = f"{file.source.name}: " if self._is_folder else ""
        self.notes += [Note(about, prefix + text) for about, text in file.notes]
        self.date_question = self.date_question or file.check.date_question
        self._groups = file.check.groups | self._groups

    def has(self, role: str) -> bool:
        """Say if any review has a "date", a "rating" or a "group"."""
        groups = self._groups or self._groups_by_file
        return bool({"date": self.days, "rating": self.ratings, "group": groups}[role])

    @property
    def table(self) -> Table:
        """Return the table that `open_reviews` read."""
        return read_table(self.files[0].source)

    @property
    def date_readers(self) -> DateReaders:
        """Return how an export reads the date column. A folder's files may disagree on that."""
        if not self.columns.date or self._is_folder:
            return {}
        day_of = self.files[0].check.day_of
        return {self.columns.date: lambda cell: exact_moment(cell, day_of(cell))}

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Return the `rows` of all parts together."""
        return pd.concat([part.rows for part in self.parts()], ignore_index=True)

    def preview(self, count: int = 4) -> pd.DataFrame:
        """Return the first reviews as they were understood, so that a wrong guess shows."""
        first: list[pd.DataFrame] = []
        for part in self.parts():
            first.append(part.to_analyze.head(count))
            if sum(map(len, first)) >= count:
                break
        return pd.concat(first).head(count)[["text", "date", "rating", "group"]]

    def parts(self) -> Iterator[Part]:
        for file in self.files:
            yield from self.parts_of(file)

    def parts_of(self, file: CheckedFile) -> Iterator[Part]:
        """Yield one file's rows, with the columns of all files, and dates and groups settled."""
        no_group = file.source.name if self._groups_by_file else None
        for part in file.parts():
            original, rows = part.original, part.rows
            if self._is_folder:
                original = original.assign(**{self.names[-1]: file.source.name})
            days = {cell: file.check.day_of(cell) for cell in set(rows["date"])}
            dates = np.array([days[cell] for cell in rows["date"]], dtype="datetime64[s]")
            groups = [self._groups.get(spelling_key(c)) if c else no_group for c in rows["group"]]
            yield replace(
                part,
                original=original.reindex(columns=self.names).astype(object),
                rows=rows.assign(date=dates, group=pd.Series(groups, rows.index, dtype=object)),
            )


def open_reviews(source: StrPath | Table, options: ReviewOptions = GUESS_ALL) -> Reviews:
    """Open a table, or read a file into memory."""
    return Reviews([read_table(source, options)], options)


def stream_reviews(path: Path, options: ReviewOptions = GUESS_ALL) -> Reviews:
    """Open a file or a folder of any size, without keeping its rows in memory."""
    if not path.is_dir():
        return Reviews([read_source(path, options)], options)
    name, skipped = path.resolve().name or str(path), list[str]()
    reviews = Reviews(data_files(name, folder_sources(path, options), skipped), options, name)
    reviews.notes[:0] = [Note("file", text) for text in skipped]
    return reviews
