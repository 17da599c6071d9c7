"""The aspects that are worth trying on some reviews, chosen by their words alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from absa_demo.aspects.domains import likeliest_list
from absa_demo.aspects.ready import ReadyList, ready_lists
from absa_demo.aspects.syntax import NamedAspect
from absa_demo.aspects.topics import content_lemmas, find_topics

_TOPICS_TRIED = 30


class Candidates(NamedTuple):
    """Aspects with distinct names."""

    listed: Sequence[NamedAspect]  # the ready list that the reviews look like
    further: Sequence[NamedAspect]  # from the other lists, and then the reviews' own topics


def find_candidates(texts: Sequence[str]) -> Candidates:
    """Return the candidates for English reviews."""
    ready = likeliest_list(texts)
    listed = ready.aspects if ready else ()
    taken = {word for aspect in listed for word in content_lemmas(str(aspect))}
    topics = [topic for topic in find_topics(texts) if not content_lemmas(topic) <= taken]

    counts = Counter(word for text in texts for word in content_lemmas(text))
    borrowed, own = [], []
    for topic in map(NamedAspect, topics[:_TOPICS_TRIED]):
        if options := [
            a for a in _other_aspects(ready) if content_lemmas(a.name) == content_lemmas(topic.name)
        ]:
            trimmed = [_with_hints_in_use(aspect, counts) for aspect in options]
            borrowed.append(max(trimmed, key=lambda aspect: len(aspect.hints)))
        else:
            own.append(topic)
    return Candidates(listed, [*borrowed, *own])


def _other_aspects(ready: ReadyList | None) -> Iterator[NamedAspect]:
    return (a for other in ready_lists().values() if other is not ready for a in other.aspects)


def _with_hints_in_use(aspect: NamedAspect, counts: Counter[str]) -> NamedAspect:
    hints = (
        hint for hint in aspect.hints if all(counts[word] > 1 for word in content_lemmas(hint))
    )
    return NamedAspect(aspect.name, tuple(hints))
