"""A sample of each column, with the measures from which its role is guessed."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import pandas as pd

from absa_demo.data.files.headers import is_question, name_words

_MAX_ROWS, _MAX_CELLS, _MIN_ROWS = 20_000, 1_000_000, 300
_TESTED_CELLS, _CELL_CHARACTERS = 300, 1000


@dataclass(frozen=True)
class ColumnSample:
    name: str
    cells: list[str]  # from the same rows in every column, with "" for a blank

    @cached_property
    def words(self) -> frozenset[str]:
        """Return the words of its name."""
        return frozenset(name_words(self.name))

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

    def where(self, rows: list[bool]) -> "ColumnSample":
        """Return the sample of these rows or, if it has nothing in them, all of it."""
        cells = list(compress(self.cells, rows))
        return ColumnSample(self.name, cells) if any(cells) else self

    def share(self, test: Callable[[str], object]) -> float:
        """Return the share of the filled cells that pass a test."""
        passed = sum(count for cell, count in self._tested_counts.items() if test(cell))
        return passed / max(1, len(self.tested))


def sample_columns(frame: pd.DataFrame) -> list[ColumnSample]:
    rows = max(_MIN_ROWS, min(_MAX_ROWS, _MAX_CELLS // max(1, frame.shape[1])))
    if len(frame) > rows:
        frame = frame.sample(rows, random_state=0)
    # One array, since pandas is slow at handing out thousands of columns one by one.
    cells = frame.astype(object).to_numpy(copy=True)
    cells[pd.isna(cells)] = ""
    return [
        ColumnSample(name, [str(cell)[:_CELL_CHARACTERS].strip() for cell in column])
        for name, column in zip(frame.columns, cells.T.tolist(), strict=True)
    ]


def is_prose(cell: str) -> bool:
    """Say if a cell has letters, and is not a link, an address, a list or a code."""
    if cell.startswith(("http", "[", "{")) or not re.search(r"[^\W\d_]", cell):
        return False
    return " " in cell or not cell.isascii() or not re.search(r"[\d_@]", cell)
