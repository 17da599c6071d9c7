"""The terms that the restaurant sets label, such as "pad thai", and sentences with one hidden."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from absa_demo.text.tokens import fingerprint, word_keys
from absa_demo.text.words import is_filler
from recipes.any_aspect.reading import read_set
from recipes.restaurant_data import five_aspects

HIDDEN = "<hidden>"  # no vocabulary has this word
_SETS = ("restaurants-2014", "restaurants-2016-sentences", "memd-restaurants")
_ASPECTS = ("food", "service", "ambience")  # the others seldom have a term
_LONGEST = 4  # words
_OFTEN = 10  # a term that is labelled more often is hidden less, as new words are seldom "food"

Phrase = tuple[str, ...]


class Term(NamedTuple):
    aspect: str
    labelled: int  # how often


class Place(NamedTuple):
    aspect: str
    start: int
    end: int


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
    """Yield the spans from left to right, and the longest first."""
    for start in range(length):
        yield from ((start, end) for end in range(min(start + _LONGEST, length), start, -1))


def find_terms(
    keys: Sequence[str], terms: dict[Phrase, Term], aspects: Collection[str]
) -> list[Place]:
    """Return where a sentence has terms of the aspects that it talks about."""
    places: list[Place] = []
    for start, end in _spans(len(keys)):
        term = terms.get(tuple(keys[start:end]))
        if term and term.aspect in aspects and (not places or start >= places[-1].end):
            places.append(Place(term.aspect, start, end))
    return places


def hide_term(
    keys: list[str], places: list[Place], terms: dict[Phrase, Term], chooser: random.Random
) -> tuple[list[str], Place] | None:
    """Return the sentence with an unknown word for one term, and that word's place."""
    aspect, start, end = chooser.choice(places)
    if chooser.random() > _OFTEN / terms[tuple(keys[start:end])].labelled:
        return None
    if chooser.random() < 0.25:  # as in "chicken xacuti"
        start = end - 1
    hidden = [HIDDEN] * chooser.choice((1, 1, 1, 1, 2))
    return keys[:start] + hidden + keys[end:], Place(aspect, start, start + len(hidden))
