"""A file, a folder or a table of reviews, opened and checked.

Opening settles each file's columns and checks every row, so that a fault on the last line is found
before hours of work. The rows can then be read as often as needed, a part at a time.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from absa_demo.data.files.source import MAX_ROWS, Source, StrPath, folder_files, read_source
from absa_demo.data.files.tables import (
    Table,
    data_files,
    read_batches,
    read_table,
    sample_table,
    size_on_disk,
)
from absa_demo.data.files.workbook_export import DateReaders
from absa_demo.data.reviews.checks import (
    SAMPLE_TEXTS,
    Note,
    RowCheck,
    describe_guesses,
    describe_left_out,
    describe_sheets,
)
from absa_demo.data.reviews.columns import Columns, guess_columns
from absa_demo.data.reviews.dates import exact_moment, readings
from absa_demo.data.reviews.options import GUESS_ALL, ReviewOptions
from absa_demo.data.reviews.rows import Part, read_parts
from absa_demo.schema import InputError
from absa_demo.text.names import spelling_key, unused_name


class ReviewFile:
    """One file, or one table in memory. `start` is its first row's number among all the files'."""

    def __init__(self, origin: Source | Table, options: ReviewOptions, start: int = 0) -> None:
        self.origin, self._options, self._start = origin, options, start
        self._size, sample = size_on_disk(origin), sample_table(origin)
        self.names, self.encoding = list(sample.frame.columns), sample.encoding
        self.columns = columns = guess_columns(sample, options)
        self.check = RowCheck(self._read(start=0), columns, options)
        self.notes = [
            *(Note("file", text) for text in sample.notes),
            *describe_guesses(sample, columns, is_text_chosen=bool(options.text)),
            *describe_sheets(sample, columns),
            *self.check.notes(),
            *describe_left_out(columns),
        ]

    def read_date(self, cell: str) -> date | None:
        return self.check.dates.get(readings(cell.strip(), self.columns.is_thai))

    def parts(self) -> Iterator[Part]:
        """Yield the rows as typed, and fail if the file has changed since it was checked."""
        changed = f"{self.origin.name} changed while it was being read. Run this again."
        remaining = self.check.account.total()
        for part in self._read(self._start):
            if size_on_disk(self.origin) != self._size:
                raise InputError(changed)
            remaining -= len(part.rows)
            yield part
        if remaining:
            raise InputError(changed)

    def _read(self, start: int) -> Iterator[Part]:
        batches = read_batches(self.origin, self.names)
        return read_parts(batches, self.columns, start, self._options.keep_duplicates)


@dataclass(frozen=True, eq=False)
class Reviews:
    """Reviews that are ready for a model. Made by `open_reviews` or `stream_reviews`."""

    name: str
    options: ReviewOptions
    files: list[ReviewFile]
    is_folder: bool = False
    skipped: Sequence[str] = ()  # notes on the files of a folder that are not read

    @property
    def columns(self) -> Columns:
        """Return the first file's columns. In a folder each file has its own."""
        return self.files[0].columns

    @property
    def encoding(self) -> str | None:
        return self.files[0].encoding

    @property
    def date_readers(self) -> DateReaders:
        """Return how a workbook reads the date column. A folder's files may disagree on that."""
        file = self.files[0]
        if not file.columns.date or self.is_folder:
            return {}
        return {file.columns.date: lambda cell: exact_moment(cell, file.read_date(cell))}

    @property
    def table(self) -> Table:
        """Return the table that `open_reviews` read."""
        assert isinstance(self.files[0].origin, Table)
        return self.files[0].origin

    @cached_property
    def names(self) -> list[str]:
        """Return the names of all columns. A folder's last one says which file a row is from."""
        names = list({name: None for file in self.files for name in file.names})
        return [*names, unused_name("file", names)] if self.is_folder else names

    @property
    def account(self) -> Counter[str]:
        return sum((file.check.account for file in self.files), Counter())

    @property
    def days(self) -> Counter[date]:
        return sum((file.check.days for file in self.files), Counter())

    @property
    def date_question(self) -> str | None:
        return next(filter(None, (file.check.date_question for file in self.files)), None)

    @property
    def notes(self) -> list[Note]:
        return [Note("file", text) for text in self.skipped] + [
            Note(about, f"{file.origin.name}: {text}" if self.is_folder else text)
            for file in self.files
            for about, text in file.notes
        ]

    @property
    def sample(self) -> list[str]:
        """Return a bounded number of the texts, from all over the files."""
        return [text for file in self.files for text in file.check.sample]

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

    def parts_of(self, file: ReviewFile) -> Iterator[Part]:
        """Yield one file's rows, with the columns of all files, and dates and groups settled."""
        own = file.origin.name if self._groups_by_file else None
        for part in file.parts():
            original, rows = part.original, part.rows
            if self.is_folder:
                original = original.assign(**{self.names[-1]: file.origin.name})
            days = {cell: file.read_date(cell) for cell in set(rows["date"])}
            dates = np.array([days[cell] for cell in rows["date"]], dtype="datetime64[s]")
            groups = [self._groups.get(spelling_key(c)) if c else own for c in rows["group"]]
            yield replace(
                part,
                original=original.reindex(columns=self.names).astype(object),
                rows=rows.assign(date=dates, group=pd.Series(groups, rows.index, dtype=object)),
            )

    def has(self, role: str) -> bool:
        """Return whether any review has a "date", a "rating" or a "group"."""
        found = (file.check for file in self.files)
        values = ({"date": f.days, "rating": f.ratings, "group": f.groups}[role] for f in found)
        return any(values) or (role == "group" and self._groups_by_file)

    @cached_property
    def _groups_by_file(self) -> bool:
        """Say if each file is a group, as in a folder with no column of groups."""
        return self.is_folder and self.options.group is None and not self._groups

    @cached_property
    def _groups(self) -> dict[str, str]:
        # The files are taken in reverse, so that the first spelling of a group is the one kept.
        return {k: name for file in self.files[::-1] for k, name in file.check.groups.items()}


def open_reviews(
    source: StrPath | Table, options: ReviewOptions = GUESS_ALL, *, max_rows: int = MAX_ROWS
) -> Reviews:
    """Open a table, or read a file into memory."""
    if not isinstance(source, Table):
        source = read_table(source, max_rows, options.encoding, options.header_row)
    return Reviews(source.name, options, [ReviewFile(source, options)])


def stream_reviews(path: Path, options: ReviewOptions = GUESS_ALL) -> Reviews:
    """Open a file or a folder of any size, without keeping its rows in memory."""
    if not path.is_dir():
        source = read_source(path, options.encoding, options.header_row)
        return Reviews(path.name, options, [ReviewFile(source, options)])
    found = [
        Source(
            each.relative_to(path).as_posix(), each.absolute(), options.encoding, options.header_row
        )
        for each in folder_files(path)
    ]
    sources, skipped = data_files(path.name, found)
    files, start = [], 0
    for source in sources:
        files.append(file := ReviewFile(source, options, start))
        sample = file.check.sample
        file.check.sample = sample[:: 1 + len(sample) * len(sources) // SAMPLE_TEXTS]
        start += file.check.account.total()
    return Reviews(path.name, options, files, is_folder=True, skipped=skipped)
