"""Which columns hold the text, the date, the rating and the group."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from absa_demo.data.files.headers import (
    NOT_TEXT_WORDS,
    name_words,
    names_a_text_column,
    spelling_key,
)
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.dates import readings
from absa_demo.schema import InputError

_SAMPLE = 300
_DATE_WORDS = frozenset(
    """date time timestamp published created posted submitted day fecha datum data tarih tanggal
    waktu дата 日期 时间 购买时间 评论时间""".split()
)
_RATING_WORDS = frozenset(
    """stars star rating ratings score overall rate note nota puntuación estrellas sterne puan
    bintang оценка 评分 星级""".split()
)
_GROUP_WORDS = """branch store outlet restaurant hotel venue shop product location place business
    site group model brand asin filiale sucursal şube cabang 门店 商品 title city country""".split()
# Columns about the owner's reply, the reviewer or the export itself.
_ASIDE_WORDS = frozenset(
    """response reply owner scraped crawled exported updated reviewer user total average avg count
    detailed helpful useful""".split()
)
_STAR_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_RATING = re.compile(r"(?:rated )?(\d{1,3}(?:[.,]\d+)?)\s*(?:(?:/|out of|of)\s*\d+)?[^\d/-]{0,12}")


@dataclass(frozen=True)
class Columns:
    text: tuple[str, ...]  # a review may span several, such as a title and a body
    date: str | None = None
    rating: str | None = None
    group: str | None = None
    # What a text column means: +1 for "liked" or "pros", -1 for "disliked" or "cons".
    sides: Mapping[str, int] = field(default_factory=dict, hash=False)


def as_text(column: pd.Series) -> list[str]:
    """Return cells as strings, with "" for the missing. The words NA and None are text."""
    missing = column.isna().tolist()
    return ["" if gone else str(cell) for cell, gone in zip(column.tolist(), missing, strict=True)]


def parse_rating(value: str) -> float | None:
    value = spelling_key(value)
    if re.fullmatch(r"\d(\.\d+)?e\+?0+[012]?", value):  # a cell in scientific format
        return float(value)
    if match := _RATING.fullmatch(value):
        return float(match[1].replace(",", "."))
    return _STAR_WORDS.get(value) or value.count("★") + value.count("⭐") or None


def find_column(frame: pd.DataFrame, name: str) -> str:
    """Return the column that a user means, whatever its letter case."""
    if name in frame.columns:
        return name
    for column in frame.columns:
        if column.lower() == name.strip().lower():
            return str(column)
    raise InputError(f"There is no column '{name}'. The columns are: {', '.join(frame.columns)}.")


def _samples(frame: pd.DataFrame) -> dict[str, list[str]]:
    """Return filled cells from all over each column."""
    samples = {}
    for name in frame.columns:
        filled = frame[name][frame[name].notna() & frame[name].ne("")]
        spread = filled.iloc[:: max(1, len(filled) // _SAMPLE)]
        samples[name] = [cell.strip() for cell in as_text(spread) if cell.strip()]
    return samples


def _share(cells: list[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(cell)) for cell in cells) / len(cells) if cells else 0.0


def _is_prose(cell: str) -> bool:
    """Say if a cell has letters, and is not a link, a list or a code."""
    if cell.startswith(("http", "[", "{")):
        return False
    return bool(re.search(r"[^\W\d_]", cell)) and (
        " " in cell or not cell.isascii() or not re.search(r"[\d_]", cell)
    )


def _holds_names(name: str, cells: list[str]) -> bool:
    """Say if a column holds branches or keywords, which must not pass for reviews."""
    single_words = _share(cells, lambda cell: cell.isascii() and " " not in cell) > 0.9
    is_grouping = set(name_words(name)) <= set(_GROUP_WORDS) - {"title"}
    return single_words or (is_grouping and bool(name_words(name)))


def guess_text_column(frame: pd.DataFrame) -> str | None:
    def score(name: str, cells: list[str]) -> tuple[int, float]:
        variety = len(set(cells)) / len(cells)
        # Bytes, so that a Chinese character weighs about as much as a short word.
        length = sum(len(cell[:500].encode(errors="replace")) for cell in cells) / len(cells)
        if names_a_text_column(name):
            return 1, length * variety
        return -bool(NOT_TEXT_WORDS.intersection(name_words(name))), length * variety

    samples = _samples(frame)
    scores = {
        name: score(name, cells)
        for name, cells in samples.items()
        if _share(cells, _is_prose) >= 0.5
        and (len(samples) == 1 or names_a_text_column(name) or not _holds_names(name, cells))
    }
    best = max(scores, key=scores.__getitem__, default=None)
    # A column that is plainly the review stays so when it is empty, or its neighbour would be read.
    named = [name for name in samples if names_a_text_column(name, exactly=True)]
    if best is None or scores[best][0] < 1:
        return next((n for n in named if _share(samples[n], parse_rating) < 0.5), best)
    return best


def guess_columns(table: Table, text: Sequence[str] = ()) -> Columns:
    frame = table.frame
    text = tuple(text or filter(None, [guess_text_column(frame)]))
    if not text:
        raise InputError(
            f"No column of {table.name} looks like review text. It has: {', '.join(frame.columns)}."
        )
    samples = {
        name: cells
        for name, cells in _samples(frame).items()
        if cells and name not in text and not _ASIDE_WORDS.intersection(name_words(name))
    }
    date = _guess_date(samples)
    rating = _guess_rating({name: cells for name, cells in samples.items() if name != date})
    rest = [name for name in samples if name not in (date, rating)]
    return Columns(text, date, rating, _guess_group(frame, rest) or table.origin)


def _guess_date(samples: dict[str, list[str]]) -> str | None:
    scores = {}
    for name, cells in samples.items():
        named = bool(_DATE_WORDS.intersection(name_words(name)))
        # Bare numbers are dates only under a name that says so.
        candidates = cells if named else [c for c in cells if not c.replace(".", "", 1).isdigit()]
        share = sum(len(c) < 80 and any(readings(c)) for c in candidates) / len(cells)
        if share >= 0.5 or (named and _share(cells, _is_prose) >= 0.5):
            scores[name] = (share >= 0.5, named, round(share, 1))
    return max(scores, key=scores.__getitem__, default=None)


def _guess_rating(samples: dict[str, list[str]]) -> str | None:
    named = [
        name
        for name, cells in samples.items()
        if _RATING_WORDS.intersection(name_words(name))
        and _share(cells, lambda cell: parse_rating(cell) is not None) >= 0.5
    ]
    return min(named, key=lambda name: len(name_words(name)), default=None)


def _guess_group(frame: pd.DataFrame, names: list[str]) -> str | None:
    """Return a column whose values repeat, and whose name best fits a branch or a product."""
    scores = {}
    for name in names:
        words = name_words(name)
        ranks = [_GROUP_WORDS.index(word) for word in words if word in _GROUP_WORDS]
        if ranks and not {"review", "lat", "lng", "url"}.intersection(words):
            cells = [cell for cell in as_text(frame[name]) if cell]
            if 2 <= len(set(cells)) <= max(3, len(cells) // 4):
                scores[name] = ("id" in words, min(ranks))
    return min(scores, key=scores.__getitem__, default=None)
