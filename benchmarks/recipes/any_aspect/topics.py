"""The topics of topics.txt: their names, and the words that point to them."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from absa_demo.text.tokens import word_keys


@dataclass(frozen=True)
class Topic:
    names: tuple[str, ...]
    cues: tuple[str, ...]
    kinds: frozenset[str]  # of review, where its cues count

    def wordings(self) -> list[str]:
        """Return the ways that a user might ask for it: each name alone, and with hints."""
        chooser = random.Random(self.names[0])
        hints = [cue for cue in self.cues if not cue.endswith("*")]
        hinted = [
            f"{name}: {', '.join(chooser.sample(hints, min(len(hints), chooser.randint(2, 5))))}"
            for name in self.names
            if hints
        ]
        return [self.names[0], *self.names, *hinted[:3]]


@cache
def topics() -> dict[str, Topic]:
    """Return every topic under its first name."""
    found, kinds = {}, frozenset[str]()
    for line in Path(__file__).with_name("topics.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            kinds = frozenset(line.strip("[]").split())
        elif line and not line.startswith("#"):
            names, _, cues = line.partition(": ")
            topic = Topic(tuple(names.split(" | ")), tuple(cues.split(", ")), kinds)
            found[topic.names[0]] = topic
    return found


@cache
def _topics_by_cue() -> dict[str, list[str]]:
    by_cue = defaultdict(list)
    for name, topic in topics().items():
        for cue in topic.cues:
            by_cue[" ".join(word_keys(cue.rstrip("*"))) + "*" * cue.endswith("*")].append(name)
    return dict(by_cue)


@cache
def _cued_by(phrase: str) -> list[str]:
    cues = [phrase, *(f"{phrase[:end]}*" for end in range(3, len(phrase) + 1))]
    within_last_word = (cue for cue in cues if cue.count(" ") == phrase.count(" "))
    return [name for cue in within_last_word for name in _topics_by_cue().get(cue, ())]


def find_cues(words: Sequence[str]) -> dict[str, set[int]]:
    """Return, for each topic that the words point to, the positions of those words."""
    found: dict[str, set[int]] = defaultdict(set)
    for start in range(len(words)):
        for end in range(start + 1, min(start + 3, len(words)) + 1):
            for name in _cued_by(" ".join(words[start:end])):
                found[name].update(range(start, end))
    return found
