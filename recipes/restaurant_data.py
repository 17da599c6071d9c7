"""The restaurant sets, mapped to the five aspects of SemEval-2014 and cleared of overlaps."""

import json
import random
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from absa_demo.data.files.source import read_sources
from absa_demo.data.labels.examples import RawText, collect_examples
from absa_demo.data.labels.layouts.datasets import read_semeval
from absa_demo.data.labels.reading import read_examples
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE, Example
from absa_demo.text.tokens import fingerprint
from absa_demo.training.splits import hold_out

GENERAL = "anecdotes/miscellaneous"
_FROM_MAMS = {"menu": "food", "staff": "service", "place": "ambience", "miscellaneous": GENERAL}


@dataclass(frozen=True)
class Restaurants:
    training: list[Example]  # from 2014
    extra: list[Example]  # from 2016 and MEMD
    validation: dict[str, list[Example]]
    tests: dict[str, list[Example]]

    @property
    def described(self) -> str:
        return (
            f"Trained on {len(self.training):,} restaurant sentences of SemEval-2014 Task 4, and "
            f"{len(self.extra):,} of SemEval-2016 Task 5 (both Pontiki et al.) and MEMD-ABSA (Cai "
            "et al.) mapped to the same five aspects"
        )

    @property
    def held_out(self) -> set[str]:
        sets = [*self.validation.values(), *self.tests.values()]
        return {fingerprint(example.text) for examples in sets for example in examples}


def five_aspects(category: str) -> str:
    entity, _, attribute = category.lower().partition("#")
    if attribute == "prices":
        return "price"
    if entity in ("food", "drinks"):
        return "food"
    return entity if entity in ("service", "ambience") else GENERAL


def _mapped(records: list[RawText]) -> list[Example]:
    for record in records:
        record.labels = [(five_aspects(aspect), polarity) for aspect, polarity in record.labels]
    return collect_examples(records).examples


def _read_2016(path: Path) -> list[Example]:
    return _mapped(read_semeval(read_sources(path)[0]))


def _read_memd(path: Path) -> list[Example]:
    records = []
    for number, row in enumerate(json.loads(path.read_bytes())):
        labels = [(quad["category"], quad["sentiment"]) for quad in row["quadruples"]]
        records.append(RawText(f"memd-{number}", row["raw_words"], labels))
    return _mapped(records)


def load_restaurants(data: Path) -> Restaurants:
    sentences = read_examples(data / "restaurants-2014/train.xml")
    random.Random(0).shuffle(sentences)
    eighth = len(sentences) // 8
    sets = Restaurants(
        training=[],
        extra=[],
        validation={
            "SemEval-2014 validation": sentences[:eighth],
            "MEMD validation": _read_memd(data / "memd-restaurants/val.json"),
        },
        tests={
            "SemEval-2014 test": read_examples(data / "restaurants-2014/test.xml"),
            "SemEval-2016 test": _read_2016(data / "restaurants-2016-sentences/test.xml"),
            "MEMD test": _read_memd(data / "memd-restaurants/test.json"),
        },
    )
    taken = sets.held_out
    sets.training.extend(e for e in sentences[eighth:] if fingerprint(e.text) not in taken)
    taken |= {fingerprint(example.text) for example in sentences}
    for example in [
        *_read_2016(data / "restaurants-2016-sentences/train.xml"),
        *_read_memd(data / "memd-restaurants/train.json"),
    ]:
        if fingerprint(example.text) not in taken:
            taken.add(fingerprint(example.text))
            sets.extra.append(_as_in_2014(example))
    return sets


def load_mams(data: Path, sets: Restaurants) -> list[Example]:
    """Load MAMS's mixed sentences. "General" is left unjudged, since MAMS defines it otherwise."""
    taken = sets.held_out | {fingerprint(e.text) for e in sets.training + sets.extra}
    records = read_semeval(read_sources(data / "mams/train.xml")[0])
    for record in records:
        record.labels = [(_FROM_MAMS.get(a, a), polarity) for a, polarity in record.labels]
    return [
        replace(e, labels=labels, unjudged=e.unjudged | {GENERAL})
        for e in collect_examples(records).examples
        if fingerprint(e.text) not in taken
        and (labels := {a: p for a, p in (e.labels or {}).items() if a != GENERAL})
    ]


def load_language(data: Path, language: str) -> tuple[list[Example], list[Example], list[Example]]:
    """Return the training, validation and test sentences of SemEval-2016 in another language."""
    examples, test = (
        _read_2016(data / f"restaurants-2016-{language}/{part}.xml") for part in ("train", "test")
    )
    taken = {fingerprint(example.text) for example in test}
    training, validation = hold_out([e for e in examples if fingerprint(e.text) not in taken], 0.06)
    return [_as_in_2014(example) for example in training], validation, test


def _as_in_2014(example: Example) -> Example:
    """Leave "general" unjudged where SemEval-2014 would label it differently.

    That set uses it only where no other aspect fits, and also where there is no opinion.
    """
    labels = dict(example.labels or {})
    if labels.keys() == {GENERAL} or (labels and GENERAL not in labels):
        return example
    labels.pop(GENERAL, None)
    return replace(example, labels=labels, unjudged=example.unjudged | {GENERAL})


def joined_sentences(examples: list[Example], count: int) -> list[Example]:
    """Return pairs of short training sentences about different aspects, joined into one.

    Most training sentences carry one polarity throughout, so a model can do well without
    learning which opinion belongs to which aspect. These teach it.
    """
    short = [
        example
        for example in examples
        if len(example.labels or ()) == 1
        and GENERAL not in (example.labels or ())
        and 3 <= len(example.text.split()) <= 13
    ]
    by_label = defaultdict(list)
    for example in short:
        by_label[next(iter((example.labels or {}).items()))].append(example)
    # The square root lets rare labels, such as complaints about ambience, take part more often.
    weights = [len(group) ** 0.5 for group in by_label.values()]
    chooser = random.Random(0)
    joined: list[Example] = []
    while len(joined) < count:
        labels = chooser.choices(list(by_label), weights, k=2)
        (aspect, polarity), (other_aspect, other_polarity) = labels
        if aspect == other_aspect or (polarity == other_polarity and chooser.random() < 0.6):
            continue
        links = [", and", " and", ","] if polarity == other_polarity else [", but", " but", ","]
        first, second = (chooser.choice(by_label[label]) for label in labels)
        text = f"{first.text.rstrip(' .!')}{chooser.choice(links)} {second.text}"
        unjudged = first.unjudged | second.unjudged
        joined.append(Example(f"joined-{len(joined)}", text, dict(labels), unjudged=unjudged))
    return joined


def emoji_sentences(count: int) -> list[Example]:
    """Make sentences with emoji, which the public sets lack. The nouns are not the benchmark's."""
    nouns = {
        "food": ["burger", "dessert", "sushi", "coffee", "fries", "food", "curry", "tacos"],
        "service": ["staff", "server", "service", "bartender", "hostess"],
        "ambience": ["atmosphere", "music", "view", "interior"],
        "price": ["prices", "value", "cost"],
    }
    emoji = {POSITIVE: "😍😋👍😊🥰👌❤🔥💯😀👏🙌", NEGATIVE: "🤮😡👎😞🤢😠😒😤😩🙄💩😢"}
    forms = ["{} {}", "The {} {}", "Their {} {}", "The {} was {}", "{}: {}", "The {} here {}"]
    chooser = random.Random(0)
    made = []
    for number in range(count):
        aspect, polarity = chooser.choice(list(nouns)), chooser.choice(list(emoji))
        marks = chooser.choice(emoji[polarity]) * chooser.choice([1, 1, 2])
        text = chooser.choice(forms).format(chooser.choice(nouns[aspect]), marks)
        made.append(Example(f"emoji-{number}", text, {aspect: polarity}))
    return made


def off_topic_sentences(data: Path) -> list[Example]:
    """Return laptop sentences with no opinion, labelled as neutral "general" remarks."""
    examples = read_examples(data / "laptops-2016-sentences/train.xml")
    return [
        replace(e, labels={GENERAL: NEUTRAL}) for e in examples if e.labels == {} and not e.unjudged
    ]
