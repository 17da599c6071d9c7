"""The terms that the restaurant sets label, such as "pad thai"."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from absa_demo.text.tokens import fingerprint, word_keys
from absa_demo.text.words import is_filler
from recipes.any_aspect.reading import read_set
from recipes.restaurant_data import five_aspects

_SETS = ("restaurants-2014", "restaurants-2016-sentences", "memd-restaurants")
_ASPECTS = ("food", "service", "ambience")  # the others seldom have a term
_LONGEST = 4  # words

Phrase = tuple[str, ...]


class Term(NamedTuple):
    aspect: str
    labelled: int  # how often


def read_terms(data: Path, held_out: set[str]) -> dict[Phrase, Term]:
    """Return the phrases that are mostly labelled as a term, and mostly of one aspect."""
    aspects: dict[Phrase, Counter[str]] = defaultdict(Counter)
    uses: Counter[Phrase] = Counter()
    texts = {fingerprint(t.text): t for s in _SETS for t in read_set(data, s) if t.split == "train"}
    for text in (text for key, text in texts.items() if key not in held_out):
        keys = word_keys(text.text)
        uses.update(tuple(keys[start:end]) for start, end in _spans(len(keys)))
        # SemEval-2014 does not link terms to categories, so only a lone category tells.
        named = {five_aspects(each.category) for each in text.opinions if each.category}
        for opinion in text.opinions:
            own = {five_aspects(opinion.category)} if opinion.category else named
            if opinion.term and len(own) == 1:
                aspects[tuple(word_keys(opinion.term))].update(own)
    terms = {phrase: Term(*counts.most_common(1)[0]) for phrase, counts in aspects.items()}
    return {
        phrase: term
        for phrase, term in terms.items()
        if term.aspect in _ASPECTS
        and term.labelled >= 0.6 * aspects[phrase].total()
        and 0 < uses[phrase] <= 5 * term.labelled
        and all(word.isalpha() for word in phrase)
        and not is_filler(phrase[-1])
    }


def _spans(length: int) -> Iterator[tuple[int, int]]:
    """Yield the start and end of every run of words that is short enough to be a term."""
    for start in range(length):
        yield from ((start, end) for end in range(start + 1, min(start + _LONGEST, length) + 1))
