"""How much lower the reviews with an issue are rated, when the other issues are allowed for."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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

    from scipy.linalg import qr  # these take a second, so only when needed
    from statsmodels.regression.linear_model import OLS

    design = np.column_stack([np.ones(len(ratings)), has[:, terms]])
    products = design.T @ design
    # Issues that always come together are fitted as one, and neither gets a figure.
    is_distinct = np.diag(np.linalg.pinv(products, 1e-10, hermitian=True) @ products) > 0.999
    fitted = qr(products, pivoting=True)[2][: np.linalg.matrix_rank(products, hermitian=True)]
    # Ratings pile up at the ends of their scale, so their spread is not the same everywhere.
    fit = OLS(ratings, design[:, fitted], hasconst=True).fit(cov_type="HC1")
    for at, each, (high, low) in zip(fitted, -fit.params, (-fit.conf_int()).tolist(), strict=True):
        count = int(counts[issue := terms[at - 1]])
        if at and is_distinct[at] and min(count, len(ratings) - count) >= MIN_WITH_ISSUE:
            found[issue] = StarsLost(float(each), low, high, float(each) * count)
    return found
