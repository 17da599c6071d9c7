"""Training sentences: what each mentions, on which words, and what it is known not to mention."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from torch import Tensor

from absa_demo.schema import is_word, word_key
from absa_demo.text.tokens import fingerprint, split_sentences, word_keys
from recipes.any_aspect.reading import Opinion, Text, names_of, read_lines, read_set
from recipes.any_aspect.sets import OPOSUM, VALIDATION, LabelledSet
from recipes.any_aspect.topics import find_cues, topics

POLARITIES = ("negative", "neutral", "positive")
_MAX_WORDS, _MAX_TERM_WORDS, _MAX_JOINED_WORDS = 40, 3, 14
_NO_TOPIC = {"it", "this", "they", "them", "these", "he", "she", "one", "product", "item", "thing"}
_NEVER_TRAINED = ("dimabsa-restaurant", *OPOSUM, *VALIDATION)
_TESTED_IN_PART = (
    "restaurants-2014",
    "restaurants-2015",
    "restaurants-2016-sentences",
    "memd-restaurants",
    "mams",
    "oats-hotels",
    "gerest-restaurant-de",
    "bdci18-cars-zh",
)


@dataclass(frozen=True)
class Mention:
    polarity: str | None  # None where it is unknown, or where opinions clash
    topic_words: frozenset[int]
    opinion_words: frozenset[int]

    @property
    def marked(self) -> frozenset[int]:
        return self.topic_words | self.opinion_words


@dataclass(frozen=True)
class Says:
    """The right `Meaning` of a sentence. What nobody has labelled is None."""

    complaint: float | None = None
    praise: float | None = None
    specific: float | None = None
    harm: str | None = None  # one of HARMS, or "" for no harm
    name: str = ""  # of what is wrong or, with no complaint, of what is loved
    vector: Tensor | None = None


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]
    topics: dict[str, Mention] = field(default_factory=dict)
    terms: dict[str, Mention] = field(default_factory=dict)  # its own words for what it judges
    absent: frozenset[str] = frozenset()  # topics that its labellers looked for and did not find
    unsure: frozenset[str] = frozenset()  # topics that it may or may not mention
    says: Says = field(default_factory=Says)
    clean_words: tuple[str, ...] = ()  # the words before any slips were put in


def held_out(data: Path, sets: Sequence[LabelledSet]) -> set[str]:
    """Return the fingerprints of every validation and test text, and of their sentences."""
    texts = [text for name in _NEVER_TRAINED for text in read_set(data, name)]
    for name in {*_TESTED_IN_PART, *(each.name for each in sets if "-2016-" in each.name)}:
        texts += [text for text in read_set(data, name) if text.split != "train"]
    whole = [text.text for text in texts]
    whole += [
        row["text"] for path in (data / "complaints").glob("*.gz") for row in read_lines(path)
    ]
    parts = [text[s[0][0] : s[-1][1]] for text in whole for s in split_sentences(text)]
    return set(map(fingerprint, whole + parts))


def training_sentences(
    data: Path, sets: Sequence[LabelledSet], taken: set[str]
) -> dict[str, list[Sentence]]:
    """Return each set's sentences, but none whose fingerprint is taken."""
    found = {}
    for each in sets:
        sentences = []
        for text in read_set(data, each.name):
            if fingerprint(text.text) in taken:
                continue
            # A few reviews of other things speak of hotels, which must stay unseen until reported.
            if each.kind != "hotel" and "hotel" in text.text.lower():
                continue
            sentences += [
                sentence
                for sentence in _sentences_of(text, each)
                if fingerprint("".join(sentence.words)) not in taken
            ]
        found[each.name] = sentences
    return found


def _sentences_of(text: Text, source: LabelledSet) -> Iterator[Sentence]:
    parts = [word_keys(text.text)]
    if source.reviews:
        # The splitter needs capitals, which some sets have lost.
        lines = text.text.replace(" . ", " .\n ").replace(" ! ", " !\n ")
        parts = [[word_key(lines[a:b]) for a, b in part] for part in split_sentences(lines)]
    is_complete = True  # whether every opinion has found its sentence
    placed: list[list[Opinion]] = [[] for _ in parts]
    unplaced: set[str] = set()
    for opinion in text.opinions:
        homes = [i for i, part in enumerate(parts) if _find(part, opinion.words or opinion.term)]
        if len(homes) > 1:
            homes = [i for i in homes if _find(parts[i], opinion.term)]
        if len(parts) == 1 or len(homes) == 1:
            placed[homes[0] if homes else 0].append(opinion)
        else:
            unplaced.update(names_of(opinion, source.categories))
            is_complete = False
    for words, opinions in zip(parts, placed, strict=True):
        if len(words) <= _MAX_WORDS and any(map(is_word, words)):
            sentence = _label(words, opinions, unplaced, source)
            polarities = [] if source.noisy else [opinion.polarity for opinion in opinions]
            yield replace(sentence, says=says_of(polarities, is_complete))


def says_of(polarities: Collection[str | None], is_complete: bool = True) -> Says:
    """Labellers pass over complaints that name no aspect, so no opinion at all proves nothing."""
    complains, praises = "negative" in polarities, "positive" in polarities
    if not (complains or praises) or "conflict" in polarities:
        return Says()
    otherwise = 0.0 if is_complete else None
    return Says(complains or otherwise, praises or otherwise, harm=None if complains else "")


def _find(words: Sequence[str], phrase: str | None) -> frozenset[int]:
    """Return the positions of a phrase's first occurrence, or none."""
    wanted = word_keys(phrase or "")
    for start in range(len(words) - len(wanted) + 1):
        if list(words[start : start + len(wanted)]) == wanted:
            return frozenset(range(start, start + len(wanted)))
    return frozenset()


def _label(
    words: list[str], opinions: list[Opinion], unplaced: set[str], source: LabelledSet
) -> Sentence:
    cues = find_cues(words)
    mentions = [
        Mention(
            polarity=each.polarity if each.polarity in POLARITIES and not source.noisy else None,
            topic_words=_find(words, each.term),
            opinion_words=_find(words, each.words),
        )
        for each in opinions
    ]
    by_topic, by_term = defaultdict(list), defaultdict(list)
    for opinion, mention in zip(opinions, mentions, strict=True):
        for name in names_of(opinion, source.categories):
            # "Expensive" says that the topic is the price, better than the term "wine" does.
            topic_words = frozenset(cues.get(name) or mention.topic_words)
            by_topic[name].append(replace(mention, topic_words=topic_words))
        term = " ".join(words[position] for position in sorted(mention.topic_words))
        if 0 < len(mention.topic_words) <= _MAX_TERM_WORDS and term not in _NO_TOPIC:
            by_term[term].append(mention)
    for name, positions in cues.items():
        if name not in source.categories and source.kind in topics()[name].kinds:
            by_topic[name] += _cued_mentions(frozenset(positions), mentions)
    mentioned = {name: _merge(found) for name, found in by_topic.items() if found}
    unsure = frozenset((cues.keys() | unplaced) - mentioned.keys())
    absent = source.categories.keys() - mentioned.keys() - unplaced
    if source.noisy:
        absent -= unsure
    return Sentence(
        words=tuple(words),
        topics=mentioned,
        terms={term: _merge(found) for term, found in by_term.items()},
        absent=frozenset(absent),
        unsure=unsure - absent,
    )


def _cued_mentions(cue: frozenset[int], mentions: list[Mention]) -> list[Mention]:
    """Return the opinions that a cue is part of or, where no words are marked, all of them."""
    around = [each for each in mentions if cue & each.marked]
    if not around and not any(each.opinion_words for each in mentions):
        around = mentions
    return [replace(each, topic_words=cue) for each in around]


def _merge(mentions: list[Mention]) -> Mention:
    polarities = {mention.polarity for mention in mentions}
    return Mention(
        polarity=polarities.pop() if len(polarities) == 1 else None,
        topic_words=frozenset().union(*(mention.topic_words for mention in mentions)),
        opinion_words=frozenset().union(*(mention.opinion_words for mention in mentions)),
    )


def joined_sentences(sentences: list[Sentence], count: int) -> list[Sentence]:
    """Join short praise to a short complaint, which teaches whose opinion is whose."""
    short = defaultdict(list)
    for sentence in sentences:
        polarities = {mention.polarity for mention in sentence.topics.values()}
        if len(polarities) == 1 and 2 < len(sentence.words) <= _MAX_JOINED_WORDS:
            short[polarities.pop()].append(sentence)
    if not short["positive"] or not short["negative"]:
        return []
    chooser, joined = random.Random(count), []
    for _ in range(count):
        pair = [chooser.choice(short["positive"]), chooser.choice(short["negative"])]
        chooser.shuffle(pair)
        first, second = pair
        link = chooser.choice([(",", "but"), ("but",), (",",), ("and",), (",", "although")])
        if not (first.topics.keys() | first.unsure) & (second.topics.keys() | second.unsure):
            joined.append(_join(first, link, second))
    return joined


def _join(first: Sentence, link: tuple[str, ...], second: Sentence) -> Sentence:
    opening = (*(first.words if is_word(first.words[-1]) else first.words[:-1]), *link)

    def moved(mentions: dict[str, Mention]) -> dict[str, Mention]:
        return {
            name: Mention(
                polarity=mention.polarity,
                topic_words=frozenset(len(opening) + at for at in mention.topic_words),
                opinion_words=frozenset(len(opening) + at for at in mention.opinion_words),
            )
            for name, mention in mentions.items()
        }

    complaint = first.says if first.says.complaint else second.says
    terms = first.terms | moved(second.terms)
    return Sentence(
        words=(*opening, *second.words),
        topics=first.topics | moved(second.topics),
        terms={term: terms[term] for term in first.terms.keys() ^ second.terms.keys()},
        absent=first.absent & second.absent,
        unsure=first.unsure | second.unsure,
        says=replace(complaint, praise=1.0) if complaint.complaint else Says(),
    )
