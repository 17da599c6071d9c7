"""The topics that training asks about: their names, and the words that point to them."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from absa_demo.text.tokens import word_keys
from recipes.any_aspect import bank

WRITTEN = "written"  # the name and the kind of the set that is made from domains.txt
_POLARITIES = {"+": "positive", "-": "negative"}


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


@dataclass(frozen=True)
class Domain:
    nouns: tuple[str, ...]  # for the thing reviewed
    topics: tuple[str, ...]
    sentences: tuple[tuple[str, str, str], ...]  # each a topic, a polarity and a text


def _sections(file: str) -> dict[str, list[str]]:
    """Return the lines under each heading."""
    sections: dict[str, list[str]] = {}
    for line in Path(__file__).with_name(file).read_text("utf-8").splitlines():
        if line.startswith("["):
            lines = sections.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            lines.append(line)
    return sections


def _topic(line: str, kinds: Sequence[str]) -> Topic:
    names, _, cues = line.partition(": ")
    return Topic(tuple(names.split(" | ")), tuple(cues.split(", ")), frozenset(kinds))


def _written_name(heading: str, line: str) -> str:
    return f"{heading}: {_topic(line, ()).names[0]}"


def _aspects_of(domain: bank.Domain) -> dict[str, Topic]:
    """Each is also asked for with the domain's noun, which must not make it match everything."""
    noun = domain.name.split()[0].rpartition("/")[2].replace("-", " ")
    return {
        domain.topic(key): Topic((*names, f"{noun} {names[0]}"), (), frozenset([domain.name]))
        for key, names in domain.aspects.items()
    }


@cache
def topics() -> dict[str, Topic]:
    """Return every topic under its first name, after its heading if it is of one domain."""
    found: dict[str, Topic] = {}
    for domain in (*bank.written_domains(), *bank.labelled_domains()):
        found |= _aspects_of(domain)
    for heading, lines in _sections("topics.txt").items():
        found |= {t.names[0]: t for t in (_topic(line, heading.split()) for line in lines)}
    for heading, lines in _sections("domains.txt").items():
        for line in lines:
            found[_written_name(heading, line)] = _topic(line.split("; ")[0], [WRITTEN])
    return found


def domains() -> list[Domain]:
    return [
        Domain(
            nouns=tuple(heading.split(", ")),
            topics=tuple(_written_name(heading, line) for line in lines),
            sentences=tuple(
                (_written_name(heading, line), _POLARITIES[text[0]], text[2:])
                for line in lines
                for text in line.split("; ")[1:]
            ),
        )
        for heading, lines in _sections("domains.txt").items()
    ]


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
