"""What a corpus says per aspect, over time, by group and by rating. The unit is the review."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from absa_demo.insights.corpus import Corpus, Passage
from absa_demo.schema import ANALYZED, DUPLICATE, EMPTY, NOT_REACHED, TOO_LONG, ModelInfo

_Z = 1.96  # 95% intervals
_MAX_PERIODS, _REVIEWS_PER_PERIOD = 40, 25
_SPELLED_OUT = {"other": "mixed_or_neutral", "low": "net_low", "high": "net_high"}
_PERIODS = {"D": "day", "W": "week", "M": "month", "Q": "quarter", "Y": "year"}


@dataclass(frozen=True)
class Selection:
    """The sentences behind one bar, cell or point."""

    aspect: str
    valence: int | None = None
    by: str | None = None  # "period", "group" or "rating", with its `value`
    value: str | None = None
    role: str | None = None  # "subject" or "opinion", with its `word`
    word: str | None = None


def account(rows: pd.DataFrame) -> Counter[str]:
    return Counter(rows["status"].tolist())


def describe_account(statuses: Counter[str]) -> str:
    """Every row under exactly one status."""
    shown = (ANALYZED, EMPTY, DUPLICATE, TOO_LONG, *[NOT_REACHED] * bool(statuses[NOT_REACHED]))
    return f"{statuses.total():,} rows: {', '.join(f'{statuses[s]:,} {s}' for s in shown)}."


def wilson(hits: pd.Series, total: pd.Series | int) -> tuple[pd.Series, pd.Series]:
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    half = _Z / (total + _Z**2) * np.sqrt(hits * (total - hits) / total + _Z**2 / 4)
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)


def _tally(verdicts: pd.DataFrame, keys: Sequence[str], info: ModelInfo) -> pd.DataFrame:
    """Praise, complaint and net sentiment, which is their difference as a share of the reviews."""
    signs, reviews = _sides(verdicts, info), verdicts.get("reviews", 1)
    table = (
        verdicts.assign(
            reviews=reviews, praise=(signs > 0) * reviews, complaint=(signs < 0) * reviews
        )
        .groupby(list(keys), observed=True)[["reviews", "praise", "complaint"]]
        .sum()
        .reset_index()
    )
    table["other"] = table["reviews"] - table["praise"] - table["complaint"]
    table["net"] = (table["praise"] - table["complaint"]) / table["reviews"]
    # Two imagined reviews on each side (as in Agresti-Coull) keep 3 out of 3 from looking certain.
    total = table["reviews"] + 4
    centre = (table["praise"] - table["complaint"]) / total
    variance = (table["praise"] + table["complaint"] + 4) / total - centre**2
    half = _Z * np.sqrt(variance / total)
    table["low"] = np.minimum((centre - half).clip(-1, 1), table["net"])
    table["high"] = np.maximum((centre + half).clip(-1, 1), table["net"])
    if not info.judges:
        table[["praise", "complaint", "net", "low", "high"]] = np.nan
    return table


def summarize_counts(verdicts: Counter[tuple[str, str | None]], info: ModelInfo) -> pd.DataFrame:
    """From the reviews per aspect and polarity: a row per aspect, the commonest first."""
    rows = [(*verdict, reviews) for verdict, reviews in verdicts.items()]
    counts = pd.DataFrame(rows, columns=["aspect", "polarity", "reviews"]).astype({"reviews": int})
    table = _tally(counts, ["aspect"], info)
    return table.sort_values("reviews", ascending=False, kind="stable", ignore_index=True)


def _sides(table: pd.DataFrame, info: ModelInfo) -> pd.Series:
    polarities = table["polarity"]
    return polarities.map({name: info.side(name) for name in polarities.unique()}).astype(int)


class Summary:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        rows = corpus.rows[corpus.rows["status"] == ANALYZED]
        self.reviews = len(rows)
        periods, self.period_name = _periods(rows["date"].dropna())
        ratings = rows["rating"].dropna()
        if ratings.nunique() > 11:
            ratings = ratings.round()
        # Every value is a string, which is what a click on a chart sends back.
        self._facets = pd.DataFrame(
            {"period": periods, "group": rows["group"], "rating": ratings.map("{:g}".format)},
            index=corpus.rows.index,
        )

    def groups(self) -> list[str]:
        """The most reviewed first."""
        return list(self.corpus.rows["group"].value_counts().index)

    def within(self, group: str) -> "Summary":
        """The same periods and ratings, with only one group's verdicts and sentences."""
        corpus, narrowed = self.corpus, copy(self)
        inside = (corpus.rows["group"] == group).to_numpy()
        verdicts, mentions = (t[inside[t["row"]]] for t in (corpus.verdicts, corpus.mentions))
        narrowed.corpus = replace(corpus, verdicts=verdicts, mentions=mentions)
        narrowed.reviews = account(corpus.rows[inside])[ANALYZED]
        return narrowed

    def aspects(self) -> pd.DataFrame:
        """One row per aspect that comes up, the commonest first."""
        table = _tally(self.corpus.verdicts, ["aspect"], self.corpus.info)
        table["share"] = table["reviews"] / self.reviews
        table["share_low"], table["share_high"] = wilson(table["reviews"], self.reviews)
        for side in ("praise", "complaint"):
            table[f"{side}_low"], table[f"{side}_high"] = wilson(table[side], table["reviews"])
        return table.sort_values("reviews", ascending=False, kind="stable", ignore_index=True)

    def most_criticised(self) -> str:
        """The aspect with the most complaints: where an analyst should look first."""
        table = self.aspects().sort_values("complaint", ascending=False, kind="stable")
        return str(next(iter(table["aspect"]), self.corpus.info.aspects[0]))

    def by(self, facet: str) -> pd.DataFrame:
        """One row per aspect and "period", "group" or "rating", in the column `value`."""
        verdicts = self.corpus.verdicts
        values = self._facets[facet].to_numpy()[verdicts["row"]]
        return _tally(verdicts.assign(value=values), ["aspect", "value"], self.corpus.info)

    def figures(self) -> pd.DataFrame:
        """What the charts show, in one table: all reviews, then each group, period and rating."""
        parts = {"all": self.aspects().assign(value="")}
        for facet, name in (("group", "group"), ("period", self.period_name), ("rating", "rating")):
            parts[name] = self.by(facet)
        columns = ["by", "value", "aspect", "reviews", "praise", "complaint", "other"]
        table = pd.concat(part.assign(by=name) for name, part in parts.items())
        return table[[*columns, "net", "low", "high"]].rename(columns=_SPELLED_OUT).round(3)

    def top_words(self, aspect: str, sign: int, role: str, count: int = 10) -> pd.DataFrame:
        """The commonest strongest words of praise (sign 1) or complaint (-1), by sentences."""
        found = self._select(Selection(aspect))
        words = found[role][_sides(found, self.corpus.info) == sign]
        counts = words[words != ""].value_counts().head(count)
        return pd.DataFrame({"word": counts.index, "count": counts.to_numpy()})

    def passages(self, selection: Selection, limit: int) -> tuple[list[Passage], int]:
        """The surest sentences behind a selection, and how many there are in all.

        Complaints lead, with up to half of the places: the surer praise would crowd them out.
        """
        found = self._select(selection).sort_values("sureness", ascending=False, kind="stable")
        complaints = found.index[_sides(found, self.corpus.info) < 0][: limit // 2]
        surest = complaints.append(found.index.drop(complaints))[:limit]
        return [self.corpus.passage(mention, None) for mention in surest], len(found)

    def _select(self, selection: Selection) -> pd.DataFrame:
        mentions = self.corpus.mentions
        found = mentions[mentions["aspect"] == selection.aspect]
        if selection.by in self._facets.columns:
            found = found[self._facets[selection.by].to_numpy()[found["row"]] == selection.value]
        if selection.role in ("subject", "opinion"):
            found = found[found[selection.role] == selection.word]
        if selection.valence is not None and selection.role:
            found = found[_sides(found, self.corpus.info) == selection.valence]
        elif selection.valence is not None:
            # A bar counts reviews by their verdict, so it lists the sentences of those reviews.
            verdicts = self.corpus.verdicts[self.corpus.verdicts["aspect"] == selection.aspect]
            rows = verdicts["row"][_sides(verdicts, self.corpus.info) == selection.valence]
            found = found[found["row"].isin(rows)]
        return found


def _periods(dates: pd.Series) -> tuple[pd.Series, str]:
    """Each date's period, as its first day: the finest that leaves enough reviews in each."""
    if dates.empty:
        return pd.Series(dtype=object), "month"
    most = min(_MAX_PERIODS, max(4, len(dates) // _REVIEWS_PER_PERIOD))
    codes = ["M", "Q", "Y"] if (dates.dt.day == 1).all() else list(_PERIODS)
    code = next(
        (c for c in codes if len(pd.period_range(dates.min(), dates.max(), freq=c)) <= most), "Y"
    )
    return dates.dt.to_period(code).dt.start_time.dt.strftime("%Y-%m-%d"), _PERIODS[code]
