"""Which columns hold the text, the date, the rating and the group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from absa_demo.data.files.headers import REPLY_WORDS
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.dates import readings
from absa_demo.data.reviews.groups import guess_group
from absa_demo.data.reviews.ratings import guess_rating, rating_scale
from absa_demo.data.reviews.samples import ColumnSample, is_prose, sample_columns
from absa_demo.data.reviews.sides import column_side
from absa_demo.data.reviews.text_columns import guess_main_text, guess_texts, other_texts
from absa_demo.schema import InputError

_DATE_WORDS = frozenset(
    """date time timestamp published created posted submitted updated day fecha datum data tarih
    tanggal waktu дата 日期 时间 购买时间 评论时间""".split()
)
_NOT_DATE_WORDS = REPLY_WORDS | frozenset(
    "scraped crawled exported reviewer user birth birthday joined version count total".split()
)
# Dates of the visit or of an edit, which serve only if the review's own is missing.
_OTHER_DAY_WORDS = frozenset("updated edited stay stayed experience visit visited check".split())
_NAMES_LISTED = 60


@dataclass(frozen=True)
class Columns:
    text: tuple[str, ...]  # a review may span several, such as a title and a body
    date: str | None = None
    rating: str | None = None
    group: str | None = None
    # What a text column means: +1 for "liked" or "pros", -1 for "disliked" or "cons".
    sides: Mapping[str, int] = field(default_factory=dict, hash=False)
    scale: int | None = field(default=None, compare=False)  # the best rating: 5, 10 or 100
    # Columns that the guess left out, although people seem to have written them too.
    other_text: tuple[str, ...] = field(default=(), compare=False)


def as_text(column: pd.Series) -> list[str]:
    """Return cells as strings, with "" for the missing. The words NA and None are text."""
    missing = column.isna().tolist()
    return ["" if gone else str(cell) for cell, gone in zip(column.tolist(), missing, strict=True)]


def find_column(frame: pd.DataFrame, name: str) -> str:
    """Return the column that a user means, whatever its letter case."""
    if name in frame.columns:
        return name
    for column in frame.columns:
        if column.lower() == name.strip().lower():
            return str(column)
    raise InputError(f"There is no column '{name}'. The columns are: {_listed(frame)}.")


def _listed(frame: pd.DataFrame) -> str:
    return ", ".join(frame.columns[:_NAMES_LISTED]) + "…" * (frame.shape[1] > _NAMES_LISTED)


def guess_text_column(frame: pd.DataFrame) -> str | None:
    """Return the one column that is likeliest to be the review."""
    main = guess_main_text(sample_columns(frame))
    return main.name if main else None


def guess_columns(table: Table, text: Sequence[str] = (), rating: str | None = None) -> Columns:
    """Guess each column's role, other than those given. A `rating` of "" means there is none."""
    samples = {column.name: column for column in sample_columns(table.frame)}
    own = [column for column in samples.values() if column.name != table.origin]
    texts = [samples[name] for name in text] or guess_texts(own)
    if not texts:
        raise InputError(
            f"No column of {table.name} looks like review text. It has: {_listed(table.frame)}."
        )
    names = dict.fromkeys(column.name for column in texts)
    rest = [c for c in own if c.filled and c.name not in names and c.name != rating]
    date = _guess_date(rest)
    rest = [column for column in rest if column is not date]
    # A row of totals has no text, and would spoil the scale.
    has_text = list(map(any, zip(*(column.cells for column in texts), strict=True)))
    if rating is None:
        rated = guess_rating([column.where(has_text) for column in rest])
    else:
        rated = samples[rating].where(has_text) if rating else None
    rest = [column for column in rest if not rated or column.name != rated.name]
    return Columns(
        text=tuple(names),
        date=date.name if date else None,
        rating=rated.name if rated else None,
        group=guess_group(rest, table.origin),
        sides={name: side for name in names if (side := column_side(name))},
        scale=rating_scale(rated) if rated else None,
        other_text=() if text else tuple(other_texts(rest, texts)),
    )


def _guess_date(columns: list[ColumnSample]) -> ColumnSample | None:
    ranked = [(rank, column) for column in columns if (rank := _date_rank(column))]
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _date_rank(column: ColumnSample) -> tuple[bool, bool, bool, float] | None:
    if column.words & _NOT_DATE_WORDS:
        return None
    is_named = bool(column.words & _DATE_WORDS)

    def is_date(cell: str) -> bool:
        # Bare numbers are dates only under a name that says so.
        is_number = cell.replace(".", "", 1).isdigit()
        return (is_named or not is_number) and len(cell) < 80 and any(readings(cell))

    share = column.share(is_date)
    # Dates such as "3 weeks ago" are kept too, so that a note can say that they are not read.
    if share < 0.5 and (not is_named or column.is_question or column.share(is_prose) < 0.5):
        return None
    return share >= 0.5, not column.words & _OTHER_DAY_WORDS, is_named, round(share, 1)
