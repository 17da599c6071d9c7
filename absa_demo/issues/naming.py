"""Names a group of sentences: from the bank of names if one fits, or else in their own words.

The bank is a tree. Under a heading such as "Long waits" stand names such as "Long queues", and
each name has a few wordings. A group takes the narrowest that most of its sentences agree on.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from absa_demo.inference.analyzer import Analyzer

Vectors = NDArray[np.float32]
Rows = NDArray[np.intp]
Side = Literal["complaint", "praise"]
Bank = dict[str, list[list[str]]]  # from a heading to its names, each first among its wordings

NO_REASON = "No reason"  # the heading of bare feelings

# These were chosen on model-labelled sentences of domains that training never met.
FITS, _TEMPERATURE = 0.5, 0.04  # a name this near to a sentence is as likely as no name at all
_FOR_A_HEADING = 0.25  # of a group's votes
_FOR_A_NAME = 0.7  # of its heading's votes
_LIKE_A_NAME, _COST_PER_CHARACTER, _LONGEST = 0.4, 0.003, 70  # for choosing a quote

_by_encoder: WeakKeyDictionary[object, dict[Side, "Names"]] = WeakKeyDictionary()


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    return scaled


class Choice(NamedTuple):
    heading: str  # empty if none fits
    name: str  # empty if the sentences agree on no one name under the heading
    weights: Vectors  # how well each sentence fits the heading


@dataclass(frozen=True)
class Names:
    names: NDArray[np.str_]
    headings: NDArray[np.str_]  # of each name
    vectors: Vectors  # of every wording
    starts: Rows  # where each name's wordings start

    @classmethod
    def of(cls, analyzer: Analyzer, side: Side) -> "Names":
        """Return the bank's names, with the vectors that this model gives them."""
        known = _by_encoder.setdefault(analyzer.checkpoint.network.encoder, {})
        if side not in known:
            known[side] = cls.from_bank(read_bank(side), analyzer.vectors)
        return known[side]

    @classmethod
    def from_bank(cls, bank: Bank, vectors_of: Callable[[list[str]], Vectors]) -> Self:
        lines = [line for own in bank.values() for line in own]
        return cls(
            names=np.array([line[0] for line in lines]),
            headings=np.array([heading for heading, own in bank.items() for _ in own]),
            vectors=vectors_of([wording for line in lines for wording in line]),
            starts=np.cumsum([0, *map(len, lines[:-1])]),
        )

    def votes(self, vectors: Vectors) -> Vectors:
        """Return each sentence's probability of each name. The rest of 1 is that none fits."""
        nearest = np.maximum.reduceat(vectors @ self.vectors.T, self.starts, axis=1)
        odds = np.exp((nearest - FITS) / _TEMPERATURE)
        votes: Vectors = odds / (1 + odds.sum(1, keepdims=True))
        return votes

    def by_heading(self, votes: Vectors) -> tuple[NDArray[np.str_], Vectors]:
        """Return the headings, and each sentence's probability of each."""
        starts = np.sort(np.unique(self.headings, return_index=True)[1])
        return self.headings[starts], np.add.reduceat(votes, starts, axis=1)

    def choose(self, votes: Vectors) -> Choice:
        """Return the heading and the name that a group of sentences votes for."""
        headings, weights = self.by_heading(votes)
        best = weights.mean(0).argmax()
        if weights[:, best].mean() < _FOR_A_HEADING:
            return Choice("", "", np.ones(len(votes), np.float32))
        under = votes.sum(0) * (self.headings == headings[best])
        name = self.names[under.argmax()] if under.max() >= _FOR_A_NAME * under.sum() else ""
        return Choice(str(headings[best]), str(name), weights[:, best])

    def title(
        self, choice: Choice, texts: Sequence[str], vectors: Vectors, taken: Collection[str]
    ) -> str:
        """Return the chosen name or heading that is not taken, or else a short, typical quote."""
        if free := [name for name in (choice.name, choice.heading) if name and name not in taken]:
            return free[0]
        # A sentence that lies near any name states a problem, and not only a feeling.
        fits = vectors @ unit(vectors.sum(0)) + _LIKE_A_NAME * (vectors @ self.vectors.T).max(1)
        fits -= _COST_PER_CHARACTER * np.array(list(map(len, texts)))
        words = " ".join(texts[fits.argmax()].split()).rstrip(".!, ")
        return f"“{words if len(words) <= _LONGEST else words[: _LONGEST - 1] + '…'}”"


def read_bank(side: Side) -> Bank:
    """Return the model-written bank, whose lines are `[Heading]` and `Name | wording | wording`."""
    bank: Bank = {}
    for section in Path(__file__).with_name(f"{side}_names.txt").read_text("utf-8").split("\n\n"):
        heading, *lines = section.splitlines()
        bank[heading.strip("[]")] = [line.split(" | ") for line in lines]
    return bank
