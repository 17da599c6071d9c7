"""Check every row of a file before a model runs, and put each guess and doubt into a note."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import date
from typing import Literal, NamedTuple

from absa_demo.data.files.source import DAMAGED
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import OTHER_TEXT, Columns
from absa_demo.data.reviews.contents import typed_cells
from absa_demo.data.reviews.dates import Readings, parse_dates, readings, stray_days
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.ratings import parse_number
from absa_demo.data.reviews.rows import FirstRows, Part, is_distinctive, substitute_columns
from absa_demo.schema import ANALYZED
from absa_demo.text.names import spelling_key
from absa_demo.text.wording import counted, listed

Topic = Literal["file", "date", "group", "rating", "columns"]

_SAMPLE_CHARACTERS = 2000  # of each text
_PLAIN_ENCODINGS = ("ascii", "utf-8", "utf-8-sig")


class Note(NamedTuple):
    """Something that the user should know, and what it affects."""

    about: Topic
    text: str


class RowCheck:
    """What one file holds, counted in one pass over its rows."""

    def __init__(
        self, parts: Iterable[Part], columns: Columns, options: ReviewOptions, sample_size: int
    ) -> None:
        self.account: Counter[str] = Counter()  # rows per status
        self.ratings: set[float] = set()
        self.groups: dict[str, str] = {}  # the first spelling of each, by its `spelling_key`
        self.sample: list[str] = []  # every n-th text to analyze, where n is the stride
        self.longest_cell = 0  # in characters
        self._columns, self._sample_size, self._stride = columns, sample_size, 1
        self._damaged_letters = self._reviews_without_group = 0
        self._rows_by_rating: Counter[tuple[str, float]] = Counter()  # as typed, and as read or -1
        # Dates are counted by their two readings, until the whole file has settled which holds.
        self._typed_dates: dict[Readings, str] = {}
        self._rows_by_date: Counter[Readings] = Counter()
        self._reviews_by_date: Counter[Readings] = Counter()
        self._in_two_groups: list[tuple[int, int]] = []  # pairs of rows
        with closing(FirstRows()) as seen:
            for part in parts:
                self._add_texts(part)
                self._add_dates_and_ratings(part)
                self._add_groups(part, seen)

        parsed = parse_dates(self._typed_dates.values(), options.date_order, columns.is_thai)
        days = dict(zip(self._typed_dates, parsed.values, strict=True))
        strays = set() if options.keep_stray_dates else stray_days(set(filter(None, parsed.values)))
        self._strays = [both for both, day in days.items() if day in strays]
        self._days = days | dict.fromkeys(self._strays)
        self.days = Counter(filter(None, map(self._days.get, self._reviews_by_date.elements())))
        self.date_question = parsed.ambiguous and (
            f"Dates such as {parsed.ambiguous} in '{columns.date}' read both day first and month "
            "first, so they are left as typed."
        )

    def day_of(self, cell: str) -> date | None:
        """Return the day in a cell of the date column, read in the order that the file settled."""
        return self._days.get(readings(cell.strip(), self._columns.is_thai))

    def _add_texts(self, part: Part) -> None:
        texts = part.to_analyze["text"].tolist()[-self.account[ANALYZED] % self._stride :]
        self.sample += [text[:_SAMPLE_CHARACTERS] for text in texts[:: self._stride]]
        while len(self.sample) > self._sample_size:
            self.sample, self._stride = self.sample[::2], 2 * self._stride
        self.account.update(part.rows["status"].tolist())
        cells = list(map(str, part.original.to_numpy().flat))
        self.longest_cell = max([self.longest_cell, *map(len, cells)])
        self._damaged_letters += "".join(cells).count(DAMAGED)

    def _add_dates_and_ratings(self, part: Part) -> None:
        reviews = Counter(part.to_analyze["date"])
        for cell, count in Counter(filter(None, part.rows["date"])).items():
            self._typed_dates.setdefault(both := readings(cell, self._columns.is_thai), cell)
            self._rows_by_date[both] += count
            self._reviews_by_date[both] += reviews[cell]
        self.ratings.update(part.to_analyze["rating"].dropna().round(2))
        cells = (cell[:40] for cell in typed_cells(part.original, self._columns.rating))
        self._rows_by_rating.update(zip(cells, part.rows["rating"].fillna(-1), strict=True))

    def _add_groups(self, part: Part, seen: FirstRows) -> None:
        self._reviews_without_group += int((part.to_analyze["group"] == "").sum())
        rows = part.rows[part.rows["group"] != ""]
        keys = {group: spelling_key(group) for group in dict.fromkeys(rows["group"])}
        for group, key in keys.items():
            self.groups.setdefault(key, group.encode(errors="replace").decode())  # no half emoji
        for row, text, group in zip(rows.index, rows["text"], rows["group"], strict=True):
            # One review under two groups is a scraper's slip, which blames the wrong branch.
            if is_distinctive(text) and seen.first(row, "in group", text, keys[group]) == row:
                earlier = seen.first(row, "in any", text)
                if earlier != row and seen.first(row, "counted", text) == row:
                    self._in_two_groups.append((earlier + 1, row + 1))

    def notes(self) -> Iterator[Note]:
        if self._damaged_letters:
            letters = counted(self._damaged_letters, "letter is", "letters are")
            yield Note("file", f"{letters} damaged, and shown as {DAMAGED}.")
        dates, rows = self._typed_dates, self._rows_by_date
        unread = {dates[both]: rows[both] for both in rows if not any(both)}
        yield from _left_out("date", "No date can be read from", unread)
        strays = {dates[both]: rows[both] for both in self._strays}
        yield from _left_out("date", "A stray date, far from the others, is in", strays)
        ratings = self._rows_by_rating
        if words := {n: cell for cell, n in ratings if n >= 0 and parse_number(cell) is None}:
            levels = ", ".join(f"{word} = {n:g}" for n, word in sorted(words.items()))
            yield Note("rating", f"In '{self._columns.rating}', {levels}.")
        unread = {cell: count for (cell, rating), count in ratings.items() if cell and rating < 0}
        yield from _left_out("rating", "No rating can be read from", unread)
        if self._columns.group and self._reviews_without_group:  # as under a merged cell
            reviews = counted(self._reviews_without_group, "review has", "reviews have")
            yield Note("group", f"{reviews} no '{self._columns.group}', and so no group.")
        if pairs := self._in_two_groups:
            yield Note(
                "group",
                f"{counted(len(pairs), 'review stands', 'reviews stand')} under more than one "
                f"'{self._columns.group}', such as reviews {pairs[0][0]:,} and {pairs[0][1]:,}. "
                "Each group counts its copy, so check the export.",
            )


def _left_out(about: Topic, cause: str, rows_by_cell: dict[str, int]) -> Iterator[Note]:
    if rows := sum(rows_by_cell.values()):
        figures = "over time" if about == "date" else "by rating"
        yield Note(
            about,
            f"{cause} {counted(rows, 'row')}, such as '{next(iter(rows_by_cell))[:40]}'. "
            f"{'It is' if rows == 1 else 'They are'} left out of the figures {figures}.",
        )


def notes_on(table: Table, columns: Columns, options: ReviewOptions, check: RowCheck) -> list[Note]:
    """Return all that the user should know of how one file was read."""
    notes = [Note("file", text) for text in (*table.notes, *_guesses(table, columns, options))]
    if columns.scale not in (None, 1, 5):
        scale = f"The ratings in '{columns.rating}' are read as out of {columns.scale}."
        notes.append(Note("rating", scale))
    notes += [*_gaps_in_sheets(table, columns), *check.notes()]
    unused = defaultdict(list)
    for name, content in columns.left_out.items():
        unused[content].append(name)
    if parts := "; ".join(f"{listed(names)} ({content})" for content, names in unused.items()):
        text = f"Columns left out of the analysis, and kept in exports: {parts}."
        notes.append(Note("columns", text))
    return notes


def _guesses(table: Table, columns: Columns, options: ReviewOptions) -> Iterator[str]:
    """Describe each choice that would misread the reviews' text if it were wrong."""
    if table.encoding and table.encoding.lower() not in _PLAIN_ENCODINGS:
        yield f"The file is read as {table.encoding}. If letters look wrong, name its encoding."
    if len(columns.text) > 1:
        yield f"Each review is read from {listed(columns.text)} together."
    unread = [name for name, content in columns.left_out.items() if content == OTHER_TEXT]
    if unread and not options.text:
        yield f"The text in {listed(unread)} is not read. Choose it too if it is a review."
    for name, side in columns.sides.items():
        kind = "praise" if side > 0 else "a complaint"
        yield f"An answer under {listed([name])} counts as {kind}, unless its words say otherwise."


def _gaps_in_sheets(table: Table, columns: Columns) -> Iterator[Note]:
    """Yield a note for each column that some of a table's sheets or files lack."""
    for sheet, own in substitute_columns(table, columns).items():
        lacking = f"{sheet} has nothing under '{columns.text[0]}', so its rows count as empty."
        yield Note("file", f"In {sheet} the text is read from '{own}'." if own else lacking)
    roles: tuple[Topic, ...] = ("date", "rating", "group")
    for role in roles:
        if table.origin and (column := getattr(columns, role)):
            filled = table.frame[column].notna().groupby(table.frame[table.origin]).any()
            if empty := listed(filled.index[~filled], 5, quote=""):
                text = f"'{column}' is empty in {empty}, so those rows are left out of its chart."
                yield Note(role, text)
