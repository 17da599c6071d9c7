"""Teaches a sentence's vector to vote for the right name in the product's two trees of names.

The labellers named each issue freely. `filing.txt.gz`, which is model-labelled too, files those
names: a line is `side`, the free name and its places, with tabs between. A place is a name of the
tree or a `[Heading]`, and a name that no heading covers has none.
"""

import gzip
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from absa_demo import Analyzer
from absa_demo.issues.naming import FITS, NO_REASON, Names, Side, read_bank
from absa_demo.text.tokens import word_keys
from recipes.any_aspect.sentences import Says, Sentence

_WEIGHT, _TEMPERATURE = 0.4, 0.05


def read_places(side: Side) -> dict[str, list[str]]:
    content = gzip.decompress(Path(__file__).with_name("filing.txt.gz").read_bytes())
    lines = (line.split("\t") for line in content.decode().splitlines())
    return {name: places for own, name, *places in lines if own == side}


class Tree:
    """One side's names. They keep the vectors that `reader` gives them, so the space stays put."""

    def __init__(self, reader: Analyzer, side: Side) -> None:
        self._side, self._names, self._places = side, Names.of(reader, side), read_places(side)
        self._vectors = torch.from_numpy(self._names.vectors)
        starts, wordings = self._names.starts, np.arange(len(self._vectors))
        self._name_of_wording = torch.from_numpy(np.searchsorted(starts, wordings, "right") - 1)
        headings = np.array([f"[{heading}]" for heading in self._names.headings])
        self._keys = np.char.lower(np.stack([self._names.names, headings]))

    def sentences(self) -> list[Sentence]:
        """Return each wording as a lesson, since the product reads them with the trained model."""
        says = Says(float(self._side == "complaint"), float(self._side == "praise"))
        lines = (line for own in read_bank(self._side).values() for line in own)
        wordings = ((line[0], wording) for line in lines for wording in line)
        return [
            Sentence(tuple(word_keys(wording)), says=replace(says, name=name, vector=vector))
            for (name, wording), vector in zip(wordings, self._vectors, strict=True)
        ]

    def answers(self, says: Says) -> Tensor | None:
        """Return (2, names + 1) where the right names are, and their siblings. Last is "none"."""
        is_labelled = says.harm is not None and not says.specific
        if not (says.vector is not None if says.name else is_labelled):
            return None
        if says.complaint or says.praise:
            if self._side != ("complaint" if says.complaint else "praise"):
                return None
            places = self._places.get(says.name, [says.name or f"[{NO_REASON}]"])
        else:
            places = []
        right = np.isin(self._keys, [place.lower() for place in places]).any(0)
        siblings = np.isin(self._names.headings, self._names.headings[right])
        return torch.from_numpy(np.column_stack([[right, siblings], [not right.any()] * 2]))

    def loss(self, vectors: Tensor, says: Sequence[Says]) -> Tensor:
        """Return the cross-entropy of the votes, which are those of `Names.votes`."""
        answers = dict(enumerate(map(self.answers, says)))
        if not (known := {row: own for row, own in answers.items() if own is not None}):
            return torch.zeros(())
        cosines = vectors[list(known)] @ self._vectors.T
        nearest = cosines.new_full((len(known), len(self._names.names)), -1).scatter_reduce(
            1, self._name_of_wording.expand_as(cosines), cosines, "amax"
        )
        votes = functional.pad((nearest - FITS) / _TEMPERATURE, (0, 1)).log_softmax(-1)
        right = votes[:, None].masked_fill(~torch.stack(list(known.values())), -torch.inf)
        return -_WEIGHT * right.logsumexp(-1).mean(1).sum() / len(says)


def read_trees(reader: Analyzer) -> list[Tree]:
    return [Tree(reader, side) for side in get_args(Side)]
