"""The ways to divide reviews (by period, group or rating), and the interval of a share."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from absa_demo.data.reviews.reviews import Reviews

FACETS = ("period", "group", "rating")
FEW_REVIEWS = 5  # below this, a group's net sentiment says too little

Z = 1.96  # 95% intervals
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
        ratings = set().union(*(file.check.ratings for file in reviews.files))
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


def wilson(hits: Any, total: Any) -> tuple[Any, Any]:
    """Return the ends of Wilson's 95% interval for shares, as Series or as arrays."""
    centre = (hits + Z**2 / 2) / (total + Z**2)
    half = Z / (total + Z**2) * np.sqrt(hits * (total - hits) / total + Z**2 / 4)
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)
