"""Training texts for the laptop and Chinese models, labelled by teachers or joined from such."""

import random
import re
from argparse import Namespace
from collections.abc import Iterable, Sequence
from math import prod

from absa_demo import Analyzer, Example
from absa_demo.schema import NEGATIVE, POSITIVE
from absa_demo.text.tokens import fingerprint
from absa_demo.training.dataset import SoftLabels
from recipes.product_teachers import OPINION, Teachers, of_device
from recipes.teaching import label

_LINKS = {
    "en": (" but ", ", but ", ", ", " and ", ", although "),
    "zh": ("，", "，但是", "，不过", "，就是", "但"),
}
_CLAUSE_BREAK = re.compile(r"[，,；;。！!？?]|\bbut\b")
_SHORT = {"en": 60, "zh": 16}  # characters of a clause that is worth joining
_SURE, _UNSURE, _SURE_OF_POLARITY = 0.45, 0.1, 0.7
_TRANSFORMERS_SHARE = 0.75
_OVERALL = "LAPTOP#GENERAL"


def distinct(texts: Iterable[str], taken: set[str], count: int) -> list[str]:
    """Draw distinct texts of a sentence's length, whose fingerprints are not in `taken`."""
    by_key = {fingerprint(text): text.strip() for text in texts}
    usable = [text for key, text in by_key.items() if key not in taken and 4 <= len(key) <= 160]
    return random.Random(0).sample(usable, min(count, len(usable)))


def clauses_of(texts: Iterable[str]) -> list[str]:
    return [clause for text in texts for clause in _CLAUSE_BREAK.split(text)]


def answers(
    run: Namespace, teachers: Teachers, start: Analyzer, texts: list[str]
) -> list[SoftLabels]:
    """Label the texts with a mean of the teachers and the student, since their mistakes differ."""
    found, felt = (label(teacher, texts, run.runs, run.bfloat16) for teacher in teachers)
    return list(map(_mean, label(start, texts, run.runs, False), found, felt))


def _mean(own: SoftLabels, found: SoftLabels, felt: SoftLabels) -> SoftLabels:
    feeling, mean = felt.probabilities[OPINION], {}
    total = sum(feeling.values()) or 1  # nothing, for a text without a known word
    for aspect, each in own.probabilities.items():
        theirs = sum(found.probabilities.get(of_device(aspect), {}).values())
        mentioned = (1 - _TRANSFORMERS_SHARE) * sum(each.values()) + _TRANSFORMERS_SHARE * theirs
        mean[aspect] = {p: mentioned * feeling.get(p, 0) / total for p in each}
    return SoftLabels(own.text, mean)


def surest(soft_labels: SoftLabels) -> Example:
    """Keep the labels that are sure, and leave the doubtful aspects unjudged."""
    text, probabilities = soft_labels
    mentioned = {aspect: sum(each.values()) for aspect, each in probabilities.items()}
    labels = {
        aspect: polarity
        for aspect, each in probabilities.items()
        for polarity, p in each.items()
        if mentioned[aspect] >= _SURE and p >= _SURE_OF_POLARITY * mentioned[aspect]
    }
    unsure = {aspect for aspect, p in mentioned.items() if p >= _UNSURE}
    return Example("taught", text, labels, unjudged=frozenset(unsure - labels.keys()))


def mixed_sentences(clauses: Sequence[Example], language: str, count: int) -> list[Example]:
    """Join praise of one thing to a complaint about another."""
    short = [e for e in clauses if len(e.text) <= _SHORT[language]]
    sides = [
        [e for e in short if {*(e.labels or {}).values()} == {side}]
        for side in (POSITIVE, NEGATIVE)
    ]
    chooser, made = random.Random(0), []
    for _ in range(count):
        first, second = chooser.sample([chooser.choice(side) for side in sides], 2)
        entities = [{name.partition("#")[0] for name in e.labels or ()} for e in (first, second)]
        if entities[0].isdisjoint(entities[1]):
            text = first.text.rstrip(" .!。！，,") + chooser.choice(_LINKS[language]) + second.text
            labels = {**(first.labels or {}), **(second.labels or {})}
            ending = chooser.choice(("", "." if language == "en" else "。"))
            unjudged = (first.unjudged | second.unjudged).difference(labels)
            made.append(Example("mixed", text.rstrip(" .。") + ending, labels, unjudged=unjudged))
    return made


def made_up_reviews(sentences: Sequence[SoftLabels], count: int) -> list[SoftLabels]:
    """Make reviews by joining sentences that mostly share a polarity, as in real reviews."""

    def lean(sentence: SoftLabels) -> float:
        return sum(each[POSITIVE] - each[NEGATIVE] for each in sentence.probabilities.values())

    sides = [[s for s in sentences if sign * lean(s) > -0.2] for sign in (1, 1, -1)]
    chooser, reviews = random.Random(0), []
    for side in chooser.choices(sides, k=count):
        parts = chooser.sample(side, chooser.randint(3, 7))
        parts.insert(chooser.randrange(len(parts)), chooser.choice(sentences))
        reviews.append(_review_of(parts))
    return reviews


def _review_of(parts: Sequence[SoftLabels]) -> SoftLabels:
    review = {}
    for aspect, polarities in parts[0].probabilities.items():
        said = [part.probabilities[aspect] for part in parts]
        mentioned = 1 - prod(
            1 - sum(each.values()) ** 1.5 for each in said
        )  # unsure ones count less
        if aspect == _OVERALL:  # SemEval gives every review this aspect, as its overall verdict
            said, mentioned = said + [e for part in parts for e in part.probabilities.values()], 1
        sums = {polarity: sum(each[polarity] ** 2 for each in said) for polarity in polarities}
        review[aspect] = {name: mentioned * p / sum(sums.values()) for name, p in sums.items()}
    return SoftLabels(" ".join(part.text for part in parts), review)
