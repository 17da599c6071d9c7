"""The check of every row before a model runs: what a file holds, and what to warn of."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import date

from absa_demo.data.files.headers import spelling_key
from absa_demo.data.files.source import DAMAGED
from absa_demo.data.reviews.columns import Columns
from absa_demo.data.reviews.dates import DateOrder, Readings, parse_dates, readings, stray_days
from absa_demo.data.reviews.duplicates import FirstRows, is_distinctive
from absa_demo.data.reviews.notes import Note as Note
from absa_demo.data.reviews.notes import Topic as Topic
from absa_demo.data.reviews.ratings import parse_number
from absa_demo.data.reviews.rows import Part
from absa_demo.data.reviews.texts import typed_cells
from absa_demo.schema import ANALYZED
from absa_demo.text.wording import counted

SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 1000, 2000  # the most in a sample, and of each


@dataclass(frozen=True)
class Findings:
    """What the check found in one file."""

    account: Counter[str]  # rows per status
    dates: dict[Readings, date | None]  # with the order of day and month settled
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
    longest_cell = damaged = 0
    with closing(FirstRows()) as seen:
        groups = _GroupCheck(seen)
        for part in parts:
            account.update(part.rows["status"].tolist())
            cells = list(map(str, part.original.to_numpy().flat))
            longest_cell = max([longest_cell, *map(len, cells)])
            damaged += "".join(cells).count(DAMAGED)
            for check in (dates, ratings, groups, sample):
                check.add(part)
    dates.settle(order, columns.is_thai)
    question = dates.ambiguous and (
        f"Dates such as {dates.ambiguous} in '{columns.date}' read both day first and month "
        "first, so they are left as typed."
    )
    damage = f"{counted(damaged, 'letter is', 'letters are')} damaged, and shown as {DAMAGED}."
    notes = [Note("file", damage)] * bool(damaged)
    return Findings(
        account=account,
        dates=dates.settled,
        days=Counter(filter(None, map(dates.settled.get, dates.reviews.elements()))),
        ratings=ratings.values,
        groups=groups.spellings,
        date_question=question,
        longest_cell=longest_cell,
        notes=[*notes, *dates.notes(), *ratings.notes(columns), *groups.notes(columns.group)],
        sample=sample.texts,
    )


class _Sample:
    """Keeps every n-th text, where n doubles whenever there are too many."""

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
    """Keeps one spelling of each day, which is enough to settle the order of day and month."""

    def __init__(self) -> None:
        self.reviews: Counter[Readings] = Counter()
        self.settled: dict[Readings, date | None] = {}
        self.ambiguous: str | None = None
        self._spellings: dict[Readings, str] = {}
        self._rows: Counter[Readings] = Counter()
        self._strays: list[Readings] = []

    def add(self, part: Part) -> None:
        cells = Counter(zip(part.rows["date"], part.rows["status"].tolist(), strict=True))
        for (cell, status), count in cells.items():
            if cell:
                self._spellings.setdefault(both := readings(cell, part.columns.is_thai), cell)
                self._rows[both] += count
                self.reviews[both] += count if status == ANALYZED else 0

    def settle(self, order: DateOrder | None, is_thai: bool) -> None:
        parsed = parse_dates(self._spellings.values(), order, is_thai)
        days = dict(zip(self._spellings, parsed.values, strict=True))
        strays = stray_days(Counter(filter(None, map(days.get, self._rows.elements()))))
        self._strays = [both for both, day in days.items() if day in strays]
        self.settled, self.ambiguous = days | dict.fromkeys(self._strays), parsed.ambiguous

    def notes(self) -> Iterator[Note]:
        if unread := self._rows[None, None]:
            example = self._spellings[None, None]
            yield _left_out("date", "No date can be read from", unread, example)
        if self._strays:
            rows, example = (
                sum(self._rows[both] for both in self._strays),
                self._spellings[self._strays[0]],
            )
            yield _left_out("date", "A stray date, far from the others, is in", rows, example)


class _RatingCheck:
    def __init__(self) -> None:
        self.values: set[float] = set()
        self._words: dict[float, str] = {}  # a spelling of each rating that is given in words
        self._unread, self._example = 0, ""

    def add(self, part: Part) -> None:
        ratings, cells = part.rows["rating"], typed_cells(part.original, part.columns.rating)
        self.values.update(ratings[part.rows["status"] == ANALYZED].dropna().round(2))
        for (cell, rating), count in Counter(zip(cells, ratings.fillna(-1), strict=True)).items():
            if cell and rating < 0:
                self._unread, self._example = self._unread + count, self._example or cell
            elif cell and parse_number(cell) is None:
                self._words.setdefault(rating, cell)

    def notes(self, columns: Columns) -> Iterator[Note]:
        if self._words:
            levels = ", ".join(f"{word} = {n:g}" for n, word in sorted(self._words.items()))
            yield Note("rating", f"The words in '{columns.rating}' count as ratings: {levels}.")
        if self._unread:
            yield _left_out("rating", "No rating can be read from", self._unread, self._example)


def _left_out(about: Topic, cause: str, rows: int, example: str) -> Note:
    figures = "over time" if about == "date" else "by rating"
    return Note(
        about,
        f"{cause} {counted(rows, 'row')}, such as '{example[:40]}'. "
        f"{'It is' if rows == 1 else 'They are'} left out of the figures {figures}.",
    )


class _GroupCheck:
    """Finds texts that stand under two groups: a scraper's slip that blames the wrong branch."""

    def __init__(self, seen: FirstRows) -> None:
        self.spellings: dict[str, str] = {}
        self._seen, self._shared, self._example = seen, 0, ""

    def add(self, part: Part) -> None:
        rows, first = part.rows[part.rows["group"] != ""], self._seen.first
        for row, text, group in zip(rows.index, rows["text"], rows["group"], strict=True):
            if (key := spelling_key(group)) not in self.spellings:
                self.spellings[key] = group.encode(errors="replace").decode()  # no half emoji
            if is_distinctive(text) and first(row, "in group", text, key) == row:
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
