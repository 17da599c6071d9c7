"""New sentences made by a program from the training ones, for a teacher to label.

Unlabelled reviews come from other sites and years than the labelled ones. Variations keep the
labelled sentences' style, and bring in words that no review at hand uses.
"""

import random
import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from absa_demo.text.tokens import fingerprint
from absa_demo.text.vocabulary import WordVectors
from absa_demo.text.words import is_filler

_CLAUSE_BREAK = re.compile(r"\s*[,;(]\s+|\s+(?:-+|and|but|because|though)\s+")
_WORD = re.compile(r"(?<![\w'’])[A-Za-z]{3,}(?![\w'’])")
_LINKS = (", ", ", and ", " and ", ", but ", " but ")
_NEIGHBOURS = 40
_SWAP_CHANCE = 0.35
_LONGEST = 25  # words


def variations(
    texts: Sequence[str], vectors: WordVectors, taken: set[str], count: int
) -> list[str]:
    """Return texts, clauses and spliced clauses, with some words swapped for similar ones."""
    chooser = random.Random(0)
    rows = {word: row for row, word in enumerate(vectors.words)}
    directions = vectors.table / (np.linalg.norm(vectors.table, axis=1, keepdims=True) + 1e-9)

    @cache
    def neighbours(word: str) -> list[str]:
        nearest = np.argsort(-(directions @ directions[rows[word]]), kind="stable")
        return [vectors.words[row] for row in nearest[1 : _NEIGHBOURS + 1]]

    def swap(match: re.Match[str]) -> str:
        word = match[0].lower()
        if word not in rows or is_filler(word) or chooser.random() > _SWAP_CHANCE:
            return match[0]
        return chooser.choice(neighbours(word))

    def clause() -> str:
        parts = _CLAUSE_BREAK.split(chooser.choice(texts))
        return chooser.choice([part for part in parts if part.count(" ") > 1] or parts).rstrip(".!")

    forms = (
        lambda: chooser.choice(texts),
        lambda: f"{clause()}.",
        lambda: f"{clause()}{chooser.choice(_LINKS)}{clause()}.",
    )
    made: dict[str, str] = {}
    while len(made) < count:
        text = _WORD.sub(swap, chooser.choices(forms, (2, 1, 1))[0]())
        key = fingerprint(text)
        if key and key not in taken and len(text.split()) <= _LONGEST:
            made.setdefault(key, text[0].upper() + text[1:])
    return list(made.values())
