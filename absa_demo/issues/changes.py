"""The latest period against the one before it: the changes that chance would not explain.

Each issue is compared overall and in each group by Fisher's exact test. Bonferroni's method allows
for the number of comparisons. As Tarone proposed, those too small to be significant do not count.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from absa_demo.analysis.filters import PERIOD_CODES

DAYS = 90
FALSE_ALARMS = 0.025  # the most that the chance of any flag can be, when nothing has changed
_MIN_REVIEWS = 5  # in each period
_ENOUGH_BEFORE = 30  # with fewer reviews than this, the earlier period reaches further back
_DAY = np.timedelta64(1, "D")


@dataclass(frozen=True)
class Change:
    """The shares of the reviews that have an issue, in the earlier period and in the latest."""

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


@dataclass(frozen=True)
class Comparison:
    changes: tuple[Change, ...] = ()
    since: date | None = None  # the first day of the earlier period
    start: date | None = None  # of the latest period
    end: date | None = None
    comparisons: int = 0
    is_possible: bool = False  # whether both periods have enough reviews

    def table(self) -> pd.DataFrame:
        columns = [field.name for field in fields(Change)]
        table = pd.DataFrame(list(map(asdict, self.changes)), columns=columns)
        return table.assign(group=pd.Series([c.group for c in self.changes], dtype=object))


def compare(
    has: NDArray[np.bool_], names: Sequence[str], rows: pd.DataFrame, period: str = ""
) -> Comparison:
    """Compare the issues, which are the columns of `has`, in the `rows` that have a date."""
    dated = rows["date"].notna().to_numpy()
    if not dated.any():
        return Comparison()
    has, days = has[dated], rows["date"].to_numpy()[dated].astype("datetime64[D]")
    since, start = _periods(days, period)
    scopes: dict[str | None, NDArray[np.intp]] = {None: np.arange(len(days))}
    groups = pd.Series(days).groupby(rows["group"].to_numpy()[dated], sort=False).indices
    if len(groups) > 1:
        scopes |= {str(group): np.asarray(members) for group, members in groups.items()}

    tested, counts = [], []
    for group, members in scopes.items():
        latest, earlier = members[days[members] >= start], members[days[members] < start]
        if min(len(latest), len(earlier)) >= _MIN_REVIEWS:
            first = min(since, np.sort(days[earlier])[-_ENOUGH_BEFORE:][0])
            earlier = earlier[days[earlier] >= first]
            tested += [(name, group, _date(first)) for name in names]
            sizes = [np.full(len(names), len(each)) for each in (earlier, latest)]
            counts.append(np.column_stack([has[earlier].sum(0), has[latest].sum(0), *sizes]))
    table = np.concatenate(counts) if counts else np.empty((0, 4), dtype=int)
    adjusted, comparisons = _adjusted_p_values(table)
    changes = []
    for at in np.flatnonzero(adjusted <= FALSE_ALARMS):
        (name, group, first), (then, now, of_then, of_now) = tested[at], table[at].tolist()
        shares, p_value = (then / of_then, now / of_now), float(adjusted[at])
        changes.append(Change(name, group, *shares, then, now, of_then, of_now, first, p_value))
    changes.sort(key=lambda change: (change.after < change.before, change.p_value))
    since_all = tested[0][2] if tested else _date(since)
    last = _date(days.max())
    return Comparison(tuple(changes), since_all, _date(start), last, comparisons, bool(counts))


def _date(day: np.datetime64) -> date:
    return date.fromisoformat(str(day))


def _periods(days: NDArray[np.datetime64], period: str) -> tuple[np.datetime64, np.datetime64]:
    """Return the first days of the earlier period and of the latest."""
    first, last = days.min(), days.max()
    if period:
        latest = pd.Period(last, PERIOD_CODES[period])
        since, start = (np.datetime64(p.start_time.date(), "D") for p in (latest - 1, latest))
        return since, start
    # A file of under twice that length is cut in half, or the earlier period would be a stump.
    length = min(DAYS, max(1, int((last - first) / _DAY + 1) // 2))
    return last - (2 * length - 1) * _DAY, last - (length - 1) * _DAY


def _adjusted_p_values(table: NDArray[np.int64]) -> tuple[NDArray[np.float64], int]:
    """Return a p-value for each row of counts, and how many comparisons it allows for."""
    adjusted = np.ones(len(table))
    hits = table[:, 0] + table[:, 1]
    possible = np.flatnonzero(hits > 1)
    if not len(possible):
        return adjusted, 0

    from scipy.stats import hypergeom  # takes a second, so only when needed

    (_, now, of_then, of_now), hits = table[possible].T, hits[possible]
    shape = of_then + of_now, hits, of_now
    extremes = np.maximum(0, hits - of_then), np.minimum(hits, of_now)
    smallest = 2 * np.minimum(*(np.exp(hypergeom.logpmf(end, *shape)) for end in extremes))
    ranks = np.arange(1, len(smallest) + 1)
    reachable = np.searchsorted(np.sort(smallest), FALSE_ALARMS / ranks, side="right")
    kept = smallest <= FALSE_ALARMS / ranks[reachable <= ranks][0]
    if kept.any():
        now, shape = now[kept], (shape[0][kept], hits[kept], of_now[kept])
        tails = np.minimum(hypergeom.cdf(now, *shape), hypergeom.sf(now - 1, *shape))
        adjusted[possible[kept]] = np.minimum(1, 2 * tails * kept.sum())
    return adjusted, int(kept.sum())
