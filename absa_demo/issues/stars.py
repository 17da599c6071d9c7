"""How much lower the reviews with an issue are rated, when the other issues are allowed for."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

MIN_RATED, MIN_WITH_ISSUE = 30, 8  # reviews; the second also without the issue
_REVIEWS_PER_TERM = 5


class StarsLost(NamedTuple):
    """An association, in the file's own scale, with its 95% interval."""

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
    leverage = (influence * design).sum(1).clip(max=0.99)
    variances = (residuals / (1 - leverage)) ** 2 @ influence**2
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
