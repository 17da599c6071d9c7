"""A row is a duplicate only on evidence that it is the same review as an earlier one.

Equal words are no such evidence, since many people write "Great!".
"""

import sqlite3
from collections.abc import Iterator
from hashlib import blake2b

import pandas as pd

from absa_demo.data.reviews.columns import Columns, typed_cells
from absa_demo.data.reviews.contents import size_of
from absa_demo.text.names import spelling_key

# The sizes in bytes from which two people are taken not to write the same text. Set by eye: about
# six words on one day, and fifteen at any time.
_DISTINCTIVE_ON_A_DAY, _DISTINCTIVE = 30, 80


class FirstRows:
    """The row where each key was first met, in a temporary database, which spares memory."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE seen (key BLOB PRIMARY KEY, row INT) WITHOUT ROWID")

    def first(self, row: int, *key: str) -> int:
        """Return the first row that had this key, which may be this one."""
        digest = blake2b(ascii(key).encode(), digest_size=16).digest()
        execute = self._database.execute
        if execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", [digest, row]).rowcount:
            return row
        return int(execute("SELECT row FROM seen WHERE key = ?", [digest]).fetchone()[0])

    def close(self) -> None:
        self._database.close()


def is_distinctive(text: str, is_dated: bool = False) -> bool:
    """Say if a text is too long for two people to have written it alike."""
    return size_of(text[:_DISTINCTIVE]) >= (_DISTINCTIVE_ON_A_DAY if is_dated else _DISTINCTIVE)


def find_sources(
    original: pd.DataFrame, texts: list[str], columns: Columns, seen: FirstRows, previous: int
) -> Iterator[int]:
    """Yield each row's own number or, for a duplicate, that of its first copy.

    A duplicate has the same text, date, rating, group and identifiers. It also has a distinctive
    text, an identifier that stands for one review, or its place in a block of repeated rows.
    `previous` is what this gave for the row before these.
    """
    names = [name for name in columns.identifiers if name != columns.group]
    unique = [at for at, name in enumerate(names) if columns.identifiers[name]]
    is_timed = columns.identifiers.get(columns.date or "")
    dates, ratings, groups = (
        typed_cells(original, name) for name in (columns.date, columns.rating, columns.group)
    )
    spellings = {group: spelling_key(group) for group in set(groups)}
    details = (typed_cells(original, name) for name in names)
    rows = zip(original.index, texts, dates, ratings, groups, *details, strict=True)
    for row, text, date, rating, group, *ids in rows:
        is_long = is_distinctive(text, is_dated=bool(date))
        place = "anywhere" if is_long or any(ids[at] for at in unique) else f"after {previous}"
        if is_long and is_timed and date:  # the same, even if a scraper gave each row a new id
            ids = []
        text = " ".join(text.split())
        previous = seen.first(row, place, text, date, rating, spellings[group], *ids)
        yield previous
