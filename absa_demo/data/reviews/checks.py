"""The check of every row before a model runs: what a file holds, and what to warn of."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from absa_demo.data.files.headers import spelling_key
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import Columns
from absa_demo.data.reviews.dates import DateOrder, parse_dates, readings
from absa_demo.data.reviews.rows import FirstRows, Part, counted, typed_cells
from absa_demo.data.reviews.texts import substitute_columns
from absa_demo.schema import ANALYZED

Topic = Literal["file", "date", "group", "rating", "model"]
DateReadings = tuple[date | None, date | None]  # day first, and month first

_DISTINCTIVE_CHARACTERS = 100
SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 1000, 2000  # the most in a sample, and of each
_PLAIN_ENCODINGS = ("ascii", "utf-8", "utf-8-sig")


class Note(NamedTuple):
    """A warning, and what it affects."""

    about: Topic
    text: str


@dataclass(frozen=True)
class Findings:
    """What the check found in one file."""

    account: Counter[str]  # rows per status
    dates: dict[DateReadings, date | None]  # with the order of day and month settled
    days: Counter[date]  # reviews to analyze per day
    ratings: set[float]
    groups: dict[str, str]  # the first spelling of each, by its `spelling_key`
    date_question: str | None  # asked when nothing settles the order
    longest_cell: int  # in characters
    notes: list[Note]
    sample: list[str]  # texts to analyze, evenly spaced


def check_rows(parts: Iterable[Part], columns: Columns, order: DateOrder | None) -> Findings:
    account: Counter[str] = Counter()
    dates, ratings, sample = _DateCheck(), _RatingCheck(), _Sample()
    longest_cell = 0
    with closing(FirstRows()) as seen:
        groups = _GroupCheck(seen)
        for part in parts:
            account.update(part.rows["status"].tolist())
            cells = part.original.to_numpy().flat
            longest_cell = max([longest_cell, *map(len, map(str, cells))])
            for check in (dates, ratings, groups, sample):
                check.add(part)
    parsed = parse_dates(dates.spellings.values(), order)
    settled = dict(zip(dates.spellings, parsed.values, strict=True))
    question = parsed.ambiguous and (
        f"Dates such as {parsed.ambiguous} in '{columns.date}' read both day first and month "
        "first, so they are left as typed."
    )
    return Findings(
        account=account,
        dates=settled,
        days=Counter(filter(None, map(settled.get, dates.reviews.elements()))),
        ratings=ratings.values,
        groups=groups.spellings,
        date_question=question,
        longest_cell=longest_cell,
        notes=[*dates.notes(), *ratings.notes(), *groups.notes(columns.group)],
        sample=sample.texts,
    )


class _Sample:
    """Every n-th text, where n doubles whenever there are too many."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._seen, self._stride = 0, 1

    def add(self, part: Part) -> None:
        texts = part.to_analyze["text"].tolist()
        chosen = texts[-self._seen % self._stride :: self._stride]
        self.texts += [text[:_SAMPLE_CHARACTERS] for text in chosen]
        self._seen += len(texts)
        while len(self.texts) > SAMPLE_TEXTS:
            self.texts, self._stride = self.texts[::2], 2 * self._stride


class _DateCheck:
    """One spelling of each day is kept, which is enough to settle the order of day and month."""

    def __init__(self) -> None:
        self.spellings: dict[DateReadings, str] = {}
        self.reviews: Counter[DateReadings] = Counter()
        self._unread = 0

    def add(self, part: Part) -> None:
        cells = Counter(zip(part.rows["date"], part.rows["status"].tolist(), strict=True))
        for (cell, status), count in cells.items():
            if cell:
                self.spellings.setdefault(both := readings(cell), cell)
                self.reviews[both] += count if status == ANALYZED else 0
                self._unread += 0 if any(both) else count

    def notes(self) -> Iterator[Note]:
        if self._unread:
            yield _unread_note("date", self._unread, self.spellings[None, None], "over time")


class _RatingCheck:
    def __init__(self) -> None:
        self.values: set[float] = set()
        self._unread, self._example = 0, ""

    def add(self, part: Part) -> None:
        ratings = part.rows["rating"]
        self.values.update(ratings[part.rows["status"] == ANALYZED].dropna().round(2))
        for cell in filter(None, typed_cells(part.original[ratings.isna()], part.columns.rating)):
            self._unread, self._example = self._unread + 1, self._example or cell

    def notes(self) -> Iterator[Note]:
        if self._unread:
            yield _unread_note("rating", self._unread, self._example, "by rating")


def _unread_note(about: Topic, rows: int, example: str, figures: str) -> Note:
    return Note(
        about,
        f"No {about} can be read from {counted(rows, 'row')}, such as '{example[:40]}'. "
        f"{'It is' if rows == 1 else 'They are'} left out of the figures {figures}.",
    )


class _GroupCheck:
    """One text under two groups is a scraper's slip that would blame the wrong branch."""

    def __init__(self, seen: FirstRows) -> None:
        self.spellings: dict[str, str] = {}
        self._seen, self._shared, self._example = seen, 0, ""

    def add(self, part: Part) -> None:
        rows, first = part.rows[part.rows["group"] != ""], self._seen.first
        for row, text, group in zip(rows.index, rows["text"], rows["group"], strict=True):
            if (key := spelling_key(group)) not in self.spellings:
                self.spellings[key] = group.encode(errors="replace").decode()  # no half emoji
            # Short texts repeat innocently.
            if len(text) >= _DISTINCTIVE_CHARACTERS and first(row, "in group", text, key) == row:
                earlier = first(row, "in any", text)
                if earlier != row and first(row, "counted", text) == row:
                    self._shared += 1
                    self._example = self._example or f"{earlier + 1:,} and {row + 1:,}"

    def notes(self, column: str | None) -> Iterator[Note]:
        if self._shared:
            yield Note(
                "group",
                f"{counted(self._shared, 'review stands', 'reviews stand')} under more than one "
                f"'{column}', such as reviews {self._example}. Each group counts its copy, so "
                "check the export.",
            )


def describe_guesses(table: Table, columns: Columns) -> Iterator[Note]:
    """Yield a note for each choice that would misread the file silently if it were wrong."""
    if table.encoding and table.encoding.lower() not in _PLAIN_ENCODINGS:
        text = f"The file is read as {table.encoding}. If letters look wrong, name its encoding."
        yield Note("file", text)
    if len(columns.text) > 1:
        *others, last = (f"'{name}'" for name in columns.text)
        yield Note("file", f"Each review is read from {', '.join(others)} and {last} together.")
    if columns.other_text:
        listed = ", ".join(f"'{name}'" for name in columns.other_text[:5])
        listed += "…" * (len(columns.other_text) > 5)
        yield Note("file", f"The text in {listed} is not read. Choose it too if it is a review.")
    for name, side in columns.sides.items():
        meaning = "praise" if side > 0 else "a complaint"
        yield Note("file", f"What '{name}' names is {meaning}, unless its words say otherwise.")


def check_sheets(table: Table, columns: Columns) -> Iterator[Note]:
    """Yield a note for each column that some of a table's sheets or files lack."""
    for sheet, own in substitute_columns(table, columns).items():
        lacking = f"{sheet} has nothing under '{columns.text[0]}', so its rows count as empty."
        yield Note("file", f"In {sheet} the text is read from '{own}'." if own else lacking)
    roles: tuple[Topic, ...] = ("date", "rating", "group")
    for role in roles:
        if table.origin and (column := getattr(columns, role)):
            filled = table.frame[column].notna().groupby(table.frame[table.origin]).any()
            if empty := list(filled.index[~filled]):
                listed = ", ".join(empty[:5]) + "…" * (len(empty) > 5)
                text = f"'{column}' is empty in {listed}, so those rows are left out of its chart."
                yield Note(role, text)
