"""Texts with their labels as a file spells them, before any is merged or dropped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from absa_demo.schema import Level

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
