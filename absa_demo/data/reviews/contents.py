"""Cells as text, and what a column holds, judged from a sample of its cells."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Literal

import pandas as pd

from absa_demo.data.files.column_names import Sense, is_question, name_words, senses
from absa_demo.data.files.grid import MISSING
from absa_demo.data.reviews.dates import readings
from absa_demo.data.reviews.ratings import parse_number
from absa_demo.text.names import spelling_key

Content = Literal[
    "nothing",
    "numbers",
    "dates",
    "codes",  # ids, links and lists
    "writing",  # long and varied: people's own words
    "choices",  # a few values that repeat
    "names",
    "phrases",  # varied, but short
]

# The sizes of the samples keep a guess under a second.
_MAX_ROWS, _MAX_CELLS, _MIN_ROWS = 20_000, 1_000_000, 300
_TESTED_CELLS, _CELL_CHARACTERS = 300, 1000
SENTENCE_ENDS = tuple(".!?。！？")
_PLACEHOLDER = re.compile(
    r"no (negatives?|positives?|cons|pros|comments?)|none|nil|null|n ?a|nan|no|not applicable"
    r"|nothing( at all| really| much| in particular| to (add|say|report|mention))?"
    r"|there are no comments available for this review"
    r"|nada|ninguno|ninguna|rien|ras|aucun|nichts|keine|niente|nulla|niets|niks|nic|brak|yok"
    r"|tidak ada|нет|ничего|无|没有|なし|特になし|없음|ไม่มี|"
)


@dataclass(frozen=True, eq=False)
class ColumnSample:
    name: str
    cells: list[str]  # from the same rows in every column, with "" for a missing value

    @cached_property
    def holds(self) -> Content:
        """Return what most of the filled cells are."""
        if not self.filled:
            return "nothing"
        if self.share(lambda cell: _is_number(cell) or parse_number(cell) is not None) > 0.5:
            return "numbers"
        if self.share(is_date) >= 0.5:
            return "dates"
        if self.share(lambda cell: _is_prose(cell) or is_placeholder(cell)) < 0.5:
            return "codes"
        if self._is_writing():
            return "writing"
        if self.repeats and len(self._tested_counts) <= _TESTED_CELLS / 10:
            return "choices"
        return "names" if self.share(is_capitalised) >= 0.8 else "phrases"

    def name_has(self, *wanted: Sense) -> bool:
        """Say if a word of the column's name has any of these senses."""
        return not self._senses.isdisjoint(wanted)

    def is_called(self, *wanted: Sense) -> bool:
        """Do as `name_has`, but give false for a question: "Any response?" holds no replies."""
        return self.name_has(*wanted) and not self.is_question

    def share(self, test: Callable[[str], object]) -> float:
        """Return the share of the filled cells that pass a test."""
        passed = sum(count for cell, count in self._tested_counts.items() if test(cell))
        return passed / max(1, len(self.tested))

    def where(self, rows: list[bool]) -> "ColumnSample":
        """Return the sample of these rows or, if it has nothing in them, the whole sample."""
        cells = list(compress(self.cells, rows))
        return ColumnSample(self.name, cells) if any(cells) else self

    @cached_property
    def repeats(self) -> bool:
        """Say if the average value stands in four rows or, in a small table, in two."""
        rows = len(self.filled)
        return len(self.counts) <= max(rows // 4, min(rows // 2, 12))

    @cached_property
    def is_question(self) -> bool:
        return is_question(self.name)

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.filled)

    @cached_property
    def tested(self) -> list[str]:
        """Return a few hundred filled cells, from all over the column."""
        return self.filled[:: 1 + len(self.filled) // _TESTED_CELLS]

    @cached_property
    def _tested_counts(self) -> Counter[str]:
        return Counter(self.tested)

    @cached_property
    def _senses(self) -> frozenset[Sense]:
        is_numbered = name_words(self.name)[-1:] == ("number",)  # `Store number` counts nothing
        return senses(self.name) - {"figure"} | {"id"} if is_numbered else senses(self.name)

    def _is_writing(self) -> bool:
        answers = [cell for cell in self.tested if not is_placeholder(cell)]
        if not answers:
            return False
        if sum(cell.endswith(SENTENCE_ENDS) for cell in answers) >= len(answers) / 2:
            return len(set(answers)) > max(len(answers) > 2, len(answers) / 10)
        # Ticked boxes come joined by commas, in many combinations of a few choices.
        pieces = Counter(piece.strip() for cell in answers for piece in re.split("[,;]", cell))
        is_varied = sum(count == 1 for count in pieces.values()) > pieces.total() / 2
        long = sum(cell.count(" ") >= 2 or size_of(cell) > 24 for cell in answers)  # three words
        is_open = self.name_has("text", "open answer", "praise", "complaint", "improve")
        is_wordy = long >= len(answers) / (4 if is_open else 2)
        return is_varied and is_wordy and self.share(is_capitalised) < 0.8


def sample_columns(frame: pd.DataFrame) -> list[ColumnSample]:
    rows = max(_MIN_ROWS, min(_MAX_ROWS, _MAX_CELLS // max(1, frame.shape[1])))
    if len(frame) > rows:
        frame = frame.sample(rows, random_state=0)
    # One array, since pandas is slow at handing out thousands of columns one by one.
    cells = frame.astype(object).to_numpy(object, copy=True)
    cells[pd.isna(cells)] = ""
    columns = ([written(c)[:_CELL_CHARACTERS].strip() for c in each] for each in cells.T.tolist())
    return [
        ColumnSample(name, ["" if cell in MISSING or cell == "-" else cell for cell in column])
        for name, column in zip(frame.columns, columns, strict=True)
    ]


def as_text(column: pd.Series, spell: Callable[[object], str] = str) -> list[str]:
    """Return cells as strings, with "" for the missing."""
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    return ["" if is_null else spell(cell) for cell, is_null in cells]


def typed_cells(frame: pd.DataFrame, column: str | None) -> list[str]:
    """Return a column's cells as typed, with "" for a missing value or for no column."""
    cells = map(str.strip, as_text(frame[column])) if column else [""] * len(frame)
    return ["" if cell in MISSING else cell for cell in cells]


def written(cell: object) -> str:
    """Return a cell as text. A list of paragraphs gives a line each."""
    if isinstance(cell, list) and all(isinstance(each, str) for each in cell):
        return "\n".join(cell)
    return str(cell)


def size_of(text: str) -> int:
    """Return a text's length in bytes, in which a Chinese character weighs as a short word."""
    return len(text.encode(errors="replace"))


def is_placeholder(cell: str) -> bool:
    """Say if an answer such as "No Negative", "N/A" or "-" stands for a blank."""
    if len(cell) > 60:
        return False
    words = re.sub(r"[\s!-/:-@–—…。]+", " ", spelling_key(cell))  # emoji say something, and stay
    return bool(_PLACEHOLDER.fullmatch(words.strip()))


def is_date(cell: str) -> bool:
    return len(cell) < 80 and any(readings(cell))


def is_capitalised(cell: str) -> bool:
    """Say if a cell is spelled like a name. Short words, as in "Inn at the Quay", do not count."""
    return cell[0].isupper() and not re.search(r"\s[a-z]{4}", cell)


def _is_number(cell: str) -> bool:
    return cell.lstrip("-").replace(".", "", 1).isdigit()


def _is_prose(cell: str) -> bool:
    """Say if a cell has letters or emoji, and is not a link, an address, a list or a code."""
    if cell.startswith(("http", "[", "{")) or not re.search(
        r"[^\W\d_]|[☀-➿\U0001f300-\U0001faff]", cell
    ):
        return False
    return " " in cell or not cell.isascii() or not re.search(r"[\d_@]", cell)
