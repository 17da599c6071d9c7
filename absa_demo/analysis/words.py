"""The words that a model attends to, ranked as in section 5 of the AS-Capsules paper, or by rarity.

A word's weight is the aspect's probability times the word's attention. An occurrence counts for an
aspect when the aspect is detected in its sentence.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from absa_demo.analysis.lexicon import base_forms, rarity, zipf_frequencies
from absa_demo.corpus.corpus import Corpus, Passage, storable
from absa_demo.schema import ANALYZED, MAIN_ATTENTIONS, InputError, ModelInfo, word_key
from absa_demo.text.names import aspects_under
from absa_demo.text.words import content_lemmas, is_filler, lemma

PAPER_RANKS = ("significant", "mean")
RANKS = (*PAPER_RANKS, "rare")
_SCORES = {"significant": "significance", "mean": "weight", "rare": "rare"}  # columns of `weigh`
_KEPT_TABLES = 6
_LEAST_ATTENTION = 0.2  # of an even share; in a sentence of 20 words, that is a weight of 0.01
_BLOCK = 100_000  # mentions summed at a time, which bounds the scratch memory


@dataclass(frozen=True)
class WordFilter:
    aspect: str | None = None  # or an entity, such as `BATTERY#`. None: all aspects together
    attention: str = "aspect"
    polarity: str | None = None  # of the sentence, towards the aspect
    min_count: int = 1
    max_count: int | None = None
    search: str = ""
    stop_words: bool = False  # keep them, and punctuation
    unseen_only: bool = False  # only words that no training text had
    merge: bool = False  # count plurals and misspellings under one word

    def checked(self, info: ModelInfo) -> "WordFilter":
        """Return the filter with names as the model spells them, or refuse one that it lacks."""
        if self.attention not in MAIN_ATTENTIONS:
            raise InputError(f"The attention is aspect or sentiment, not '{self.attention}'.")
        if self.attention not in info.attentions:
            raise InputError(f"This model has no {self.attention} attention (n/a).")
        aspect = self.aspect
        if aspect is not None and not aspects_under(aspect, info.aspects):
            aspect = info.find_aspect(aspect)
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
        self._mentions = mentions = corpus.of_kind("aspect")
        info = corpus.info
        self._aspects = pd.Index(info.aspects).get_indexer(pd.Index(mentions["name"]))
        self._polarities = pd.Index(info.polarities).get_indexer(pd.Index(mentions["polarity"]))
        blocks = [self._sum(slice(i, i + _BLOCK)) for i in range(0, len(mentions) + 1, _BLOCK)]
        self._sums = pd.concat(blocks).groupby(level=[0, 1, 2]).sum().reset_index()
        self._tables: dict[WordFilter, pd.DataFrame] = {}

    def _sum(self, block: slice) -> pd.DataFrame:
        mentions = self._mentions.iloc[block]
        lengths = (mentions["last"] - mentions["first"]).to_numpy()
        found = self.corpus.occurrences.take(_occurrences_of(mentions))
        # What each word would weigh if attention were spread evenly over its sentence.
        even = np.repeat(mentions["probability"].to_numpy() / lengths.clip(1), lengths)
        weights = found[list(MAIN_ATTENTIONS)].astype(float).assign(count=1, even=even)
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
            names = aspects_under(chosen.aspect, info.aspects)
            keep &= np.isin(aspects, [info.aspects.index(name) for name in names])
        if chosen.polarity is not None:
            keep &= polarities == info.polarities.index(chosen.polarity)
        return keep

    def knows(self, chosen: WordFilter) -> bool:
        """Return whether this model has the filter's aspect, polarity and attention."""
        info = self.corpus.info
        return (
            (chosen.aspect is None or bool(aspects_under(chosen.aspect, info.aspects)))
            and chosen.polarity in (None, *info.polarities)
            and chosen.attention in info.attentions
        )

    def totals(self, chosen: WordFilter) -> pd.DataFrame:
        """Return each word's count, `total` weight and `even` weight under a filter's aspect."""
        sums = self._sums
        sums = sums[self._keep(chosen, sums["about"].to_numpy(), sums["polarity"].to_numpy())]
        found = sums.groupby("number")[["count", "even", chosen.attention]].sum()
        words = self._words.iloc[found.index]
        return words.assign(count=found["count"], even=found["even"], total=found[chosen.attention])

    def _scored(self, chosen: WordFilter) -> pd.DataFrame:
        """Return the scores of all words. The latest are kept, since most filters only narrow."""
        key = WordFilter(chosen.aspect, chosen.attention, chosen.polarity, merge=chosen.merge)
        if (table := self._tables.get(key)) is None:
            table = _score(self.totals(key), key, self.corpus.info)
            self._tables = dict([*self._tables.items(), (key, table)][-_KEPT_TABLES:])
        return table

    def table(self, chosen: WordFilter) -> pd.DataFrame:
        return _narrow(self._scored(chosen), chosen)

    def forms(self, word: str, chosen: WordFilter) -> list[str]:
        """Return the word, and the plurals and misspellings that the filter counts under it."""
        if not chosen.merge:
            return [word]
        table = self._scored(chosen)
        return [word, *" ".join(table["merged"][table["word"] == storable(word)]).split()]

    def _numbers(self, words: Sequence[str]) -> list[int]:
        return [self.corpus.word_numbers.get(word, -1) for word in words]

    def lexicon(self, chosen: WordFilter) -> pd.DataFrame:
        """Return every word that passes the filter, with the figures that the lists show."""
        return (
            self.table(chosen)
            .sort_values(["rare", "weight"], ascending=False, ignore_index=True)
            .drop(columns="is_find")
            .assign(aspect=chosen.aspect or "all", attention=chosen.attention)
            .assign(polarity=chosen.polarity or "any")
            .rename(columns={"seen": "seen_in_training"})
        )

    def division(self, word: str, chosen: WordFilter) -> list[AspectShare]:
        """Return how one word's total weight divides among the aspects, the largest share first."""
        sums = self._sums[self._sums["number"].isin(self._numbers(self.forms(word, chosen)))]
        sums, attention = (
            sums.groupby(["about", "polarity"], as_index=False).sum(),
            chosen.attention,
        )
        info, total, shares = self.corpus.info, sums[attention].sum() or 1, []
        for about in sums["about"].unique():
            own = sums[sums["about"] == about]
            names = [info.polarities[index] for index in own["polarity"]]
            parts = list(zip(names, own["count"], own[attention] / total, strict=True))
            shares.append(AspectShare(info.aspects[about], own[attention].sum() / total, parts))
        return sorted(shares, key=lambda each: -each.share)

    def _uses(self, word: str, chosen: WordFilter) -> tuple[np.ndarray, np.ndarray]:
        """Return the occurrences that count for the word, and the mention of each."""
        corpus, numbers = self.corpus, self._numbers(self.forms(word, chosen))
        own = _occurrences_of(self._mentions)
        found = np.flatnonzero(np.isin(corpus.occurrences["word"].to_numpy()[own], numbers))
        ends = (self._mentions["last"] - self._mentions["first"]).cumsum()
        at, mentions = own[found], np.searchsorted(ends, found, side="right")
        keep = self._keep(chosen, self._aspects[mentions], self._polarities[mentions])
        return at[keep], mentions[keep]

    def groups(self, word: str, chosen: WordFilter) -> pd.DataFrame:
        """Return each `group` that uses the word, with the number of such `reviews`, most first.

        `share` is their part of all the group's reviews.
        """
        rows = self.corpus.reviews
        groups = rows["group"][rows["status"] == ANALYZED]
        using = self._mentions["row"].to_numpy()[self._uses(word, chosen)[1]]
        counts = groups[groups.index.isin(using)].value_counts()
        found = pd.DataFrame({"reviews": counts, "share": counts / groups.value_counts()})
        found = found[found["reviews"] > 0].astype({"reviews": int})
        found = found.sort_values(["reviews", "share"], ascending=False)
        return found.rename_axis("group").reset_index()

    def passages(
        self, word: str, chosen: WordFilter, limit: int, offset: int = 0
    ) -> tuple[list[Passage], int]:
        """Return a page of the sentences where the word counts, heaviest first, and their total."""
        corpus, (at, mentions) = self.corpus, self._uses(word, chosen)
        weights = corpus.occurrences[chosen.attention].to_numpy()[at]
        order = np.argsort(-weights, kind="stable")
        heaviest = order[~pd.Index(mentions[order]).duplicated()]  # one occurrence per mention
        page = self._mentions.iloc[mentions[heaviest[offset : offset + limit]]]
        return corpus.highlighted(page, chosen.attention, self.forms(word, chosen)), len(heaviest)


def _occurrences_of(mentions: pd.DataFrame) -> NDArray[np.int64]:
    """Return the rows of `Corpus.occurrences` that hold these mentions' words, in their order."""
    first, last = mentions["first"].to_numpy(), mentions["last"].to_numpy()
    lengths = last - first
    return np.array(np.arange(lengths.sum()) + np.repeat(last - lengths.cumsum(), lengths))


def add_totals(*parts: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(parts).groupby(["word", "filler", "seen"], sort=False, as_index=False).sum()


def _merge_forms(totals: pd.DataFrame) -> pd.DataFrame:
    """Add up the forms of each word, under the one that is used most. `merged` names the others."""
    table = totals.sort_values(["count", "zipf", "word"], ascending=[False, False, True])
    words = table["word"].tolist()
    bases = base_forms(dict(zip(words, table["zipf"].tolist(), strict=True)))
    keys, _ = pd.factorize(np.array([bases.get(word, word) for word in words], dtype=object))
    is_first = ~pd.Index(keys).duplicated()
    others = [""] * is_first.sum()
    for at in np.flatnonzero(~is_first):
        others[keys[at]] = f"{others[keys[at]]} {words[at]}".lstrip()
    folds = {"seen": "max", "zipf": "max", "count": "sum", "even": "sum", "total": "sum"}
    heads = table.loc[is_first, ["word", "filler"]].reset_index(drop=True)
    return heads.join(table.groupby(keys).agg(folds)).assign(merged=pd.array(others, dtype="str"))


def _score(totals: pd.DataFrame, chosen: WordFilter, info: ModelInfo) -> pd.DataFrame:
    table = totals.assign(zipf=zipf_frequencies(totals["word"].tolist(), totals["count"].tolist()))
    if chosen.merge:
        table = _merge_forms(table)
    table["weight"] = table["total"] / table["count"]
    table["significance"] = table["weight"] * np.log(table["count"])
    table["rare"] = table["weight"] * rarity(table["zipf"].to_numpy())
    # Rarity alone makes no find: the word must draw attention, and not just name the aspect.
    names = aspects_under(chosen.checked(info).aspect or "", info.aspects) or info.aspects
    own = set(map(_stem, content_lemmas(" ".join(names).replace("_", " "))))
    is_named = np.array([_stem(word) in own for word in table["word"]], dtype=bool)
    table["is_find"] = (table["total"] > _LEAST_ATTENTION * table["even"]) & ~is_named
    return table.drop(columns=["total", "even", "zipf"])


def _stem(word: str) -> str:
    """Return what "price", "prices" and "pricing" share. The last is a lemma of its own."""
    return lemma(word).removesuffix("ing").removesuffix("e")


def _narrow(table: pd.DataFrame, chosen: WordFilter) -> pd.DataFrame:
    keep = table["count"].between(chosen.min_count, chosen.max_count or np.inf)
    if not chosen.stop_words:
        keep &= ~table["filler"]
    if chosen.unseen_only:
        keep &= ~table["seen"]
    if search := storable(word_key(chosen.search.strip())):
        forms = table["word"] + " " + table["merged"] if chosen.merge else table["word"]
        keep &= forms.str.contains(search, regex=False)
    return table[keep].drop(columns="filler")


def weigh(totals: pd.DataFrame, chosen: WordFilter, info: ModelInfo) -> pd.DataFrame:
    """Return the words that pass the filter, with their count, `seen`, and each ranking's score."""
    return _narrow(_score(totals, chosen, info), chosen)


def _best(table: pd.DataFrame, by: str, top: int | None) -> np.ndarray:
    """Return the positions of the best words. Of two with one score, the heavier goes first."""
    if by not in RANKS:
        raise InputError(f"The ranking is significant, mean or rare, not '{by}'.")
    scores, weights = table[_SCORES[by]].to_numpy(), table["weight"].to_numpy()
    at = np.flatnonzero(table["is_find"] | (by != "rare"))
    top = len(at) if top is None else max(top, 0)
    least = np.partition(scores[at], -top)[-top] if 0 < top < len(at) else -np.inf
    at = at[scores[at] >= least]  # only these need sorting
    return at[np.lexsort((-weights[at], -scores[at]))][:top]


def rank_words(table: pd.DataFrame, by: str, top: int | None) -> pd.DataFrame:
    """Rank by mean weight: alone ("mean"), times log count ("significant") or rarity ("rare")."""
    best = table.take(_best(table, by, top)).reset_index(drop=True)
    columns = ["word", "count", "weight", "score", "seen", *["merged"] * ("merged" in best)]
    return best.assign(score=best[_SCORES[by]])[columns]


def strongest_words(table: pd.DataFrame, limit: int) -> pd.DataFrame:
    """Return the best of the rankings in turn, the rare first."""
    rankings = [pd.Series(_best(table, by, limit)) for by in ("rare", *PAPER_RANKS)]
    return table.take(pd.concat(rankings).sort_index(kind="stable").unique()[:limit])
