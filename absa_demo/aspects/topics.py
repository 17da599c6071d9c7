"""The things that some English reviews talk about, as candidates for their aspects.

A topic is a noun or a pair of nouns: it follows "the" or the like and ends its phrase, as "battery"
does in "the battery is weak", and "great" in "the great view" does not. It is also judged now and
then, by "is" after it or an opinion before it, which "the door" in most reviews is not.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from absa_demo.aspects.domains import likeliest_list
from absa_demo.aspects.named import NamedAspect, ready_lists
from absa_demo.schema import word_key
from absa_demo.text.tokens import split_words
from absa_demo.text.words import content_lemmas, is_filler, lemma

_DETERMINERS = frozenset("the its their his her your our my this these".split())
_POINTERS = frozenset({"this", "these"})

_LINKING_VERBS = frozenset(
    "is was are were seems seemed feels felt looks looked works worked lasts lasted could".split()
)
_JUDGEMENTS = frozenset(
    """
    best worst better worse good bad great nice excellent amazing awesome perfect poor terrible
    awful horrible fine decent lovely wonderful fantastic superb beautiful weak strong
    """.split()
)

# Words that pass for topics by their grammar.
_OPINIONS = """
    okay ok love like hate favorite favourite problem issue trouble complaint
    lack waste shame pity mess joke disaster disappointment pleasure nightmare downside drawback
    pro con plus minus negative positive highlight fault flaw mistake expectation opinion review
    star rating recommendation improvement concern hype fun
"""
_VAGUE = """
    thing stuff way lot bit part kind sort type one two three first second third last next same only
    least rest other fact reason point idea case end beginning start middle top bottom front back
    side right left whole entire overall past future moment time minute hour day week weekend month
    year morning afternoon evening night today life world experience amount number level difference
    use need purchase item product unit place area home house new old original previous current
    latest former latter following main own people person everyone everything something anything
    nothing guy wife husband son daughter kid child children mom mum mother dad father family friend
    sister brother parent partner boyfriend girlfriend grandson granddaughter mind name visit trip
    money worth job work deal buy choice option gift addition value touch spot sense guess ever now
    lady girl man woman
"""
_THINGS_REVIEWED = """
    app application device phone laptop machine book novel movie film game class course hotel stay
    restaurant shop store company business bank airline hospital clinic salon spa school property
"""
_NOT_TOPICS = _JUDGEMENTS | frozenset((_OPINIONS + _VAGUE + _THINGS_REVIEWED).split())

_TOPICS_TRIED = 30
_MIN_REVIEWS = 3
_MIN_NOUN_SHARE, _MIN_JUDGED_SHARE = 0.12, 0.12  # of its uses
_MAX_POINTED_SHARE = 0.25  # "this app" is the thing reviewed, and no aspect of it
_MAX_CAPITAL_SHARE = 0.3  # above which it is a name
_BOUND_SHARE = 0.6  # of a word's uses; a word that is mostly in one pair gives way to the pair


@dataclass
class _Usage:
    spellings: Counter[str] = field(default_factory=Counter)
    reviews: set[int] = field(default_factory=set)
    as_noun: int = 0
    judged: int = 0
    pointed: int = 0
    determined: int = 0
    capitalised: int = 0

    @property
    def is_topic(self) -> bool:
        return (
            len(self.reviews) >= _MIN_REVIEWS
            and self.as_noun >= max(2, _MIN_NOUN_SHARE * self.spellings.total())
            and self.judged >= max(2, _MIN_JUDGED_SHARE * self.spellings.total())
            and self.determined > 0
            and self.pointed <= _MAX_POINTED_SHARE * self.determined
            and self.capitalised <= _MAX_CAPITAL_SHARE * self.determined
        )


def find_topics(texts: Sequence[str]) -> list[str]:
    """Return the texts' topics, those in the most reviews first."""
    usages: dict[tuple[str, ...], _Usage] = defaultdict(_Usage)
    for review, text in enumerate(texts):
        for before, phrase, after in _phrases(text):
            words = list(map(word_key, phrase))
            usage = usages[tuple(map(lemma, words))]
            usage.spellings[" ".join(words)] += 1
            usage.reviews.add(review)
            ends_phrase = (is_filler(after) and after != "-") or after in _LINKING_VERBS
            is_judged = before in _JUDGEMENTS and ends_phrase
            usage.as_noun += is_judged or (before in _DETERMINERS and ends_phrase)
            usage.judged += is_judged or after in _LINKING_VERBS
            if before in _DETERMINERS:
                usage.determined += 1
                usage.pointed += before in _POINTERS
                usage.capitalised += phrase[0][0].isupper() and not phrase[0].isupper()
    topics = {key: usage for key, usage in usages.items() if usage.is_topic}
    for pair in [key for key in topics if len(key) > 1]:
        for word in pair:
            if len(usages[pair].reviews) >= _BOUND_SHARE * len(usages[word,].reviews):
                topics.pop((word,), None)
    ranked = sorted(topics.values(), key=lambda usage: -len(usage.reviews))
    return [usage.spellings.most_common(1)[0][0] for usage in ranked]


def _phrases(text: str) -> Iterator[tuple[str, list[str], str]]:
    """Yield each word or pair of words that could be a topic, between its two neighbours."""
    words = [".", *(text[start:end] for start, end in split_words(text)), "."]
    keys = list(map(word_key, words))
    usable = [
        key.isalpha() and len(key) > 1 and not is_filler(key) and lemma(key) not in _NOT_TOPICS
        for key in keys
    ]
    for at in range(1, len(words) - 1):
        if usable[at]:
            yield keys[at - 1], words[at : at + 1], keys[at + 1]
            if usable[at + 1]:
                yield keys[at - 1], words[at : at + 2], keys[at + 2]


class Candidates(NamedTuple):
    """The aspects that are worth trying on some reviews."""

    listed: Sequence[NamedAspect]  # the ready list that the reviews look like
    further: Sequence[NamedAspect]  # from the other lists, and then the reviews' own topics


def find_candidates(texts: Sequence[str]) -> Candidates:
    """Return the candidates. A topic that another list has as an aspect borrows its hints."""
    ready = likeliest_list(texts)
    listed = ready.aspects if ready else ()
    taken = {word for aspect in listed for word in content_lemmas(str(aspect))}
    topics = [topic for topic in find_topics(texts) if not content_lemmas(topic) <= taken]

    counts = Counter(word for text in texts for word in content_lemmas(text))
    known = [a for other in ready_lists().values() if other is not ready for a in other.aspects]
    borrowed, own = [], []
    for topic in topics[:_TOPICS_TRIED]:
        if namesakes := [a for a in known if content_lemmas(a.name) == content_lemmas(topic)]:
            trimmed = [_with_hints_in_use(aspect, counts) for aspect in namesakes]
            borrowed.append(max(trimmed, key=lambda aspect: len(aspect.hints)))
        else:
            own.append(NamedAspect(topic))
    return Candidates(listed, [*borrowed, *own])


def _with_hints_in_use(aspect: NamedAspect, counts: Counter[str]) -> NamedAspect:
    hints = (
        hint for hint in aspect.hints if all(counts[word] > 1 for word in content_lemmas(hint))
    )
    return NamedAspect(aspect.name, tuple(hints))
