"""What the layouts share: a labelled table, the roles of its columns, and lists in its cells."""

import ast
import json
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from absa_demo.data.files.export import without_guard
from absa_demo.data.labels.choices import LABELS, TEXT, LabelChoices
from absa_demo.data.labels.codes import Label, code_key
from absa_demo.data.labels.examples import RawText
from absa_demo.data.reviews.contents import as_text
from absa_demo.schema import InputError
from absa_demo.text.names import spelling_key
from absa_demo.text.wording import listed

_SAMPLE = 300
_LONGEST_LITERAL = 200_000

Roles = dict[str, str]  # a column's name -> its role


class Guess(NamedTuple):
    roles: Roles  # empty if the table does not fit the layout
    is_sure: bool = False  # a sure guess is taken before any that is not


@dataclass(frozen=True)
class LabelTable:
    name: str
    frame: pd.DataFrame
    choices: LabelChoices
    settled: Roles  # the roles that no layout may change: the text's, and the user's choices
    notes: list[str] = field(default_factory=list)  # for a layout to add to
    _cells: dict[str, list[str]] = field(default_factory=dict, repr=False)

    def cells(self, column: str) -> list[str]:
        if column not in self._cells:
            self._cells[column] = list(map(without_guard, as_text(self.frame[column])))
        return self._cells[column]

    def codes(self, column: str) -> set[str]:
        """Return a column's distinct cells, each spelled as by `code_key`."""
        return {code_key(cell[:100]) for cell in set(self.cells(column))}

    def sample(self, column: str) -> list[Any]:
        """Return filled cells from all over a column, with lists still as lists."""
        pairs = zip(self.frame[column].tolist(), self.cells(column), strict=True)
        filled = [cell for cell, text in pairs if text.strip() not in ("", "[]")]
        return filled[:: len(filled) // _SAMPLE + 1]

    @cached_property
    def texts(self) -> list[str]:
        """Return each row's text. Several text columns are joined by line breaks."""
        columns = map(self.cells, having(self.settled, TEXT))
        return ["\n".join(filter(None, parts)) for parts in zip(*columns, strict=True)]

    def with_labels(self, labels: Iterable[list[Label]]) -> list[RawText]:
        """Return each row's text with its labels. Its id is the row's number."""
        rows = enumerate(zip(self.texts, labels, strict=True), 1)
        return [RawText(str(row), text, found) for row, (text, found) in rows]

    def label_candidates(self) -> list[str]:
        """Return the columns that the user marked as labels, or else those with no role yet."""
        return having(self.settled, LABELS) or self.unsettled

    @cached_property
    def unsettled(self) -> list[str]:
        return [name for name in self.frame.columns if name not in self.settled]


def having(roles: Mapping[str, str], role: str) -> list[str]:
    return [name for name, its_role in roles.items() if its_role == role]


def chosen_roles(frame: pd.DataFrame, choices: LabelChoices) -> Roles:
    """Return the roles that the user gave to this table's columns, in whatever letter case."""
    by_key = {spelling_key(name): role for name, role in choices.columns.items()}
    found = {
        name: choices.columns.get(name) or by_key.get(spelling_key(name)) for name in frame.columns
    }
    return {name: role for name, role in found.items() if role}


def skip_broken(name: str, bad: list[str], total: int, fault: str, notes: list[str]) -> None:
    """Name the broken lines or rows in a note. Over a tenth of them means a wrong layout."""
    if bad:
        where = f"{listed(bad, 10, quote='')} of {name} {'are' if bad[1:] else 'is'} {fault}."
        if len(bad) > total / 10:
            raise InputError(where)
        notes.append(f"Left out: {where}")


def parse_list(cell: Any) -> list[Any] | None:
    """Return the list that a cell holds, as itself, as JSON or as Python writes it."""
    if isinstance(cell, str) and cell.lstrip()[:1] in ("[", "(", "{"):
        cell = _parse(cell.strip())
    if isinstance(cell, dict):
        return [cell]
    return list(cell) if isinstance(cell, list | tuple | np.ndarray) else None


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):  # of backslashes in users' strings
            return ast.literal_eval(text) if len(text) <= _LONGEST_LITERAL else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError, OverflowError):
        return None
