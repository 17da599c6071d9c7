"""Texts with their labels as a file spells them, before any is merged or dropped."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from absa_demo.data.files.source import Source, require_table_size
from absa_demo.schema import InputError, Level
from absa_demo.text.wording import listed

Label = tuple[str, str]  # an aspect, and a polarity or a code for one


@dataclass
class RawText:
    id: str
    text: str
    labels: list[Label] = field(default_factory=list)
    level: Level | None = None  # None if the layout does not say
    unjudged: frozenset[str] = frozenset()
    absent: frozenset[str] = frozenset()
    left_out: str | None = None  # why the file itself rules this text out
    has_terms: bool = False
    is_test: bool = False  # as a column of the table says


def good_lines(
    source: Source, fits: Callable[[str], bool], form: str, notes: list[str]
) -> list[tuple[int, str]]:
    """Return the lines that fit a layout, with their numbers. `form` describes such a line."""
    good, bad = [], []
    for number, line in enumerate(source.lines(), 1):
        require_table_size(source.name, number, 1)
        if fits(line):
            good.append((number, line))
        elif line.strip():
            bad.append(f"Line {number}")
    skip_broken(source.name, bad, len(good) + len(bad), f"not {form}", notes)
    return good


def skip_broken(name: str, bad: list[str], total: int, fault: str, notes: list[str]) -> None:
    """Name the broken lines or rows in a note. Over a tenth of them means a wrong layout."""
    if bad:
        where = f"{listed(bad, 10, quote='')} of {name} {'are' if bad[1:] else 'is'} {fault}."
        if len(bad) > total / 10:
            raise InputError(where)
        notes.append(f"Left out: {where}")


def by_row(texts: Sequence[str], labels: Iterable[list[Label]]) -> list[RawText]:
    """Give each row a text of its own, with the row's number as its id."""
    rows = enumerate(zip(texts, labels, strict=True), 1)
    return [RawText(str(row), text, found) for row, (text, found) in rows if text.strip() or found]


def merge_copies(texts: Iterable[RawText]) -> list[RawText]:
    """Gather the labels of rows that repeat a text."""
    merged: dict[str, RawText] = {}
    for raw in texts:
        first = merged.setdefault(raw.text.strip(), raw)
        if first is not raw:
            first.labels += raw.labels
    return list(merged.values())
