"""The findings divided by group or by period, and each group against the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtr

from absa_demo.corpus.filters import FEW_REVIEWS
from absa_demo.issues.statistics import adjusted_p_values

CHANCE = "within chance"
_FALSE_ALARMS = 0.05  # the chance of any verdict but CHANCE, when all the groups are alike


@dataclass(frozen=True)
class Breakdown:
    """Figures for each group or period."""

    table: pd.DataFrame  # the keys, then reviews, rating (the mean), with_complaint and share
    counts: pd.DataFrame  # the same rows, and a column for each issue: its number of reviews

    def in_order(self, rows: pd.Index) -> "Breakdown":
        table, counts = self.table.loc[rows], self.counts.loc[rows]
        return Breakdown(table.reset_index(drop=True), counts.reset_index(drop=True))


def divide(reviews: pd.DataFrame, has: pd.DataFrame, keys: list[str]) -> Breakdown:
    """Count the reviews under each value of the keys. `has` says which review has which issue."""
    by = reviews.groupby(keys)
    figures = {
        "reviews": by["understood"].sum(),
        "rating": by["rating"].mean(),
        "with_complaint": by["complains"].sum(),
    }
    table = pd.DataFrame(figures).reset_index()
    table["share"] = table["with_complaint"] / table["reviews"]
    numbers = by.ngroup().dropna().astype(int)
    counts = has.groupby(numbers.reindex(has.index)).sum().reindex(table.index, fill_value=0)
    return Breakdown(table, counts.astype(int)).in_order(table.index[table["reviews"] > 0])


def against_the_rest(groups: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """Return each count as a share of its group's reviews and of all the others', with a verdict.

    The two tables are those of a `Breakdown`. A single group has nothing to be compared with.
    """
    if len(groups) < 2:
        groups, counts = groups[:0], counts[:0]
    hits = counts.to_numpy(int)  # (groups, issues)
    totals = np.broadcast_to(groups[["reviews"]].to_numpy(int), hits.shape)
    rest, of_rest = hits.sum(0) - hits, totals.sum(0) - totals
    table = np.column_stack([each.ravel() for each in (rest, hits, of_rest, totals)])
    p_values, _ = adjusted_p_values(table, _FALSE_ALARMS)
    share, rest_share = (hits / totals).ravel(), (rest / of_rest).ravel()
    return pd.DataFrame(
        {
            "group": pd.Series(groups["group"].to_numpy().repeat(hits.shape[1]), dtype=object),
            "name": np.tile(counts.columns.to_numpy(object), len(hits)),
            "reviews": hits.ravel(),
            "total": totals.ravel(),
            "share": share,
            "rest_share": rest_share,
            "p_value": p_values,
            "verdict": _verdicts(share > rest_share, p_values),
        }
    )


def rating_verdicts(reviews: pd.DataFrame) -> dict[str, str]:
    """Compare each group's mean rating with that of all the other groups, by a z-test."""
    rated = reviews.dropna(subset=["group", "rating"])
    own = rated.groupby("group")["rating"].agg(["mean", "size"])
    own = own[own["size"].between(FEW_REVIEWS, len(rated) - FEW_REVIEWS)]
    # The spread of a group's mean, if its ratings were drawn at random from all of them
    error = (rated["rating"].var() * (1 / own["size"] - 1 / max(len(rated), 1))) ** 0.5
    z = ((own["mean"] - rated["rating"].mean()) / error.clip(lower=1e-6)).to_numpy(float)
    verdicts = _verdicts(z < 0, 2 * ndtr(-np.abs(z)) * len(own))
    return dict(zip(own.index, verdicts.tolist(), strict=True))


def _verdicts(is_worse: NDArray[np.bool_], p_values: NDArray[np.float64]) -> NDArray[np.str_]:
    return np.where(p_values <= _FALSE_ALARMS, np.where(is_worse, "worse", "better"), CHANCE)
