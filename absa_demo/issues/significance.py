"""Fisher's exact test for many pairs of shares at once.

Bonferroni's method allows for the number of comparisons. As Tarone proposed, those too small to
be significant at the `level` do not count.
"""

import numpy as np
from numpy.typing import NDArray


def adjusted_p_values(table: NDArray[np.int64], level: float) -> tuple[NDArray[np.float64], int]:
    """Return a p-value for each comparison, and how many comparisons it allows for.

    A row of `table` has the hits on one side, those on the other, and the two sides' totals.
    """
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
    reachable = np.searchsorted(np.sort(smallest), level / ranks, side="right")
    kept = smallest <= level / ranks[reachable <= ranks][0]
    if kept.any():
        now, shape = now[kept], (shape[0][kept], hits[kept], of_now[kept])
        tails = np.minimum(hypergeom.cdf(now, *shape), hypergeom.sf(now - 1, *shape))
        adjusted[possible[kept]] = np.minimum(1, 2 * tails * kept.sum())
    return adjusted, int(kept.sum())
