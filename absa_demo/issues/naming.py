"""Names a group of sentences: from the bank of names if one fits, or else in their own words."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from absa_demo.inference.analyzer import Analyzer
from absa_demo.text.cleaning import clean

Vectors = NDArray[np.float32]
Side = Literal["complaint", "praise"]

_FITS = 0.6  # the least cosine of a name with a group's centre, after its costs
# "Expensive tickets" lies near every complaint of price. So the more a name claims, the more it
# costs: in itself, and if the sentences do not use its words.
_COSTS = {"broad": (-0.05, 0.02), "common": (0.0, 0.06), "narrow": (0.025, 0.18)}
_USED_BY, _STEM = 0.12, 4  # a word is used if this share of the sentences has its first letters
_CANDIDATES = 30
_LIKE_A_NAME, _COST_PER_CHARACTER, _LONGEST = 0.4, 0.003, 70  # for choosing a quote

_by_encoder: WeakKeyDictionary[object, dict[Side, "Names"]] = WeakKeyDictionary()


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    return scaled


@dataclass(frozen=True)
class Names:
    names: Sequence[str]
    vectors: Vectors
    breadths: Mapping[str, str] = field(default_factory=dict)  # a name that is not here is broad

    @classmethod
    def of(cls, analyzer: Analyzer, side: Side) -> "Names":
        """Return the bank's names, with the vectors that this model gives them."""
        known = _by_encoder.setdefault(analyzer.checkpoint.network.encoder, {})
        if side not in known:
            breadths = bank_names(side)
            known[side] = cls(list(breadths), analyzer.vectors(list(breadths)), breadths)
        return known[side]

    def fitting(self, texts: Sequence[str], centre: Vectors) -> list[str]:
        """Return the names that fit a group of sentences, the best first."""
        uses = Counter(stem for text in texts for stem in stems(text))
        cosines, fits = self.vectors @ centre, {}
        for row in np.argsort(-cosines, kind="stable")[:_CANDIDATES]:
            name = self.names[row]
            cost, cost_if_unused = _COSTS[self.breadths.get(name, "broad")]
            unused = fmean(uses[stem] < _USED_BY * len(texts) for stem in stems(name))
            fits[name] = cosines[row] - cost - cost_if_unused * unused
        return sorted((name for name in fits if fits[name] >= _FITS), key=lambda name: -fits[name])

    def choose(self, texts: Sequence[str], vectors: Vectors, taken: Collection[str] = ()) -> str:
        """Return the best name that is not taken, or else a short, typical sentence in quotes."""
        centre = unit(vectors.sum(0))
        if free := [name for name in self.fitting(texts, centre) if name not in taken]:
            return free[0]
        # A sentence that lies near any name states a problem, and not only a feeling.
        fits = vectors @ centre + _LIKE_A_NAME * (vectors @ self.vectors.T).max(1, initial=0)
        fits -= _COST_PER_CHARACTER * np.array(list(map(len, texts)))
        words = " ".join(clean(texts[fits.argmax()], ["en"]).text.split()).rstrip(".!, ")
        return f"“{words if len(words) <= _LONGEST else words[: _LONGEST - 1] + '…'}”"


def bank_names(side: Side) -> dict[str, str]:
    """Return the names of names.txt, each with its breadth."""
    content = Path(__file__).with_name("names.txt").read_text("utf-8")
    return {
        name: breadth
        for breadth in _COSTS
        for name in content.split(f"[{breadth} {side}]\n")[1].split("\n\n")[0].splitlines()
    }


def stems(text: str) -> set[str]:
    """Return the first letters of each word, so that "waited" and "waits" are equal."""
    return {word[:_STEM].rstrip("s") for word in re.findall(r"\w+", text.lower())}
