"""Choosing reviews by date, group and rating, and dividing them by the same three."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from absa_demo.data.reviews.reviews import Reviews
from absa_demo.schema import ANALYZED, InputError

FACETS = ("period", "group", "rating")
FEW_REVIEWS = 5  # below this, a group's net sentiment says too little

Z = 1.96  # 95% intervals
_MAX_PERIODS, _REVIEWS_PER_PERIOD = 40, 25
PERIODS = {"D": "day", "W": "week", "M": "month", "Q": "quarter", "Y": "year"}
_MAX_RATINGS = 11
PERIOD_CODES = {name: code for code, name in PERIODS.items() if name != "day"}
_GROUPS_NAMED, _MAX_CHARACTERS = 5, 200_000


@dataclass(frozen=True)
class Facet:
    """A way to divide reviews: by period, group or rating."""

    name: str
    period: str = "M"  # pandas' code for its length
    rating_step: int | None = None  # what ratings are rounded to

    @classmethod
    def of(cls, reviews: Reviews, name: str, period: str = "") -> "Facet":
        """Return the facet that suits these reviews as a whole, unless a period is given."""
        ratings = reviews.ratings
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


@dataclass(frozen=True)
class ReviewFilter:
    """What is left empty keeps every review."""

    start: str = ""  # the first day, as 2024-03-25
    end: str = ""  # the last day
    groups: tuple[str, ...] = ()
    ratings: tuple[str, ...] = ()  # as the summary by rating names them
    period: str = ""  # "week", "month", "quarter" or "year"

    @classmethod
    def of(
        cls,
        start: object,
        end: object,
        groups: str | Iterable[object],
        ratings: Iterable[float | str],
        period: object,
    ) -> "ReviewFilter":
        """Return the filter for what a user gave, or say what is wrong with that."""
        first, last = iso_day(start), iso_day(end)
        if first and last and first > last:
            raise InputError(f"The first day, {first}, is after the last, {last}. Change one.")
        if period and str(period) not in PERIOD_CODES:
            raise InputError(f"A period is week, month, quarter or year, not '{period!s:.40}'.")
        try:
            stars = tuple(f"{float(rating):g}" for rating in ratings)
            names = (groups,) if isinstance(groups, str) else tuple(map(str, groups))
        except (TypeError, ValueError):
            raise InputError(
                "Give a list of names for groups, and of numbers for ratings."
            ) from None
        if len(ascii((names, stars))) > _MAX_CHARACTERS:
            raise InputError("That is too many groups or ratings for a filter. Choose fewer.")
        return cls(first, last, names, stars, str(period or ""))

    def keeps(self, rows: pd.DataFrame, by_rating: Facet) -> pd.Series:
        """Tell for each row whether it passes. One with no date fails any choice of dates."""
        kept = pd.Series(True, rows.index)
        if self.start:
            kept &= rows["date"] >= np.datetime64(self.start, "s")
        if self.end:
            kept &= rows["date"] <= np.datetime64(self.end, "s")
        if self.groups:
            kept &= rows["group"].isin(self.groups)
        if self.ratings:
            kept &= by_rating.values(rows).isin(self.ratings)
        return kept

    def period_for(self, rows: pd.DataFrame) -> str:
        """Return pandas' code of the period for the rows that passed, or "" for the file's own."""
        if self.period or not (self.start or self.end):
            return PERIOD_CODES.get(self.period, "")
        days = rows["date"][rows["status"] == ANALYZED].value_counts()
        return choose_period(Counter(dict(zip(days.index, days.tolist(), strict=True))))

    def describe(self) -> str:
        """Return the choice of reviews in words, or "" if all are kept."""
        more = len(self.groups) - _GROUPS_NAMED
        named = ", ".join(self.groups[:_GROUPS_NAMED]) + f" and {more:,} more" * (more > 0)
        parts = [
            " ".join(
                filter(None, [self.start and f"from {self.start}", self.end and f"to {self.end}"])
            ),
            f"of {named}" if self.groups else "",
            f"rated {', '.join(self.ratings)}" if self.ratings else "",
        ]
        return "; ".join(filter(None, parts))


def iso_day(value: object) -> str:
    """Return a date or what a user typed as 2024-03-25, and nothing as an empty string."""
    if isinstance(value, date):
        return value.isoformat()[:10]
    try:
        return date.fromisoformat(text).isoformat() if (text := str(value or "").strip()) else ""
    except ValueError:
        raise InputError(f"Write a date as 2024-03-25, not as '{value!s:.40}'.") from None
