"""The sentences of reviews, each distinct one kept once, and how good a quote each would be."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple

import pandas as pd

from absa_demo.aspects.cues import plain_words
from absa_demo.aspects.topics import is_vague
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.issues.reading import PLACES, as_table
from absa_demo.schema import ANALYZED
from absa_demo.text.tokens import read_words

# Like those of `is_vague`, these words give a verdict and no reason.
_VERDICTS = frozenset(
    """absolutely actually again almost already always annoying anymore anyone anywhere avoid away
    awfully bother came can come coming complete completely constantly definitely didn disappointed
    disappointing disgrace disgraceful disgusting doesn don else enough especially ever every
    extremely far fix frustrating gave get gets getting give given go goes going gone got gross
    happy highly honestly however incredibly keep keeps know less liked little long look looked
    loved made make makes many maybe nasty overall pathetic please pretty probably rather
    recommend recommended return ridiculous rubbish sad said say see seems seriously several
    shocking simply sometimes sorry still sucks super sure take thank thanks think thought told
    took total totally tried truly try trying unacceptable unfortunately unhappy used useless using
    want wanted wasn well went without won working works wow""".split()
)
_QUOTE_WORDS, _BEST_QUOTE_WORDS = range(4, 61), range(7, 29)
_TURNS = frozenset("but though although however except".split())
_ENOUGH_DETAILS = 5


class Distinct(NamedTuple):
    text: str
    words: str  # as cues read them
    prior: int  # the side that its column asks for, if any


class Sentences(NamedTuple):
    places: pd.DataFrame  # with the columns of `PLACES`
    distinct: dict[int, Distinct]  # by key
    columns: tuple[str, ...]


def split_reviews(
    reviews: Reviews, language: str, reads: Sequence[str], only: pd.Index | None = None
) -> Sentences:
    """Return the sentences of every review that is to be analyzed, or `only` of these rows."""
    places: list[tuple[object, ...]] = []
    distinct: dict[int, Distinct] = {}
    details: dict[int, float] = {}
    columns = {"": 0}
    for row, name, cell, offset, prior in _cells(reviews, only):
        column = columns.setdefault(name, len(columns))
        for read in read_words(cell, "sentence", language, reads):
            start, end = read.starts[0], read.ends[-1]
            key = key_of(cell[start:end], prior)
            if key not in distinct and (words := plain_words(read.keys)):
                distinct[key], details[key] = Distinct(cell[start:end], words, prior), detail(words)
            if key in distinct:
                places.append((row, column, offset + start, offset + end, key, details[key]))
    return Sentences(as_table(places, PLACES), distinct, tuple(columns))


def _cells(reviews: Reviews, only: pd.Index | None) -> Iterator[tuple[int, str, str, int, int]]:
    """Yield each filled cell's row, column, text, offset in its review, and its column's side."""
    for whole in reviews.parts():
        kept = whole.rows["status"] == ANALYZED
        part = whole[kept if only is None else kept & whole.rows.index.isin(only)]
        names, sides = list(part.cells.columns), part.columns.sides
        for row, cells in zip(part.rows.index, part.cells.to_numpy().tolist(), strict=True):
            offset = 0
            for name, cell in zip(names, cells, strict=True):
                if cell:
                    yield row, name * (len(names) > 1), cell, offset, sides.get(name, 0)
                    offset += len(cell) + 1


def key_of(text: str, prior: int = 0) -> int:
    digest = blake2b(f"{prior} {text}".encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def is_telling(word: str) -> bool:
    """Tell whether a word says something about what happened."""
    return not is_vague(word) and word not in _VERDICTS


def detail(words: str) -> float:
    """Return how specific a sentence is, up to 1. One that is no use as a quote gets 0."""
    each = words.split()
    telling = set(filter(is_telling, each))
    if len(each) not in _QUOTE_WORDS or len(telling) < 2:
        return 0.0
    has_number = any(word[0].isdigit() for word in telling)
    enough = min(len(telling) + has_number, _ENOUGH_DETAILS) / _ENOUGH_DETAILS
    enough *= 1.0 if _TURNS.isdisjoint(each) else 0.6  # half of it is about something else
    return enough * (1.0 if len(each) in _BEST_QUOTE_WORDS else 0.5)
