"""Names a group of sentences: from the bank of names if one fits, or else in their own words."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from absa_demo.inference.analyzer import Analyzer

Vectors = NDArray[np.float32]
Side = Literal["complaint", "praise"]

_SIGNS = {"complaint": "-", "praise": "+"}  # that start a line of names.txt
_FITS = 0.72  # the least cosine of a name with a group's centre
_COST_PER_CHARACTER, _LONGEST = 0.003, 70

_by_encoder: WeakKeyDictionary[object, dict[Side, "Names"]] = WeakKeyDictionary()


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    return scaled


@dataclass(frozen=True)
class Names:
    names: Sequence[str]
    vectors: Vectors

    @classmethod
    def of(cls, analyzer: Analyzer, side: Side) -> "Names":
        """Return the bank's names, with the vectors that this model gives them."""
        known = _by_encoder.setdefault(analyzer.checkpoint.network.encoder, {})
        if side not in known:
            lines = Path(__file__).with_name("names.txt").read_text("utf-8").splitlines()
            names = [line[2:] for line in lines if line.startswith(_SIGNS[side])]
            known[side] = cls(names, analyzer.vectors(names))
        return known[side]

    def choose(self, texts: Sequence[str], vectors: Vectors) -> str:
        """Return a name for these sentences."""
        centre = unit(vectors.sum(0))
        fits = self.vectors @ centre
        if fits.max(initial=0) >= _FITS:
            return self.names[fits.argmax()]
        lengths = np.array(list(map(len, texts)))
        typical = texts[(vectors @ centre - _COST_PER_CHARACTER * lengths).argmax()]
        words = " ".join(typical.split()).rstrip(".!")
        return f"“{words if len(words) <= _LONGEST else words[: _LONGEST - 1] + '…'}”"
