"""Counts of verdicts, and the shares, net sentiment and intervals that follow from them."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from absa_demo.analysis.corpus import Corpus
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.schema import ANALYZED, CONFLICT, MIXED, ModelInfo

FACETS = ("period", "group", "rating")
FEW_REVIEWS = 5  # below this, a group's net sentiment says too little
VerdictCounts = Counter[tuple[str, str, str]]  # reviews per aspect, facet's value and polarity

_Z = 1.96  # 95% intervals
_MAX_PERIODS, _REVIEWS_PER_PERIOD = 40, 25
PERIODS = {"D": "day", "W": "week", "M": "month", "Q": "quarter", "Y": "year"}
_MAX_RATINGS = 11


@dataclass(frozen=True)
class Facet:
    """A way to divide reviews: by period, group or rating."""

    name: str
    period: str = "M"  # pandas' code for its length
    rating_step: int | None = None  # what ratings are rounded to

    @classmethod
    def of(cls, reviews: Reviews, name: str, period: str = "") -> "Facet":
        """Return the facet that suits these reviews as a whole, unless a period is given."""
        ratings = set().union(*(file.findings.ratings for file in reviews.files))
        step = 10 if reviews.columns.scale == 100 else 1
        period = period or choose_period(reviews.days)
        return cls(name, period, step if len(ratings) > _MAX_RATINGS else None)

    @property
    def period_name(self) -> str:
        return PERIODS[self.period]

    def values(self, rows: pd.DataFrame) -> pd.Series:
        """Return each row's value, if any, as a string: that is what a chart's click sends back."""
        if self.name == "period":
            return _spelled(rows["date"].dt.to_period(self.period), "{0.start_time:%Y-%m-%d}")
        if self.name == "rating":
            ratings, step = rows["rating"], self.rating_step
            rounded = (ratings / step + 0.5) // 1 * step if step else ratings
            return _spelled(rounded, "{:g}")
        return rows["group"]


def _spelled(values: pd.Series, pattern: str) -> pd.Series:
    """Format each distinct value once, since a filter must answer quickly."""
    codes, distinct = pd.factorize(values)
    names = np.array([*map(pattern.format, distinct), None], dtype=object)
    return pd.Series(names[codes], values.index, dtype=object)


def choose_period(days: Counter[date]) -> str:
    """Return the shortest period that leaves enough reviews in each."""
    if not days:
        return "M"
    most = min(_MAX_PERIODS, max(4, days.total() // _REVIEWS_PER_PERIOD))
    codes = ["M", "Q", "Y"] if all(day.day == 1 for day in days) else list(PERIODS)
    fitting = (c for c in codes if len(pd.period_range(min(days), max(days), freq=c)) <= most)
    return next(fitting, "Y")


def count_verdicts(corpus: Corpus, by: Facet | None) -> VerdictCounts:
    """Count the verdicts of the analyzed reviews. With no facet, every value is ""."""
    rows = corpus.rows[corpus.rows["status"] == ANALYZED]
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
    half = _Z * np.sqrt(variance / total)
    table["low"] = np.minimum((centre - half).clip(-1, 1), table["net"])
    table["high"] = np.maximum((centre + half).clip(-1, 1), table["net"])
    return table


def wilson(hits: Any, total: Any) -> tuple[Any, Any]:
    """Return the ends of Wilson's 95% interval for shares, as Series or as arrays."""
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    half = _Z / (total + _Z**2) * np.sqrt(hits * (total - hits) / total + _Z**2 / 4)
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)
