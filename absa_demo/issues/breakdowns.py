"""The findings divided by group or by period, and each group against the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from absa_demo.issues.significance import adjusted_p_values

CHANCE = "within chance"
_FALSE_ALARMS = 0.05  # the most that the chance of any flag can be, when all groups are alike


@dataclass(frozen=True)
class Breakdown:
    """Figures for each group or period."""

    table: pd.DataFrame  # the keys, then reviews, rating (the mean), with_complaint and share
    counts: pd.DataFrame  # the same rows, with the reviews that have each issue under its name

    def sorted(self, order: pd.Index) -> "Breakdown":
        table, counts = (
            each.loc[order].reset_index(drop=True) for each in (self.table, self.counts)
        )
        return Breakdown(table, counts)


def divide(reviews: pd.DataFrame, has: pd.DataFrame, keys: list[str]) -> Breakdown:
    """`reviews` has the keys, rating, understood and complains. `has` is reviews by issues."""
    by = reviews.groupby(keys)
    table = by.agg(
        reviews=("understood", "sum"),
        rating=("rating", "mean"),
        with_complaint=("complains", "sum"),
    ).reset_index()
    table["share"] = table["with_complaint"] / table["reviews"]
    numbers = by.ngroup().dropna().astype(int)
    counts = has.groupby(numbers.reindex(has.index)).sum().reindex(table.index, fill_value=0)
    return Breakdown(table, counts.astype(int)).sorted(table.index[table["reviews"] > 0])


def against_the_rest(groups: Breakdown) -> pd.DataFrame:
    """Return each issue's share in each group and in all the others, with a verdict."""
    hits: NDArray[np.int64] = groups.counts.to_numpy(int)  # (groups, issues)
    if len(hits) < 2:
        hits = hits[:0]
    totals = np.broadcast_to(groups.table[["reviews"]].to_numpy(int)[: len(hits)], hits.shape)
    rest, of_rest = hits.sum(0) - hits, totals.sum(0) - totals
    counts = np.column_stack([each.ravel() for each in (rest, hits, of_rest, totals)])
    p_values, _ = adjusted_p_values(counts, _FALSE_ALARMS)
    share, rest_share = (hits / totals).ravel(), (rest / of_rest).ravel()
    verdict = np.where(share > rest_share, "worse", "better")
    return pd.DataFrame(
        {
            "group": pd.Series(
                np.repeat(groups.table["group"].to_numpy()[: len(hits)], hits.shape[1]),
                dtype=object,
            ),
            "name": np.tile(groups.counts.columns.to_numpy(object), len(hits)),
            "reviews": hits.ravel(),
            "total": totals.ravel(),
            "share": share,
            "rest_share": rest_share,
            "p_value": p_values,
            "verdict": np.where(p_values <= _FALSE_ALARMS, verdict, CHANCE),
        }
    )
