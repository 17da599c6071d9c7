"""A user's corrections of sentences. They overrule the model, and the latest one wins."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import pandas as pd

from absa_demo.corpus.corpus import MENTIONS, PLACE, Corpus, places, sentence_key, table_of
from absa_demo.data.labels.codes import ABSENT, UNJUDGED
from absa_demo.inference.prediction import Prediction, Sentence
from absa_demo.schema import Example, ModelInfo


@dataclass(frozen=True)
class Correction:
    """A user's labels for every copy of a sentence. Stored, so new fields need defaults."""

    text: str
    # A polarity or ABSENT for each aspect or issue that was judged. With none, it was skipped.
    labels: Mapping[str, str] = field(default_factory=dict)
    column: str = ""  # the one that the sentence is from; "" means any
    side: int = 0  # what that column asks for: 1 for praise, -1 for complaints
    is_held_out: bool = False  # drawn at random, to score models and never to train them
    kind: Literal["aspect", "issue"] = "aspect"  # "issue" also covers things loved, and harm

    def labels_for(self, info: ModelInfo) -> dict[str, str]:
        """Return the labels of aspects that a model could give."""
        labels = self.labels if self.kind == "aspect" else {}
        possible = (*info.polarities, ABSENT)
        return {a: p for a, p in labels.items() if a in info.aspects and p in possible}

    def as_example(self, info: ModelInfo) -> Example:
        judged = self.labels_for(info)
        labels = {aspect: polarity for aspect, polarity in judged.items() if polarity != ABSENT}
        return Example("", self.text, labels, unjudged=frozenset(info.aspects).difference(judged))

    def describe(self) -> str:
        present = "is {1} about {0}" if self.kind == "aspect" else "is about {0}"
        said = (
            ("is not about {0}" if polarity == ABSENT else present).format(name, polarity)
            for name, polarity in self.labels.items()
        )
        return f"“{self.text[:80]}{'…' * (len(self.text) > 80)}” {', '.join(said) or 'was skipped'}"


def settled(corrections: Iterable[Correction]) -> list[Correction]:
    """Merge the corrections of aspects into one per sentence, with its latest labels.

    The same words in two named columns are two sentences: "Breakfast" may be liked and disliked.
    """
    by_text: dict[str, list[Correction]] = {}
    for new in corrections:
        if new.labels and new.kind == "aspect":
            earlier = by_text.setdefault(new.text, [])
            same = [at for at, old in enumerate(earlier) if _same_column(old.column, new.column)]
            for at in same:
                earlier[at] = replace(earlier[at], labels={**earlier[at].labels, **new.labels})
            if not same:
                earlier.append(new)
    return [correction for own in by_text.values() for correction in own]


def _same_column(column: str, other: str) -> bool:
    """An empty name matches any column."""
    return column == other or not (column and other)


def with_labels(corpus: Corpus, labels: Iterable[tuple[Correction, str, str, str]]) -> Corpus:
    """Add a user's mention for each (correction, kind, name, polarity). Later ones win.

    Each replaces the model's mention of that name, and keeps its key words and part.
    """
    said = pd.DataFrame(
        [(sentence_key(each.text), each.column, *label) for each, *label in labels],
        columns=["key", "only_in", "kind", "name", "polarity"],
        dtype=object,
    ).astype({"key": "int64"})
    if said.empty:
        return corpus
    same = ["row", "start", "end", "kind", "name"]
    own = said.merge(corpus.sentences[list(PLACE)], on="key")
    own = own[list(map(_same_column, own["only_in"], own["column"]))] if len(own) else own
    own = own.drop_duplicates(same, keep="last")
    near = corpus.mentions[places(corpus.mentions).isin(places(own))]
    kept = {name: MENTIONS[name][1] for name in ("part", "subject", "opinion", "first", "last")}
    replaced = near[[*same, *kept]].astype(dict.fromkeys(["kind", "name", *kept], object))
    own = own.merge(replaced.reset_index(names="replaces"), how="left", on=same).fillna(kept)
    others = corpus.mentions[~corpus.mentions.index.isin(own["replaces"])]
    return corpus.with_mentions(others, table_of(MENTIONS, own, source="user"))


def with_corrected_aspects(corpus: Corpus, corrections: Iterable[Correction]) -> Corpus:
    return with_labels(
        corpus,
        (
            (each, "aspect", aspect, polarity)
            for each in corrections
            for aspect, polarity in each.labels_for(corpus.info).items()
        ),
    )


def label_table(corrections: Sequence[Correction], aspects: Sequence[str]) -> pd.DataFrame:
    """Return a long table with a row for every sentence and aspect."""
    aspects = list(
        dict.fromkeys([*aspects, *(name for each in corrections for name in each.labels)])
    )
    rows = [
        (
            each.text,
            aspect,
            each.labels.get(aspect, UNJUDGED),
            "test" if each.is_held_out else "train",
        )
        for each in corrections
        for aspect in aspects
    ]
    return pd.DataFrame(rows, columns=["text", "aspect", "polarity", "split"], dtype=object)


def overrule(
    prediction: Prediction, corrections: Sequence[Correction]
) -> tuple[Prediction, set[str]]:
    """Return the prediction as the user has corrected it, and the aspects that they judged."""
    labels: dict[str, dict[str, str]] = {}
    for correction in corrections:
        labels.setdefault(correction.text, {}).update(correction.labels_for(prediction.info))
    found = [labels.get(prediction.text[s.start : s.end], {}) for s in prediction.sentences]
    sentences = tuple(map(_relabelled, prediction.sentences, found))
    return replace(prediction, sentences=sentences), {aspect for each in found for aspect in each}


def _relabelled(sentence: Sentence, labels: Mapping[str, str]) -> Sentence:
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
