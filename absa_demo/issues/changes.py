"""Compares two periods, and says which changes chance would not explain."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from datetime import date, timedelta
from itertools import product
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from absa_demo.corpus.filters import PERIOD_CODES, wilson
from absa_demo.issues.statistics import adjusted_p_values

DAYS = 90
# The chance of any verdict when nothing has changed: this for all the issues together, and as much
# again for the rating and the share that complains.
FALSE_ALARMS = 0.025
_OVERALL_TESTS = 3  # the share that complains, the rating, and the groups' ratings
RATING, RECOMMENDING = "Mean rating", "Share that recommends"  # the second on a scale of 0 or 1
COMPLAINTS = "Share that complains"
UNCLEAR = "too early to tell"
_MIN_REVIEWS = 5  # in each period
_ENOUGH_BEFORE = 30  # with fewer reviews than this, the earlier period reaches further back
_LARGE_GROUP = 20  # reviews; smaller groups are pooled when the mix of groups is looked at
_DAY = np.timedelta64(1, "D")


@dataclass(frozen=True)
class Change:
    """A share of the reviews, or the mean rating, in the earlier period and in the latest."""

    name: str
    group: str | None  # None for all the reviews
    before: float
    after: float
    reviews_before: int
    reviews_after: int
    total_before: int
    total_after: int
    since: date  # the first day of the earlier period
    p_value: float  # allowing for the number of comparisons
    before_low: float  # 95% intervals
    before_high: float
    after_low: float
    after_high: float
    verdict: str  # "better", "worse" or UNCLEAR
    kind: Literal["issue", "complaints", "rating"] = "issue"

    @property
    def is_clear(self) -> bool:
        return self.verdict != UNCLEAR


@dataclass(frozen=True)
class Comparison:
    """All the changes from the earlier period to the latest."""

    changes: tuple[Change, ...] = ()  # the clear ones among the issues, also within groups
    issues: tuple[Change, ...] = ()  # every issue, in all the reviews
    complaints: Change | None = None
    rating: Change | None = None
    group_ratings: tuple[Change, ...] = ()  # only the clear ones
    since: date | None = None  # the first day of the earlier period
    start: date | None = None  # of the latest period
    end: date | None = None
    comparisons: int = 0  # that the issues' p-values allow for
    is_possible: bool = False  # whether both periods have enough reviews
    is_from_mix: bool = False  # whether other groups being reviewed explains an overall change

    @property
    def last_before(self) -> date | None:
        """The last day of the earlier period."""
        return self.start and self.start - timedelta(days=1)

    @property
    def overall(self) -> list[Change]:
        return [*filter(None, [self.rating, self.complaints]), *self.group_ratings]


def change_table(changes: Sequence[Change]) -> pd.DataFrame:
    table = pd.DataFrame(list(map(asdict, changes)), columns=[f.name for f in fields(Change)])
    return table.assign(group=pd.Series([change.group for change in changes], dtype=object))


def compare(
    has: NDArray[np.bool_],
    names: Sequence[str],
    rows: pd.DataFrame,
    period: str = "",
    cut: str = "",
) -> Comparison:
    """Compare the issues, which are the columns of `has`, in the `rows` that have a date.

    With a day to `cut` at, all reviews before it are compared with the rest, and groups are not.
    """
    dated = rows["date"].notna().to_numpy()
    if not dated.any():
        return Comparison()
    has, days = has[dated], _days(rows[dated])
    since, start = (days.min(), np.datetime64(cut, "D")) if cut else _periods(days, period)
    scopes: dict[str | None, NDArray[np.intp]] = {None: np.arange(len(days))}
    groups = pd.Series(days).groupby(rows["group"].to_numpy()[dated], sort=False).indices
    if len(groups) > 1 and not cut:
        scopes |= {str(group): np.asarray(members) for group, members in groups.items()}

    tested: list[tuple[str, str | None, date]] = []
    counts, firsts = [], []
    for group, members in scopes.items():
        latest, earlier = members[days[members] >= start], members[days[members] < start]
        if min(len(latest), len(earlier)) >= _MIN_REVIEWS:
            firsts.append(min(since, np.sort(days[earlier])[-_ENOUGH_BEFORE:][0]))
            earlier = earlier[days[earlier] >= firsts[-1]]
            tested += product(names, [group], [_date(firsts[-1])])
            sizes = [np.full(len(names), len(each)) for each in (earlier, latest)]
            counts.append(np.column_stack([has[earlier].sum(0), has[latest].sum(0), *sizes]))
    table = np.concatenate(counts) if counts else np.empty((0, 4), dtype=int)
    adjusted, comparisons = adjusted_p_values(table, FALSE_ALARMS)
    found = [
        _change_of_share(*tested[at], table[at], p_value)
        for at, p_value in enumerate(adjusted.tolist())
        if tested[at][1] is None or p_value <= FALSE_ALARMS
    ]
    clear = [change for change in found if change.is_clear]
    return Comparison(
        changes=tuple(sorted(clear, key=lambda c: (c.after < c.before, c.p_value))),
        issues=tuple(change for change in found if change.group is None),
        since=_date(firsts[0] if firsts else since),
        start=_date(start),
        end=_date(days.max()),
        comparisons=comparisons,
        is_possible=bool(counts),
    )


def with_overall(
    comparison: Comparison, complains: pd.DataFrame, rated: pd.DataFrame
) -> Comparison:
    """Add the changes of the share that complains and of the rating.

    `complains` and `rated` have a review's date and group in each row, and its `value`.
    """
    if not (comparison.is_possible and comparison.since and comparison.start):
        return comparison
    since, start = comparison.since, comparison.start

    def periods(days: NDArray[Any], values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        is_earlier = (days >= np.datetime64(since)) & (days < np.datetime64(start))
        return values[is_earlier], values[days >= np.datetime64(start)]

    before, after = periods(_days(complains), complains["value"].to_numpy(float))
    counts = np.array([before.sum(), after.sum(), len(before), len(after)], dtype=int)
    p_value = min(1.0, _OVERALL_TESTS * float(adjusted_p_values(counts[None], FALSE_ALARMS)[0][0]))
    share = replace(_change_of_share(COMPLAINTS, None, since, counts, p_value), kind="complaints")
    days, ratings = _days(rated), rated["value"].to_numpy(float)
    members = rated.groupby("group").indices
    by_group = {str(group): periods(days[rows], ratings[rows]) for group, rows in members.items()}
    tested = {g: pair for g, pair in by_group.items() if min(map(len, pair)) >= _MIN_REVIEWS}
    # A small group's ratings can be alike by chance, so they get at least half the usual variance.
    least = ratings.var() / 2 if len(by_group) > 1 else 0
    of_groups = (
        _change_of_rating(*pair, since, group, len(tested), least)
        for group, pair in tested.items()
        if least
    )
    clear = sorted((c for c in of_groups if c and c.is_clear), key=lambda c: c.p_value)
    rating = _change_of_rating(*periods(days, ratings), since)
    is_from_mix = any(
        _change_from_mix(table, since, start) / (change.after - change.before) >= 0.5
        for change, table in ((share, complains), (rating, rated))
        if change and change.is_clear
    )
    overall: dict[str, Any] = {"complaints": share, "rating": rating, "group_ratings": tuple(clear)}
    return replace(comparison, is_from_mix=is_from_mix, **overall)


def _change_from_mix(table: pd.DataFrame, since: date, start: date) -> float:
    """Return how far the mean `value` would move if each group's own mean stayed the same.

    An export of each branch's latest 100 reviews has only the quiet branches in its early months.
    """
    table = table[_days(table) >= np.datetime64(since)]
    is_large = table.groupby("group")["value"].transform("size") >= _LARGE_GROUP
    groups = table["group"].astype(object).where(is_large, "")
    usual = table["value"].astype(float).groupby(groups).transform("mean").to_numpy()
    is_latest = _days(table) >= np.datetime64(start)
    return float(usual[is_latest].mean() - usual[~is_latest].mean())


def _verdict(is_better: bool, p_value: float) -> str:
    return UNCLEAR if p_value > FALSE_ALARMS else "better" if is_better else "worse"


def _change_of_share(
    name: str, group: str | None, since: date, counts: NDArray[np.int64], p_value: float
) -> Change:
    hits, totals = counts[:2], counts[2:]  # each before and after
    shares, (low, high) = hits / totals, wilson(hits, totals)
    figures = _before_and_after(shares, low, high, hits, totals)
    verdict = _verdict(shares[1] < shares[0], p_value)
    return Change(name, group, since=since, p_value=p_value, verdict=verdict, **figures)


def _change_of_rating(
    before: NDArray[np.float64],
    after: NDArray[np.float64],
    since: date,
    group: str | None = None,
    comparisons: int = 1,
    least_variance: float = 1e-12,
) -> Change | None:
    """Compare the means by Welch's test."""
    sizes = np.array([len(before), len(after)])
    if sizes.min() < _MIN_REVIEWS:
        return None
    means = np.array([before.mean(), after.mean()])
    variances = np.array([before.var(ddof=1), after.var(ddof=1)]).clip(least_variance) / sizes
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    one_tail = stdtr(freedom, -np.ptp(means) / variances.sum() ** 0.5)
    p_value = min(1.0, 2 * float(one_tail) * comparisons * _OVERALL_TESTS)
    halves = stdtrit(sizes - 1, 0.975) * variances**0.5
    figures = _before_and_after(means, means - halves, means + halves, sizes, sizes)
    verdict = _verdict(means[1] > means[0], p_value)
    return Change(
        RATING, group, since=since, p_value=p_value, verdict=verdict, kind="rating", **figures
    )


def _before_and_after(*pairs: NDArray[Any]) -> dict[str, Any]:
    """Name the values, lows, highs, hits and totals of the two periods as `Change` does."""
    named = zip(("{}", "{}_low", "{}_high", "reviews_{}", "total_{}"), pairs, strict=True)
    return {
        field.format(period): value
        for field, pair in named
        for period, value in zip(("before", "after"), pair.tolist(), strict=True)
    }


def _days(rows: pd.DataFrame) -> NDArray[np.datetime64]:
    return rows["date"].to_numpy().astype("datetime64[D]")


def _date(day: np.datetime64) -> date:
    return date.fromisoformat(str(day))


def _periods(days: NDArray[np.datetime64], period: str) -> tuple[np.datetime64, np.datetime64]:
    """Return the first days of the earlier period and of the latest."""
    first, last = days.min(), days.max()
    if period:
        latest = pd.Period(last, PERIOD_CODES[period])
        since, start = (np.datetime64(p.start_time.date(), "D") for p in (latest - 1, latest))
        return since, start
    # A file that spans under twice DAYS is cut in half, or the earlier period would be very short.
    length = min(DAYS, max(1, int((last - first) / _DAY + 1) // 2))
    return last - (2 * length - 1) * _DAY, last - (length - 1) * _DAY
