"""The words that a model attends to, ranked as in section 5 of the AS-Capsules paper.

A word's weight is the aspect's probability times the word's attention. An occurrence counts for an
aspect when the aspect is detected in its sentence.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from absa_demo.insights.corpus import Corpus, Passage, printable_word
from absa_demo.schema import InputError, ModelInfo, word_key
from absa_demo.text.stop_words import is_filler

ATTENTIONS = ("aspect", "sentiment")
RANKS = ("significant", "mean")
_BLOCK = 100_000  # mentions summed at a time, which bounds the scratch memory


@dataclass(frozen=True)
class WordFilter:
    aspect: str | None = None  # None: all aspects together
    attention: str = "aspect"
    polarity: str | None = None  # of the sentence, towards the aspect
    min_count: int = 1
    max_count: int | None = None
    search: str = ""
    stop_words: bool = False  # keep them, and punctuation
    unseen_only: bool = False  # only words that no training text had

    def checked(self, info: ModelInfo) -> "WordFilter":
        """Return the filter with names as the model spells them, or refuse one that it lacks."""
        if self.attention not in ATTENTIONS:
            raise InputError(f"The attention is aspect or sentiment, not '{self.attention}'.")
        if self.attention not in info.attentions:
            raise InputError(f"This model has no {self.attention} attention (n/a).")
        aspect = None if self.aspect is None else info.find_aspect(self.aspect)
        polarity = None if self.polarity is None else info.find_polarity(self.polarity)
        return replace(self, aspect=aspect, polarity=polarity)


class AspectShare(NamedTuple):
    """The part of a word's weight that goes to one aspect."""

    aspect: str
    share: float
    parts: list[tuple[str, int, float]]  # per polarity: its name, the word's count, and its share


class WordIndex:
    """Sums per word, aspect and polarity, so that a filter never goes back to the sentences."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._words = corpus.words.assign(filler=corpus.words["word"].map(is_filler).astype(bool))
        info, mentions = corpus.info, corpus.mentions
        self._aspects = pd.Index(info.aspects).get_indexer(pd.Index(mentions["aspect"]))
        self._polarities = pd.Index(info.polarities).get_indexer(pd.Index(mentions["polarity"]))
        blocks = [self._sum(slice(i, i + _BLOCK)) for i in range(0, len(mentions) + 1, _BLOCK)]
        self._sums = pd.concat(blocks).groupby(level=[0, 1, 2]).sum().reset_index()

    def _sum(self, block: slice) -> pd.DataFrame:
        mentions = self.corpus.mentions.iloc[block]
        lengths = (mentions["last"] - mentions["first"]).to_numpy()
        first = mentions["first"].iloc[0] if len(mentions) else 0
        found = self.corpus.occurrences.iloc[first : first + lengths.sum()]
        weights = found[list(ATTENTIONS)].astype(float).assign(count=1)
        keys = {
            "number": found["word"].to_numpy(),
            "about": np.repeat(self._aspects[block], lengths),
            "polarity": np.repeat(self._polarities[block], lengths),
        }
        return weights.assign(**keys).groupby(list(keys)).sum()

    def _keep(self, chosen: WordFilter, aspects: np.ndarray, polarities: np.ndarray) -> np.ndarray:
        info = self.corpus.info
        chosen = chosen.checked(info)
        keep = np.ones(len(aspects), dtype=bool)
        if chosen.aspect is not None:
            keep &= aspects == info.aspects.index(chosen.aspect)
        if chosen.polarity is not None:
            keep &= polarities == info.polarities.index(chosen.polarity)
        return keep

    def knows(self, chosen: WordFilter) -> bool:
        """Return whether this model has the filter's aspect, polarity and attention."""
        info = self.corpus.info
        return (
            chosen.aspect in (None, *info.aspects)
            and chosen.polarity in (None, *info.polarities)
            and chosen.attention in info.attentions
        )

    def totals(self, chosen: WordFilter) -> pd.DataFrame:
        """Return each word's count and `total` weight for an aspect, attention and polarity."""
        sums = self._sums
        sums = sums[self._keep(chosen, sums["about"].to_numpy(), sums["polarity"].to_numpy())]
        found = sums.groupby("number")[["count", chosen.attention]].sum()
        words = self._words.iloc[found.index]
        return words.assign(count=found["count"], total=found[chosen.attention])

    def table(self, chosen: WordFilter) -> pd.DataFrame:
        return weigh(self.totals(chosen), chosen)

    def lexicon(self, chosen: WordFilter) -> pd.DataFrame:
        """Return every word that passes the filter, with the figures that the lists show."""
        return (
            self.table(chosen)
            .sort_values(["significance", "weight"], ascending=False, ignore_index=True)
            .assign(aspect=chosen.aspect or "all", attention=chosen.attention)
            .assign(polarity=chosen.polarity or "any")
            .rename(columns={"seen": "seen_in_training"})
        )

    def division(self, word: str, attention: str) -> list[AspectShare]:
        """Return how one word's total weight divides among the aspects, the largest share first."""
        sums = self._sums[self._sums["number"] == self.corpus.word_numbers.get(word, -1)]
        info, total, shares = self.corpus.info, sums[attention].sum() or 1, []
        for about in sums["about"].unique():
            own = sums[sums["about"] == about]
            names = [info.polarities[index] for index in own["polarity"]]
            parts = list(zip(names, own["count"], own[attention] / total, strict=True))
            shares.append(AspectShare(info.aspects[about], own[attention].sum() / total, parts))
        return sorted(shares, key=lambda each: -each.share)

    def passages(
        self, word: str, chosen: WordFilter, limit: int, offset: int = 0
    ) -> tuple[list[Passage], int]:
        """Return a page of the sentences where the word counts, heaviest first, and their total."""
        corpus = self.corpus
        at = np.flatnonzero(corpus.occurrences["word"] == corpus.word_numbers.get(word, -1))
        mentions = np.searchsorted(corpus.mentions["last"], at, side="right")
        keep = self._keep(chosen, self._aspects[mentions], self._polarities[mentions])
        weights = corpus.occurrences[chosen.attention].to_numpy()[at[keep]]
        ordered = pd.unique(mentions[keep][np.argsort(-weights, kind="stable")])
        page = ordered[offset : offset + limit]
        return [corpus.passage(mention, chosen.attention, word) for mention in page], len(ordered)


def add_totals(*parts: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(parts).groupby(["word", "filler", "seen"], sort=False, as_index=False).sum()


def weigh(totals: pd.DataFrame, chosen: WordFilter) -> pd.DataFrame:
    """Return the words that pass the filter, with count, mean weight, significance, and `seen`."""
    table = totals.assign(weight=totals["total"] / totals["count"])
    table["significance"] = table["weight"] * np.log(table["count"])
    keep = table["count"].between(chosen.min_count, chosen.max_count or np.inf)
    if not chosen.stop_words:
        keep &= ~table["filler"]
    if chosen.unseen_only:
        keep &= ~table["seen"]
    if search := printable_word(word_key(chosen.search.strip())):
        keep &= table["word"].str.contains(search, regex=False)
    return table[keep].drop(columns=["filler", "total"])


def rank_words(table: pd.DataFrame, by: str, top: int | None) -> pd.DataFrame:
    """Rank by mean weight times log frequency ("significant"), or by mean weight ("mean")."""
    if by not in RANKS:
        raise InputError(f"The ranking is significant or mean, not '{by}'.")
    scored = table.assign(score=table["significance" if by == "significant" else "weight"])
    best = scored.nlargest(len(scored) if top is None else top, ["score", "weight"])
    return best[["word", "count", "weight", "score", "seen"]].reset_index(drop=True)


def strongest_words(table: pd.DataFrame, limit: int) -> pd.DataFrame:
    """Return the best of both rankings in turn, the rare first."""
    both = pd.concat([rank_words(table, by, limit) for by in reversed(RANKS)])
    return both.sort_index(kind="stable").drop_duplicates("word").head(limit)
