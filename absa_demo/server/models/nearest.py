"""A word's nearest known words, for one of a visitor's models."""

from typing import NamedTuple

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.words import WordFilter, rank_words
from absa_demo.explain.neighbours import Neighbours
from absa_demo.schema import InputError
from absa_demo.server.visitor import Visitor

_LONGEST_WORD = 60


class NearestWords(NamedTuple):
    in_meaning: list[str]
    in_spelling: list[str]


def nearest_words(visitor: Visitor, model: str, result: Analysis, word: str) -> NearestWords:
    """Return none if the model cannot be had: its stored results can be read without it."""
    models, word = visitor.models, word[:_LONGEST_WORD]

    def make() -> Neighbours:
        analyzer = models.get(model)
        if not analyzer.takes_names:
            return Neighbours(analyzer)
        core = rank_words(
            (result.whole or result).word_index.table(WordFilter()), "significant", None
        )
        return Neighbours(analyzer, core["word"][core["seen"]].tolist())

    try:
        key = models.selection_key, visitor.analyses.key([model])
        neighbours = visitor.workspace.cached(f"neighbours {models.place(model)}", key, make)
        return NearestWords(neighbours.in_meaning(word), neighbours.in_spelling(word))
    except InputError:
        return NearestWords([], [])
