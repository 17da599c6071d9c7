"""The aspects that are worth trying on some reviews, chosen by their words alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from absa_demo.aspects.domains import likeliest_list
from absa_demo.aspects.ready import ReadyList, ready_lists
from absa_demo.aspects.syntax import MAX_ASPECTS, NamedAspect
from absa_demo.aspects.topics import find_topics, singular
from absa_demo.text.stop_words import is_filler
from absa_demo.text.tokens import word_keys

_TOPICS_TRIED = 40


@dataclass(frozen=True)
class Candidates:
    """Aspects with distinct names, from the most trusted source to the least."""

    listed: Sequence[NamedAspect]  # the ready list that the reviews look like
    borrowed: Sequence[NamedAspect]  # from the other lists
    own: Sequence[NamedAspect]  # topics of the reviews

    @property
    def aspects(self) -> list[NamedAspect]:
        return [*self.listed, *self.borrowed, *self.own][:MAX_ASPECTS]


def stems(text: str) -> frozenset[str]:
    """Return the words of a text that carry meaning, each in the singular."""
    return frozenset(singular(word) for word in word_keys(text) if not is_filler(word))


def find_candidates(texts: Sequence[str]) -> Candidates:
    """Return the candidates for English reviews."""
    ready = likeliest_list(texts)
    listed = ready.aspects if ready else ()
    taken = {stems(phrase) for aspect in listed for phrase in (aspect.name, *aspect.hints)}
    taken |= {frozenset({word}) for aspect in listed for word in stems(aspect.name)}
    # "Hotel" is in most reviews of one, and is no aspect of it.
    subjects = stems(ready.description) if ready else frozenset()
    topics = [t for t in find_topics(texts) if stems(t) not in taken and not stems(t) <= subjects]
    topics = topics[:_TOPICS_TRIED]

    counts = Counter(word for text in texts for word in stems(text))
    borrowed = {}
    for topic in topics:
        if options := [a for a in _other_aspects(ready) if stems(a.name) == stems(topic)]:
            trimmed = [_with_hints_in_use(aspect, counts) for aspect in options]
            borrowed[topic] = max(trimmed, key=lambda aspect: len(aspect.hints))
    own = [NamedAspect(topic) for topic in topics if topic not in borrowed]
    return Candidates(listed, list(borrowed.values()), own)


def _other_aspects(ready: ReadyList | None) -> Iterator[NamedAspect]:
    return (a for other in ready_lists().values() if other is not ready for a in other.aspects)


def _with_hints_in_use(aspect: NamedAspect, counts: Counter[str]) -> NamedAspect:
    hints = (hint for hint in aspect.hints if all(counts[word] > 1 for word in stems(hint)))
    return NamedAspect(aspect.name, tuple(hints))
