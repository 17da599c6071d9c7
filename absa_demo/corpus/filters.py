"""A choice of reviews by date, group and rating, and of the period to count them by."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from absa_demo.corpus.facets import PERIODS, Facet, choose_period
from absa_demo.schema import ANALYZED, InputError

PERIOD_CODES = {name: code for code, name in PERIODS.items() if name != "day"}
_GROUPS_NAMED, _MAX_CHARACTERS = 5, 200_000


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
