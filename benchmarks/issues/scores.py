"""The measures, in percent. Rows count from 0."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import nan
from statistics import fmean

_ISSUES_READ = 15


def found_and_flagged(reasons: Sequence[set[str]], rows: Collection[int]) -> tuple[float, float]:
    """Return the shares of the complaining texts, and of the others, that are among `rows`."""
    shares = []
    for complains in (True, False):
        among = [row in rows for row, own in enumerate(reasons) if bool(own) == complains]
        shares.append(100 * fmean(among) if among else nan)
    return shares[0], shares[1]


def issue_scores(
    reasons: Sequence[set[str]], issues: Sequence[Collection[int]]
) -> tuple[float, float, float]:
    """Return F1, and the shares of complaining and of other texts that are in an issue.

    Each of the first 15 issues claims the commonest reason among its rows for all of them.
    """
    claims: set[tuple[int, str]] = set()
    for rows in issues[:_ISSUES_READ]:
        counts = Counter(sorted(reason for row in rows for reason in reasons[row]))
        [(commonest, _)] = counts.most_common(1) or [("", 0)]
        claims.update((row, commonest) for row in rows)
    right = sum(reason in reasons[row] for row, reason in claims)
    f1 = 200 * right / (len(claims) + sum(map(len, reasons)))
    return f1, *found_and_flagged(reasons, {row for row, _ in claims})
