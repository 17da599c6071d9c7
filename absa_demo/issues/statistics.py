"""The statistics of the findings: whether chance explains a difference, and what an issue costs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, stdtrit

Counts = NDArray[np.int64]

MIN_RATED, MIN_WITH_ISSUE = 30, 8  # reviews; as many as the second must also lack the issue
_REVIEWS_PER_TERM = 5


def adjusted_p_values(table: Counts, level: float) -> tuple[NDArray[np.float64], int]:
    """Compare many pairs of shares by Fisher's exact test.

    A row of `table` has the hits on one side, the hits on the other, and the two sides' totals.
    Return each row's p-value, and the number of comparisons that Bonferroni's method allowed for.
    As Tarone proposed, rows too small ever to be significant at `level` are not counted.
    """
    adjusted = np.ones(len(table))
    hits = table[:, 0] + table[:, 1]
    possible = np.flatnonzero(hits > 1)
    if not len(possible):
        return adjusted, 0
    (_, now, of_then, of_now), hits = table[possible].T, hits[possible]
    shape = np.stack([hits, of_then, of_now])
    smallest = 2 * np.minimum(*(_chance(end, *shape) for end in _extremes(*shape)))
    ranks = np.arange(1, len(smallest) + 1)
    reachable = np.searchsorted(np.sort(smallest), level / ranks, side="right")
    kept = smallest <= level / ranks[reachable <= ranks][0]
    if kept.any():
        tails = _smaller_tail(now[kept], *shape[:, kept])
        adjusted[possible[kept]] = np.minimum(1, 2 * tails * kept.sum())
    return adjusted, int(kept.sum())


# The hypergeometric distribution. That of scipy.stats takes a second to import, and slows a filter.


def _extremes(hits: Counts, of_then: Counts, of_now: Counts) -> tuple[Counts, Counts]:
    return np.maximum(0, hits - of_then), np.minimum(hits, of_now)


def _chance(now: Counts, hits: Counts, of_then: Counts, of_now: Counts) -> NDArray[np.float64]:
    """Return the chance that exactly `now` of the hits fall on the second side."""
    log_factorials = gammaln(1 + np.arange(1 + (of_then + of_now).max()))

    def log_ways(total: Counts, chosen: Counts) -> NDArray[np.float64]:
        ways = log_factorials[total] - log_factorials[chosen] - log_factorials[total - chosen]
        return np.asarray(ways)

    ways = log_ways(of_now, now) + log_ways(of_then, hits - now)
    return np.exp(ways - log_ways(of_then + of_now, hits))


def _smaller_tail(now: Counts, *shape: Counts) -> NDArray[np.float64]:
    """Return the chance of at most `now` hits or that of at least as many, whichever is less."""
    (hits, of_then, of_now), (fewest, most) = shape, _extremes(*shape)
    mean = hits * of_now / (of_then + of_now)
    # The sum runs away from the mean, as far as its terms count.
    steps, room = np.where(now > mean, 1, -1), np.where(now > mean, most - now, now - fewest)
    terms = 1 + np.minimum(room, 15 + 8 * mean**0.5).astype(int)
    firsts, rows = terms.cumsum() - terms, np.arange(len(now)).repeat(terms)
    counts = now[rows] + steps[rows] * (np.arange(len(rows)) - firsts[rows])
    chances = _chance(counts, *(each[rows] for each in shape))
    outward = np.add.reduceat(chances, firsts)
    return np.asarray(np.minimum(outward, 1 - outward + chances[firsts]))


class StarsLost(NamedTuple):
    """How much lower an issue's reviews are rated, in the file's scale, with a 95% interval."""

    each: float
    low: float
    high: float
    in_all: float  # over the rated reviews that have the issue

    @property
    def is_clear(self) -> bool:
        return self.low > 0


def stars_lost(has: NDArray[np.bool_], ratings: NDArray[np.float64]) -> list[StarsLost | None]:
    """Regress the rating on all the issues, which are the columns of `has`, together.

    An issue gets None where the data is too thin to tell, or cannot tell it from the others.
    """
    rated = ~np.isnan(ratings)
    has, ratings = has[rated], ratings[rated]
    counts = has.sum(0)
    found: list[StarsLost | None] = [None] * has.shape[1]
    terms = np.flatnonzero((counts > 0) & (counts < len(ratings)))
    is_thin = len(ratings) < max(MIN_RATED, _REVIEWS_PER_TERM * len(terms))
    if is_thin or counts[terms].max(initial=0) < MIN_WITH_ISSUE or np.ptp(ratings) == 0:
        return found

    design = np.column_stack([np.ones(len(ratings)), has[:, terms]])  # (reviews, terms)
    products = design.T @ design
    inverse = np.linalg.pinv(products, 1e-10, hermitian=True)
    is_distinct = np.diag(inverse @ products) > 0.999  # not so for issues that always come together
    influence = design @ inverse  # of each review's rating on each coefficient
    slopes = ratings @ influence
    residuals = ratings - design @ slopes
    # Ratings pile up at the ends of their scale, so their spread is not the same everywhere: HC3.
    leverage = np.einsum("rt,rt->r", influence, design).clip(max=0.99)
    variances = (residuals / (1 - leverage)) ** 2 @ np.square(influence, out=influence)
    for at, issue in enumerate(terms, 1):
        count = int(counts[issue])
        if is_distinct[at] and (fewer := min(count, len(ratings) - count)) >= MIN_WITH_ISSUE:
            own = stdtrit(fewer - 1, 0.975) * variances[at] ** 0.5
            # A few ratings can be alike by chance, so the interval is never narrower than with the
            # spread of all the ratings.
            pooled = stdtrit(len(ratings) - 1, 0.975) * (residuals.var() * inverse[at, at]) ** 0.5
            each, half = float(-slopes[at]), float(max(own, pooled))
            found[issue] = StarsLost(each, each - half, each + half, each * count)
    return found
