"""Chooses quotes: specific, recent, and unlike each other."""

from collections.abc import Set

from absa_demo.analysis.corpus import Passage
from absa_demo.aspects.candidates import stems
from absa_demo.issues.index import IssueIndex, Numbers

_CANDIDATES = 25
_MAX_OVERLAP = 0.5  # of the shorter sentence's words


def choose_quotes(
    index: IssueIndex, sentences: Numbers, count: int, used: Set[str] = frozenset()
) -> list[Passage]:
    """Return up to `count` of the sentences, which come the best first. None is vague or `used`."""
    chosen: dict[int, frozenset[str]] = {}
    for sentence in sentences[index.is_quotable[sentences]][:_CANDIDATES].tolist():
        words = stems(index.text(sentence))
        if index.text(sentence) not in used and all(
            index.row_of[other] != index.row_of[sentence]
            and len(words & theirs) <= _MAX_OVERLAP * min(len(words), len(theirs))
            for other, theirs in chosen.items()
        ):
            chosen[sentence] = words
        if len(chosen) == count:
            break
    return index.passages(chosen)
