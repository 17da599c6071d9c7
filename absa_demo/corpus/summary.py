"""What reviews say of each aspect: in all, over time, by group and by rating."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from absa_demo.corpus.corpus import Corpus, Passage
from absa_demo.corpus.filters import FEW_REVIEWS, Facet, Z, wilson
from absa_demo.schema import ANALYZED, CONFLICT, MIXED, ModelInfo

_TURN = 5  # sentences of one side in a row, in a list
VerdictCounts = Counter[tuple[str, str, str]]  # reviews per aspect, facet's value and polarity


@dataclass(frozen=True)
class Selection:
    """The sentences behind one count of an aspect."""

    aspect: str
    side: int | None = None  # 1 for praise, -1 for complaint or mixed, 0 for the rest
    by: str | None = None  # "period", "group" or "rating", with its `value`
    value: str | None = None
    role: str | None = None  # "subject" or "opinion", with its `word`
    word: str | None = None


@dataclass(frozen=True)
class Summary:
    corpus: Corpus
    facets: dict[str, Facet]

    @cached_property
    def reviews(self) -> int:
        return int((self.corpus.reviews["status"] == ANALYZED).sum())

    @property
    def period_name(self) -> str:
        return self.facets["period"].period_name

    def aspects(self) -> pd.DataFrame:
        """Return a row per aspect that comes up, the commonest first."""
        return self._aspects.copy()

    @cached_property
    def _aspects(self) -> pd.DataFrame:
        table = summarize(count_verdicts(self.corpus, by=None), self.corpus.info, by=None)
        table["share"] = table["reviews"] / self.reviews
        table["share_low"], table["share_high"] = wilson(table["reviews"], self.reviews)
        for side in ("praise", "complaint", "with_complaint"):
            table[f"{side}_low"], table[f"{side}_high"] = wilson(table[side], table["reviews"])
        return table

    def most_criticised(self) -> str:
        """Return the aspect with the most complaints, where an analyst should look first."""
        table = self.aspects().sort_values("with_complaint", ascending=False, kind="stable")
        return str(next(iter(table["aspect"]), self.corpus.info.aspects[0]))

    def by(self, facet: str) -> pd.DataFrame:
        """Return a row per aspect and "period", "group" or "rating", in the column `value`."""
        by = self.facets[facet]
        return summarize(count_verdicts(self.corpus, by), self.corpus.info, by)

    def worst_groups(self, aspect: str) -> pd.DataFrame:
        """Return the rows of `by("group")` for one aspect, the worst first."""
        table = self.by("group")
        return worst_first(table[table["aspect"] == aspect])

    def top_words(self, aspect: str, side: int, role: str, count: int = 10) -> pd.DataFrame:
        """Return the words that most often lead a sentence of praise (1) or complaint (-1)."""
        found = self.mentions(Selection(aspect))
        words = found[role][self._sides(found) == side]
        counts = words[words != ""].astype(str).value_counts().head(count)
        return pd.DataFrame({"word": counts.index, "count": counts.to_numpy()})

    def passages(
        self, selection: Selection, limit: int, offset: int = 0
    ) -> tuple[list[Passage], int]:
        """Return a page of the sentences behind a selection, and how many there are in all.

        The surest come first. Complaints and the rest take turns, five at a time, or the surer
        praise would crowd the complaints out.
        """
        found = self.mentions(selection).sort_values("confidence", ascending=False, kind="stable")
        is_complaint = self._sides(found) < 0
        turns = 2 * (found.groupby(is_complaint).cumcount() // _TURN) + ~is_complaint
        page = turns.sort_values(kind="stable").index[offset : offset + limit]
        return self.corpus.highlighted(found.loc[page]), len(found)

    def reviews_of(self, selection: Selection) -> int:
        """Return the number of reviews that a selection's sentences are from."""
        return self.mentions(selection)["row"].nunique()

    def typical_sentences(self, aspect: str, count: int) -> list[str]:
        """Return sentences from all over an aspect's range of confidence, and not just its best."""
        found = self.mentions(Selection(aspect)).sort_values("confidence", ascending=False)
        places = {len(found) * (2 * step + 1) // (2 * count) for step in range(count)}
        return self.corpus.texts(found.iloc[[at for at in sorted(places) if at < len(found)]])

    @property
    def unmatched(self) -> int:
        """Return the number of analyzed reviews that match no aspect."""
        return len(self._unmatched_rows())

    def unmatched_passages(self, limit: int, offset: int = 0) -> tuple[list[Passage], int]:
        """Return a page of the reviews that match no aspect, and how many there are in all."""
        rows = self._unmatched_rows()
        return [self.corpus.review(row) for row in rows[offset : offset + limit]], len(rows)

    def _unmatched_rows(self) -> pd.Index:
        rows = self.corpus.reviews
        return rows.index[
            (rows["status"] == ANALYZED) & ~rows.index.isin(self.corpus.verdicts["row"])
        ]

    def mentions(self, selection: Selection) -> pd.DataFrame:
        corpus = self.corpus
        found = corpus.of_kind("aspect")
        found = found[found["name"] == selection.aspect]
        if selection.by in self.facets:
            values = self.facets[selection.by].values(corpus.reviews)
            found = found[found["row"].isin(values.index[values == selection.value])]
        if selection.role in ("subject", "opinion"):
            found = found[found[selection.role] == selection.word]
        if selection.side is not None and selection.role:
            found = found[self._sides(found) == selection.side]
        elif selection.side == -1:
            found = found[self._complains(found)]
        elif selection.side is not None:
            # Reviews are counted by their verdict, so list the sentences of those reviews.
            verdicts = corpus.verdicts[corpus.verdicts["aspect"] == selection.aspect]
            verdicts = verdicts[~self._complains(verdicts)]
            found = found[
                found["row"].isin(verdicts["row"][self._sides(verdicts) == selection.side])
            ]
        return found

    def _complains(self, table: pd.DataFrame) -> pd.Series:
        names = table["polarity"]
        return names.isin([n for n in names.unique() if has_complaint(n, self.corpus.info)])

    def _sides(self, table: pd.DataFrame) -> pd.Series:
        codes, names = pd.factorize(table["polarity"], use_na_sentinel=False)
        return pd.Series(np.fromiter(map(self.corpus.info.side, names), int)[codes], table.index)


def count_verdicts(corpus: Corpus, by: Facet | None) -> VerdictCounts:
    """Count the verdicts of the analyzed reviews. With no facet, every value is ""."""
    rows = corpus.reviews[corpus.reviews["status"] == ANALYZED]
    values = by.values(rows) if by else pd.Series("", rows.index)
    verdicts = corpus.verdicts.assign(value=values.reindex(corpus.verdicts["row"]).to_numpy(object))
    sizes = verdicts.groupby(["aspect", "value", "polarity"], sort=False).size()
    return Counter(dict(zip(sizes.index, sizes.tolist(), strict=True)))


def summarize(counts: VerdictCounts, info: ModelInfo, by: Facet | None) -> pd.DataFrame:
    """Return a row per aspect, the commonest first, or a row per aspect and `value` of a facet."""
    rows = [
        (aspect, value, count, *(count * each for each in _counts_as(name, info)))
        for (aspect, value, name), count in counts.items()
    ]
    kinds = {"aspect": str, "value": object, "reviews": int, "praise": int, "complaint": int}
    kinds["with_complaint"] = int
    table = pd.DataFrame(rows, columns=list(kinds), dtype=object).astype(kinds)
    table = _with_net(table.groupby(["aspect", "value"], as_index=False).sum())
    table["with_complaint"] = table.pop("with_complaint")  # after the released columns
    if not info.judges:
        table[["praise", "complaint", "with_complaint", "net", "low", "high"]] = np.nan
    if by is None:
        table = table.drop(columns="value")
        return table.sort_values("reviews", ascending=False, kind="stable", ignore_index=True)
    if by.name == "rating":  # or 10 would come before 2
        table = table.iloc[np.lexsort([table["value"].astype(float), table["aspect"]])]
    return table.reset_index(drop=True)


def has_complaint(polarity: str, info: ModelInfo) -> bool:
    """Tell whether a verdict holds a complaint, alone or beside praise."""
    is_both = polarity in (MIXED, CONFLICT) and -1 in info.sides.values()
    return is_both or info.side(polarity) < 0


def _counts_as(polarity: str, info: ModelInfo) -> tuple[bool, bool, bool]:
    return info.side(polarity) > 0, info.side(polarity) < 0, has_complaint(polarity, info)


def worst_first(table: pd.DataFrame) -> pd.DataFrame:
    """Sort each aspect's groups by net sentiment. Those with `too_few` reviews to tell go last."""
    table = table.assign(too_few=table["reviews"] < FEW_REVIEWS)
    order = {"aspect": True, "too_few": True, "net": True, "reviews": False}
    return table.sort_values(list(order), ascending=list(order.values()), ignore_index=True)


def _with_net(table: pd.DataFrame) -> pd.DataFrame:
    """Add net sentiment: praise minus complaint, as a share of the reviews."""
    table["other"] = table["reviews"] - table["praise"] - table["complaint"]
    table["net"] = (table["praise"] - table["complaint"]) / table["reviews"]
    # Two imagined reviews on each side (as in Agresti-Coull) keep 3 out of 3 from looking certain.
    total = table["reviews"] + 4
    centre = (table["praise"] - table["complaint"]) / total
    variance = (table["praise"] + table["complaint"] + 4) / total - centre**2
    half = Z * np.sqrt(variance / total)
    table["low"] = np.minimum((centre - half).clip(-1, 1), table["net"])
    table["high"] = np.maximum((centre + half).clip(-1, 1), table["net"])
    return table
