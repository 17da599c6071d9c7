"""Finds the sentences that say what a query says: by meaning or, with no model, by its words."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from absa_demo.aspects.named import NamedAspect
from absa_demo.corpus.corpus import LIKELY, Corpus, Kind, Passage, places
from absa_demo.inference.analyzer import Analyzer
from absa_demo.issues.findings import Findings
from absa_demo.issues.grouping import group_for
from absa_demo.issues.mentions import mentions_of, vectors_of
from absa_demo.schema import InputError
from absa_demo.text.tokens import has_words
from absa_demo.text.words import content_lemmas

MAX_QUERY_CHARACTERS = 200
_BORDER = 0.05  # a similarity this near to the least of a match is borderline
_NEAR = 0.8  # the similarity of two sentences that say the same in other words


class Matches(NamedTuple):
    kind: Kind  # "loved" if the query praises, and otherwise "issue"
    mentions: pd.DataFrame  # named for the query
    borderline: pd.DataFrame  # likewise: just inside or just outside, the nearest to the line first


@dataclass(frozen=True, eq=False)
class Search:
    """The sentences that say what a query says."""

    query: str
    findings: Findings  # in which the query is the only issue or thing loved
    borderline: list[Passage]  # near the line, on either side, and not yet judged by the user

    @property
    def rows(self) -> list[int]:
        """The rows of the reviews, counted from 1 below the header."""
        return self.findings.rows_of(self.query)

    @property
    def reviews(self) -> int:
        return len(self.rows)

    @property
    def only_praise(self) -> int:
        """The number of the reviews that only praise the thing, which an issue would leave out."""
        corpus, found = self.findings.corpus, self.findings.mentions(self.query)
        praise = places(corpus.sentences[side_of(corpus.sentences) > 0])
        return self.reviews - found["row"][~places(found).isin(praise)].nunique()

    @cached_property
    def _closest(self) -> pd.DataFrame:
        mentions = self.findings.mentions(self.query)
        return mentions.sort_values("probability", ascending=False, kind="stable")

    @property
    def sentences(self) -> pd.DataFrame:
        """Each sentence's row, start, end, text and similarity, the closest first."""
        found = self._closest
        table = found[["row", "start", "end"]].assign(row=found["row"] + 1).reset_index(drop=True)
        texts = pd.Series(self.findings.corpus.texts(found), dtype=object)
        return table.assign(text=texts, similarity=found["probability"].to_numpy().round(3))

    def passages(self, limit: int = 50) -> list[Passage]:
        return self.findings.corpus.passages(self._closest[:limit])

    def to_dict(self) -> dict[str, object]:
        sentences = self.sentences.to_dict("records")
        return {
            "query": self.query,
            "reviews": self.reviews,
            "rows": self.rows,
            "sentences": sentences,
        }

    def __repr__(self) -> str:
        return f"{self.reviews:,} reviews say {self.query!r}\n{self.sentences}"


def tidy_query(query: str) -> str:
    query = " ".join("".join(c if c.isprintable() else " " for c in str(query)).split())
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(f"Use up to {MAX_QUERY_CHARACTERS} characters. A few words work best.")
    if not has_words(query):
        raise InputError("Type a few words first, such as 'waiting on hold'.")
    return query


def find_matches(corpus: Corpus, query: NamedAspect, reader: Analyzer | None) -> Matches:
    """Return a mention of the query for each sentence that says it."""
    if reader is None or not len(corpus.vectors):
        return _by_words(corpus, query)
    sentences, distinct, numbers = corpus.searchable
    group = group_for(query.name, reader.vectors([str(query)])[0], distinct)
    similarity = group.similarity(distinct)[numbers]

    # "Rude staff" must not find "The staff were never rude", though "staff" finds both.
    meaning = reader.predict(query.name)[0].sentences[0].meaning
    assert meaning is not None
    side = (meaning.praise >= LIKELY) - (meaning.complaint >= LIKELY)
    is_match = (similarity >= group.reach) | _hold_phrase(corpus, sentences, query.name)
    is_near = is_match | (similarity >= group.reach - _BORDER)
    is_near &= side * side_of(sentences).to_numpy() >= 0
    kind: Kind = "loved" if side > 0 else "issue"
    scores = dict.fromkeys(["probability", "confidence"], similarity[is_near])
    near = mentions_of(sentences[is_near], kind, name=query.name, source="search", **scores)
    distance = (near["probability"] - group.reach).abs().sort_values(kind="stable")
    borderline = near.loc[distance.index[distance <= _BORDER]].drop_duplicates("key")
    return Matches(kind, near[is_match[is_near]], borderline)


def _hold_phrase(corpus: Corpus, sentences: pd.DataFrame, phrase: str) -> NDArray[np.bool_]:
    """Tell which sentences have the query's very words, which a long one's vector can miss."""
    phrase, texts = phrase.lower(), corpus.reviews["text"].dropna()
    whole_words = re.compile(f"(?<![a-z]){re.escape(phrase)}(?![a-z])")
    rows = texts.index[np.array([phrase in text.lower() for text in texts.tolist()], dtype=bool)]
    holds = np.array(sentences["row"].isin(rows))
    holds[holds] = [bool(whole_words.search(t.lower())) for t in corpus.texts(sentences[holds])]
    return holds


def side_of(sentences: pd.DataFrame) -> pd.Series:
    """Return 1 for each sentence that only praises, -1 if it only complains, and otherwise 0."""
    return (sentences["praise"] >= LIKELY).astype(int) - (sentences["complaint"] >= LIKELY)


def _by_words(corpus: Corpus, query: NamedAspect) -> Matches:
    """Match the sentences that hold all the words of the name, or of a hint."""
    phrases = list(filter(None, map(content_lemmas, (query.name, *query.hints))))
    words = map(content_lemmas, corpus.texts(corpus.sentences))
    holds = np.array([any(phrase <= own for phrase in phrases) for own in words], dtype=bool)
    found = mentions_of(corpus.sentences[holds], "issue", name=query.name, source="search")
    return Matches("issue", found, found[:0])


def near_neighbours(corpus: Corpus, mentions: pd.DataFrame, key: int) -> pd.DataFrame:
    """Return the mentions whose sentence says nearly the same as the sentence `key`."""
    vector_of = corpus.sentences[corpus.sentences["vector"] >= 0].drop_duplicates("key")
    vector_of = vector_of.set_index("key")[["vector"]]
    others = mentions[mentions["key"].isin(vector_of.index.drop([key], errors="ignore"))]
    if key not in vector_of.index:
        return others[:0]
    others = others.drop_duplicates("key")
    own = vectors_of(corpus, vector_of.loc[[key]])[0]
    similarity = vectors_of(corpus, vector_of.loc[others["key"]]) @ own
    return others.iloc[np.argsort(-similarity, kind="stable")[: (similarity >= _NEAR).sum()]]
