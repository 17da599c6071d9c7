"""What a user has said about sentences, and how it overrules a model. See docs/checking.md."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from absa_demo.data.labels.codes import ABSENT, UNJUDGED
from absa_demo.schema import Example, ModelInfo, Prediction, Sentence


@dataclass(frozen=True)
class Check:
    """A user's word on one sentence. Workspaces store it, so new fields need defaults."""

    text: str
    # A polarity or ABSENT for each aspect that was judged. With none, the sentence was skipped.
    labels: Mapping[str, str] = field(default_factory=dict)
    column: str = ""  # where a review spans several: the one that the sentence is from
    side: int = 0  # what that column asks for: 1 for praise, -1 for complaints
    is_held_out: bool = False  # drawn at random, to score models and never to train them

    def labels_for(self, info: ModelInfo) -> dict[str, str]:
        """Return the labels that a model could give."""
        possible = (*info.polarities, ABSENT)
        return {a: p for a, p in self.labels.items() if a in info.aspects and p in possible}

    def as_example(self, info: ModelInfo) -> Example:
        judged = self.labels_for(info)
        labels = {aspect: polarity for aspect, polarity in judged.items() if polarity != ABSENT}
        return Example("", self.text, labels, unjudged=frozenset(info.aspects).difference(judged))


def settled(checks: Iterable[Check]) -> list[Check]:
    """Return one check for each judged sentence, in which a later label replaces an earlier."""
    merged: dict[tuple[str, str], Check] = {}
    for check in checks:
        if check.labels:
            first = merged.setdefault((check.text, check.column), check)
            merged[check.text, check.column] = replace(
                first, labels={**first.labels, **check.labels}
            )
    return list(merged.values())


def checks_key(checks: Iterable[Check]) -> int:
    """Return a number that changes whenever the checks do."""
    return hash(tuple((check.text, check.column, *check.labels.items()) for check in checks))


def label_table(checks: Sequence[Check], aspects: Sequence[str]) -> pd.DataFrame:
    """Return a long table with a row for every sentence and aspect."""
    aspects = list(dict.fromkeys([*aspects, *(name for check in checks for name in check.labels)]))
    rows = [
        (
            check.text,
            aspect,
            check.labels.get(aspect, UNJUDGED),
            "test" if check.is_held_out else "train",
        )
        for check in checks
        for aspect in aspects
    ]
    return pd.DataFrame(rows, columns=["text", "aspect", "polarity", "split"], dtype=object)


def overrule(prediction: Prediction, checks: Sequence[Check]) -> tuple[Prediction, set[str]]:
    """Return the prediction as the user has corrected it, and the aspects that they judged."""
    labels = {check.text: check.labels_for(prediction.info) for check in checks}
    found = [labels.get(prediction.text[s.start : s.end], {}) for s in prediction.sentences]
    sentences = tuple(map(_with_labels, prediction.sentences, found))
    return replace(prediction, sentences=sentences), {aspect for each in found for aspect in each}


def _with_labels(sentence: Sentence, labels: Mapping[str, str]) -> Sentence:
    if not labels:
        return sentence
    info, width = sentence.info, len(sentence.info.polarities)
    probabilities, sentiments = sentence.probabilities[:], sentence.sentiments[:]
    for aspect, polarity in labels.items():
        at = info.aspects.index(aspect)
        probabilities[at] = polarity != ABSENT
        if polarity != ABSENT:
            sure = array("f", [name == polarity for name in info.polarities])
            sentiments[at * width : (at + 1) * width] = sure
    return replace(sentence, probabilities=probabilities, sentiments=sentiments)
