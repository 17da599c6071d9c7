"""Files of reviews of any size, a part at a time.

A first pass checks each file and settles its columns, so that a fault on the last line is found
before hours of work. The second gives the rows.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from hashlib import blake2b
from pathlib import Path
from typing import Any

import pandas as pd

from absa_demo.data.files.archives import folder_files, is_zip
from absa_demo.data.files.formats import is_workbook, read_records
from absa_demo.data.files.grid import Record
from absa_demo.data.files.headers import unused_name
from absa_demo.data.files.source import Source, read_source, require_width
from absa_demo.data.files.tables import Table, characters_in, unpack_table
from absa_demo.data.reviews.columns import Columns
from absa_demo.data.reviews.dates import DateOrder, parse_dates, readings
from absa_demo.data.reviews.rows import (
    date_question,
    identities,
    row_status,
    settle_columns,
    texts_of,
    typed_cells,
)
from absa_demo.schema import InputError

_PART_ROWS, _PART_CHARACTERS = 2000, 1_000_000
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 20_000, 20_000_000


@dataclass(frozen=True)
class Survey:
    """What the first pass learned of one file."""

    origin: Source | Table
    names: list[str]
    columns: Columns
    rows: int
    notes: list[str]


@dataclass(frozen=True)
class Part:
    frame: pd.DataFrame  # the user's own columns
    texts: list[str]
    statuses: list[str]
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ReviewStream:
    surveys: list[Survey]
    date_order: DateOrder | None = None
    file_column: str | None = None  # for a folder: the column that names each row's file

    @classmethod
    def of(
        cls, origin: Path | Table, chosen: Mapping[str, str | None], date_order: DateOrder | None
    ) -> "ReviewStream":
        """A file, a folder of them or a table. Columns that are not `chosen` are guessed."""
        if isinstance(origin, Table) or not origin.is_dir():
            single = origin if isinstance(origin, Table) else read_source(origin)
            return cls([_survey(single, chosen)], date_order)
        surveys = [
            _survey(Source(path.relative_to(origin).as_posix(), path.absolute()), chosen)
            for path in folder_files(origin)
        ]
        return cls(surveys, date_order, unused_name("file", cls(surveys).names))

    @property
    def rows(self) -> int:
        return sum(survey.rows for survey in self.surveys)

    @property
    def names(self) -> list[str]:
        names = list({name: None for survey in self.surveys for name in survey.names})
        return [*names, self.file_column] if self.file_column else names

    def parts(self, survey: Survey) -> Iterator[Part]:
        """One file's rows. The last part is empty, and has the notes on the file as a whole."""
        names, columns, dates = self.names, survey.columns, _DateTally()
        notes: list[str] = []

        def widen(frame: pd.DataFrame) -> pd.DataFrame:
            if self.file_column:
                frame = frame.assign(**{self.file_column: survey.origin.name})
            return frame.reindex(columns=names).astype(object).reset_index(drop=True)

        with closing(_Seen()) as seen:
            for table in _tables(survey):
                texts = texts_of(table, columns.text[0], notes)
                dates.add(typed_cells(table, columns.date))
                keys = identities(table, columns, texts)
                statuses = [row_status(t, seen.add(k)) for t, k in zip(texts, keys, strict=True)]
                for cut in slices_of(texts, _PART_ROWS, _PART_CHARACTERS):
                    yield Part(widen(table.frame.iloc[cut]), texts[cut], statuses[cut])
        notes += dates.notes(columns.date, self.date_order)
        named = [f"{survey.origin.name}: {note}" if self.file_column else note for note in notes]
        yield Part(pd.DataFrame(), [], [], named)


def _is_read_whole(source: Source) -> bool:
    return is_workbook(source) or is_zip(source)


def _survey(origin: Source | Table, chosen: Mapping[str, str | None]) -> Survey:
    if isinstance(origin, Table) or _is_read_whole(origin):
        table = origin if isinstance(origin, Table) else unpack_table(origin)
        rows = len(table.frame)
    else:
        notes: list[str] = []
        frame, rows = _sample(origin.name, read_records(origin, notes))
        table = Table(origin.name, frame, notes)
    columns = settle_columns(table, **chosen)
    return Survey(origin, list(table.frame.columns), columns, rows, table.notes)


def _sample(name: str, records: Iterable[Record]) -> tuple[pd.DataFrame, int]:
    """Rows from all over the file, with every column, and the number of rows."""
    names: dict[str, None] = {}
    sample: list[dict[str, Any]] = []
    rows, size, stride = 0, 0, 1
    for record in records:
        is_new = not record.keys() <= names.keys()
        if is_new:
            names |= dict.fromkeys(record)
            require_width(name, len(names))
        if is_new or rows % stride == 0:
            sample.append(record)
            size += characters_in(record) + len(names)
        if len(sample) > _SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
            sample, size, stride = sample[::2], size // 2, 2 * stride
        rows += 1
    if not names:
        raise InputError(f"{name} has no rows of data.")
    return _frame(sample, names), rows


def _frame(records: list[dict[str, Any]], names: Iterable[str]) -> pd.DataFrame:
    return pd.DataFrame({name: [r.get(name) for r in records] for name in names}, dtype=object)


def _tables(survey: Survey) -> Iterator[Table]:
    origin = survey.origin
    if isinstance(origin, Table) or _is_read_whole(origin):
        yield origin if isinstance(origin, Table) else unpack_table(origin)
        return
    batch, size = [], 0
    for record in read_records(origin, []):
        batch.append(record)
        size += characters_in(record) + len(survey.names)
        if len(batch) == _PART_ROWS or size > _PART_CHARACTERS:
            yield Table(origin.name, _frame(batch, survey.names))
            batch, size = [], 0
    if batch:
        yield Table(origin.name, _frame(batch, survey.names))


def slices_of(texts: Sequence[str], max_texts: int, characters: int) -> Iterator[slice]:
    """Consecutive texts, until they reach either bound."""
    first, size = 0, 0
    for last, text in enumerate(texts, 1):
        size += len(text)
        if size >= characters or last - first == max_texts or last == len(texts):
            yield slice(first, last)
            first, size = last, 0


class _Seen:
    """The rows so far, as digests in a temporary database, so that memory does not grow."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE seen (digest BLOB PRIMARY KEY) WITHOUT ROWID")

    def add(self, identity: tuple[str, ...]) -> bool:
        """True if it was there already."""
        digest = blake2b(ascii(identity).encode(), digest_size=16).digest()
        added = self._database.execute("INSERT OR IGNORE INTO seen VALUES (?)", [digest])
        return not added.rowcount

    def close(self) -> None:
        self._database.close()


class _DateTally:
    """One spelling of each day, which is enough to settle the order of day and month."""

    def __init__(self) -> None:
        self._spellings: dict[tuple[date | None, date | None], str] = {}
        self._unread = 0

    def add(self, cells: list[str]) -> None:
        for cell, count in Counter(filter(None, cells)).items():
            self._spellings.setdefault(both := readings(cell), cell)
            self._unread += 0 if any(both) else count

    def notes(self, column: str | None, order: DateOrder | None) -> list[str]:
        dates, notes = parse_dates(self._spellings.values(), order), []
        if dates.ambiguous:
            advice = "Settle it with --date-order day-first or month-first."
            notes.append(f"{date_question(dates.ambiguous, column)} {advice}")
        elif days := list(filter(None, dates.values)):
            notes.append(f"The dates run from {min(days)} to {max(days)}.")
        if self._unread:
            example = self._spellings[None, None][:40]
            notes.append(f"No date can be read from {self._unread:,} row(s), such as '{example}'.")
        return notes
