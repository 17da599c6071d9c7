"""Sentences about the domains of domains.txt, made by putting their terms into real sentences."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from absa_demo.schema import is_word
from absa_demo.text.tokens import word_keys
from recipes.any_aspect.sentences import Mention, Sentence, says_of
from recipes.any_aspect.topics import WRITTEN, Domain, domains, find_cues, topics

_SENTENCES_A_DOMAIN, _COPIES_OF_WRITTEN, _MAX_FRAME_WORDS = 400, 2, 22
_GENERAL_IN_KINDS = 5  # a word that so many kinds of review use fits any other too
_THINGS_REVIEWED = frozenset("place restaurant product laptop computer phone app salon".split())
_ABOUT_THE_WHOLE, _NOUN_BEFORE_TERM = 0.25, 0.15


def written_sentences(by_kind: Mapping[str, Sequence[Sentence]]) -> list[Sentence]:
    """Return sentences for every domain, given the real ones of each kind of review."""
    of_parts, of_wholes = _frames(by_kind)
    chooser, made = random.Random(0), []
    for domain in domains():
        for _ in range(_SENTENCES_A_DOMAIN):
            frames = of_wholes if chooser.random() < _ABOUT_THE_WHOLE else of_parts
            made.append(_fill(chooser.choice(frames), domain, chooser))
        for topic, polarity, text in domain.sentences * _COPIES_OF_WRITTEN:
            mention = Mention(polarity, frozenset(), frozenset())
            made.append(_sentence([*word_keys(text), "."], {topic: mention}, domain))
    return made


def _frames(by_kind: Mapping[str, Sequence[Sentence]]) -> tuple[list[Sentence], list[Sentence]]:
    """Return the sentences that only their terms tie to a domain, and those with no term."""
    kinds = defaultdict(set)
    for kind, sentences in by_kind.items():
        for word in {word for sentence in sentences for word in sentence.words}:
            kinds[word].add(kind)
    of_parts, of_wholes = [], []
    for sentence in {s.words: s for sentences in by_kind.values() for s in sentences}.values():
        slots = {at for mention in sentence.terms.values() for at in mention.topic_words}
        rest = [w for at, w in enumerate(sentence.words) if at not in slots and is_word(w)]
        is_general = all(len(kinds[w]) >= _GENERAL_IN_KINDS or w in _THINGS_REVIEWED for w in rest)
        if not is_general or len(sentence.words) > _MAX_FRAME_WORDS or _has_real_cue(rest):
            continue
        if sentence.terms.keys() - _THINGS_REVIEWED:
            of_parts.append(sentence)
        elif not sentence.topics and _THINGS_REVIEWED.intersection(sentence.words):
            of_wholes.append(sentence)
    return of_parts, of_wholes


def _has_real_cue(words: list[str]) -> bool:
    return any(WRITTEN not in topics()[name].kinds for name in find_cues(words))


def _fill(frame: Sentence, domain: Domain, chooser: random.Random) -> Sentence:
    """Replace each term with one of another topic, and the thing reviewed with the domain's."""
    new = [
        word_keys(chooser.choice(domain.nouns)) if word in _THINGS_REVIEWED else [word]
        for word in frame.words
    ]
    slots = [mention for term, mention in frame.terms.items() if term not in _THINGS_REVIEWED]
    chosen = dict(zip(chooser.sample(domain.topics, len(domain.topics)), slots, strict=False))
    for topic, slot in chosen.items():
        for at in slot.topic_words:
            new[at] = []
        noun = domain.nouns[0] * (chooser.random() < _NOUN_BEFORE_TERM)
        new[min(slot.topic_words)] = word_keys(f"{noun} {chooser.choice(topics()[topic].cues)}")
    origins = [at for at, words in enumerate(new) for _ in words]

    def moved(positions: Iterable[int]) -> frozenset[int]:
        return frozenset(at for at, origin in enumerate(origins) if origin in positions)

    mentions = {
        topic: Mention(slot.polarity, moved(slot.topic_words), moved(slot.opinion_words))
        for topic, slot in chosen.items()
    }
    return _sentence([word for words in new for word in words], mentions, domain)


def _sentence(words: list[str], mentions: dict[str, Mention], domain: Domain) -> Sentence:
    unsure = frozenset(find_cues(words).keys() - mentions.keys())
    absent = frozenset(domain.topics) - mentions.keys() - unsure
    says = says_of([mention.polarity for mention in mentions.values()], is_complete=False)
    return Sentence(tuple(words), mentions, absent=absent, unsure=unsure, says=says)
