"""Turns sentences that complain or praise into mentions of issues and of things loved."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from absa_demo.corpus.corpus import (
    LIKELY,
    MENTIONS,
    PLACE,
    Corpus,
    Kind,
    places,
    storable,
    table_of,
)
from absa_demo.corpus.summary import has_complaint
from absa_demo.data.labels.codes import ABSENT
from absa_demo.inference.analyzer import Analyzer
from absa_demo.issues.grouping import Group, assign, find_groups
from absa_demo.issues.naming import Names, Side
from absa_demo.schema import ANALYZED, NEGATIVE, POSITIVE
from absa_demo.text.cleaning import clean
from absa_demo.text.names import plain_names, unused_name

Groups = Mapping[Kind, Sequence[Group]]

SIDES: dict[Kind, Side] = {"issue": "complaint", "loved": "praise"}
OTHER, NO_REASON = "Other complaints", "No reason given"
_CATCH_ALLS = ("General", "Overall", "Other")  # aspects that name nothing to fix


def vectors_of(corpus: Corpus, sentences: pd.DataFrame) -> NDArray[np.float32]:
    return corpus.vectors[sentences["vector"]].astype(np.float32)


def mentions_of(sentences: pd.DataFrame, kind: Kind, **values: object) -> pd.DataFrame:
    """Return a mention of this kind for each sentence."""
    polarity = POSITIVE if kind == "loved" else NEGATIVE
    return table_of(MENTIONS, sentences[list(PLACE)], kind=kind, polarity=polarity, **values)


def _candidates(corpus: Corpus, kind: Kind) -> pd.DataFrame:
    """Return the sentences that give a reason for a complaint or, failing that, for praise."""
    sentences = corpus.sentences
    complains = sentences["complaint"] >= LIKELY
    on_side = complains if kind == "issue" else ~complains & (sentences["praise"] >= LIKELY)
    return sentences[on_side & (sentences["specific"] >= LIKELY) & (sentences["vector"] >= 0)]


def find_issues(corpus: Corpus, reader: Analyzer, known: Groups) -> Groups:
    """Return the `known` issues and things loved, and after them the new ones of this corpus."""
    groups: dict[Kind, list[Group]] = {kind: list(known.get(kind, ())) for kind in SIDES}
    for kind, side in SIDES.items():
        distinct = _candidates(corpus, kind).drop_duplicates("key")
        texts = [storable(clean(text, ("en",)).text) for text in corpus.texts(distinct)]
        if texts:
            vectors, names = vectors_of(corpus, distinct), Names.of(reader, side)
            for new in find_groups(texts, vectors, names, groups[kind])[len(groups[kind]) :]:
                taken = [OTHER, *(group.name for own in groups.values() for group in own)]
                groups[kind].append(replace(new, name=unused_name(new.name, taken)))
    return groups


def with_issues(corpus: Corpus, groups: Groups) -> Corpus:
    """Put each sentence that has a vector in its group, in place of any earlier one."""
    if not len(corpus.vectors):
        return corpus
    mentions, sentences = corpus.mentions, corpus.sentences
    is_outdated = places(mentions).isin(places(sentences[sentences["vector"] >= 0]))
    found = [_assigned(corpus, kind, own) for kind, own in groups.items() if own]
    return corpus.with_mentions(mentions[~(is_outdated & mentions["kind"].isin(SIDES))], *found)


def _assigned(corpus: Corpus, kind: Kind, groups: Sequence[Group]) -> pd.DataFrame:
    sentences = _candidates(corpus, kind)
    vectors = vectors_of(corpus, sentences)
    numbers = assign(groups, vectors)
    names, parts = np.full((2, len(sentences)), "", dtype=object)
    similarity = np.zeros(len(sentences))
    for number in np.unique(numbers[numbers >= 0]):
        group, members = groups[number], numbers == number
        names[members], similarity[members] = group.name, group.similarity(vectors[members])
        part_names = np.array([*(part.name for part in group.parts), ""], dtype=object)
        parts[members] = part_names[assign(group.parts, vectors[members])]
    scores = {"probability": similarity, "confidence": similarity}
    return mentions_of(sentences, kind, name=names, part=parts, **scores)[numbers >= 0]


def _sided_aspects(corpus: Corpus) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the mentions of aspects that hold a complaint, and those of praise."""
    info, mentions = corpus.info, corpus.of_kind("aspect")
    blaming = [polarity for polarity in info.polarities if has_complaint(polarity, info)]
    praising = [polarity for polarity in info.polarities if info.side(polarity) > 0]
    blamed, praised = (mentions[mentions["polarity"].isin(each)] for each in (blaming, praising))
    return blamed, praised


def with_aspects_as_issues(corpus: Corpus) -> Corpus:
    """Make an issue and a thing loved of each aspect, for when no model has read for complaints."""
    blamed, praised = _sided_aspects(corpus)
    names = {a: n for a, n in plain_names(corpus.info.aspects).items() if n not in _CATCH_ALLS}
    titles: dict[Kind, dict[str, str]] = {
        "issue": names,
        "loved": {aspect: f"Praise for {name.lower()}" for aspect, name in names.items()},
    }
    found, sides, at = [], {}, places(corpus.sentences)
    for (kind, side), mentions in zip(SIDES.items(), (blamed, praised), strict=True):
        named = mentions[mentions["name"].isin(names)]
        name, confidence = named["name"].astype(str).map(titles[kind]), named["confidence"]
        found.append(mentions_of(named, kind, name=name, confidence=confidence, source="aspects"))
        surest = mentions["confidence"].clip(lower=LIKELY).groupby(places(mentions)).max()
        sides[side] = surest.reindex(at, fill_value=0).to_numpy()
    specific = at.isin(pd.concat(map(places, found))).astype("float32")
    return replace(
        corpus.with_mentions(corpus.mentions, *found),
        reviews=corpus.reviews.assign(understood=corpus.reviews["status"] == ANALYZED),
        sentences=corpus.sentences.assign(**sides, specific=specific),
    )


def following_corrections(corpus: Corpus) -> Corpus:
    """Let a sentence change sides where the user has turned all its aspects to the other one."""
    if not (corpus.mentions["source"] == "user").any():
        return corpus
    blamed, praised = _sided_aspects(corpus)
    sentences, mentions = corpus.sentences.copy(), corpus.mentions
    for own, other, side, other_side, leaves in (
        (praised, blamed, "praise", "complaint", ("issue", "harm")),
        (blamed, praised, "complaint", "praise", ("loved",)),
    ):
        turned = places(own[own["source"] == "user"])
        wholly = turned[~turned.isin(places(other))]
        is_read = sentences[side].notna()
        sentences.loc[is_read & places(sentences).isin(turned), side] = 1.0
        sentences.loc[is_read & places(sentences).isin(wholly), other_side] = 0.0
        mentions = mentions[~(places(mentions).isin(wholly) & mentions["kind"].isin(leaves))]
    return replace(corpus, sentences=sentences, mentions=mentions)


def with_complaints(corpus: Corpus) -> Corpus:
    """Add a mention of the kind "complaint" for each sentence that complains or has an issue.

    In a review that has no issue it is named `OTHER`, with the part `NO_REASON` if none is given.
    """
    sentences, mentions = corpus.sentences, corpus.mentions
    # A correction can reach a review that a stopped run has not.
    is_read = corpus.reviews["understood"].to_numpy()[mentions["row"]]
    corpus = replace(
        corpus, mentions=(mentions := mentions[is_read | (mentions["kind"] == "aspect")])
    )
    denied = mentions[(mentions["kind"] == "complaint") & (mentions["polarity"] == ABSENT)]
    complains = (sentences["complaint"] >= LIKELY) & ~places(sentences).isin(places(denied))
    found = sentences[complains | places(sentences).isin(places(corpus.of_kind("issue", "harm")))]
    is_other = ~found["row"].isin(corpus.of_kind("issue")["row"])
    has_reason = found["row"].isin(found["row"][found["specific"] >= LIKELY])
    complaints = mentions_of(
        found,
        "complaint",
        name=np.where(is_other, OTHER, ""),
        part=np.where(is_other & ~has_reason, NO_REASON, ""),
        probability=found["complaint"],
        confidence=found["complaint"] * found["specific"],
    )
    return corpus.with_mentions(mentions, complaints)
