"""Counts of reviews by aspect and polarity, and the net sentiment that follows from them."""

from collections import Counter

import numpy as np
import pandas as pd

from absa_demo.corpus.corpus import Corpus
from absa_demo.corpus.facets import FEW_REVIEWS, Facet, Z
from absa_demo.schema import ANALYZED, CONFLICT, MIXED, ModelInfo

VerdictCounts = Counter[tuple[str, str, str]]  # reviews per aspect, facet's value and polarity


def count_verdicts(corpus: Corpus, by: Facet | None) -> VerdictCounts:
    """Count the verdicts of the analyzed reviews. With no facet, every value is ""."""
    rows = corpus.reviews[corpus.reviews["status"] == ANALYZED]
    values = by.values(rows) if by else pd.Series("", rows.index)
    verdicts = corpus.verdicts.assign(value=values.reindex(corpus.verdicts["row"]).to_numpy(object))
    sizes = verdicts.groupby(["aspect", "value", "polarity"], sort=False).size()
    return Counter(dict(zip(sizes.index, sizes.tolist(), strict=True)))


def summarize(counts: VerdictCounts, info: ModelInfo, by: Facet | None) -> pd.DataFrame:
    """Return a row per aspect, the commonest first, or a row per aspect and `value` of a facet."""
    rows = [
        (aspect, value, count, *(count * each for each in _counts_as(name, info)))
        for (aspect, value, name), count in counts.items()
    ]
    kinds = {"aspect": str, "value": object, "reviews": int, "praise": int, "complaint": int}
    kinds["with_complaint"] = int
    table = pd.DataFrame(rows, columns=list(kinds), dtype=object).astype(kinds)
    table = _with_net(table.groupby(["aspect", "value"], as_index=False).sum())
    table["with_complaint"] = table.pop("with_complaint")  # after the released columns
    if not info.judges:
        table[["praise", "complaint", "with_complaint", "net", "low", "high"]] = np.nan
    if by is None:
        table = table.drop(columns="value")
        return table.sort_values("reviews", ascending=False, kind="stable", ignore_index=True)
    if by.name == "rating":  # or 10 would come before 2
        table = table.iloc[np.lexsort([table["value"].astype(float), table["aspect"]])]
    return table.reset_index(drop=True)


def has_complaint(polarity: str, info: ModelInfo) -> bool:
    """Tell whether a verdict holds a complaint, alone or beside praise."""
    is_both = polarity in (MIXED, CONFLICT) and -1 in info.sides.values()
    return is_both or info.side(polarity) < 0


def _counts_as(polarity: str, info: ModelInfo) -> tuple[bool, bool, bool]:
    return info.side(polarity) > 0, info.side(polarity) < 0, has_complaint(polarity, info)


def worst_first(table: pd.DataFrame) -> pd.DataFrame:
    """Sort each aspect's groups by net sentiment. Those with `too_few` reviews to tell go last."""
    table = table.assign(too_few=table["reviews"] < FEW_REVIEWS)
    order = {"aspect": True, "too_few": True, "net": True, "reviews": False}
    return table.sort_values(list(order), ascending=list(order.values()), ignore_index=True)


def _with_net(table: pd.DataFrame) -> pd.DataFrame:
    """Add net sentiment: praise minus complaint, as a share of the reviews."""
    table["other"] = table["reviews"] - table["praise"] - table["complaint"]
    table["net"] = (table["praise"] - table["complaint"]) / table["reviews"]
    # Two imagined reviews on each side (as in Agresti-Coull) keep 3 out of 3 from looking certain.
    total = table["reviews"] + 4
    centre = (table["praise"] - table["complaint"]) / total
    variance = (table["praise"] + table["complaint"] + 4) / total - centre**2
    half = Z * np.sqrt(variance / total)
    table["low"] = np.minimum((centre - half).clip(-1, 1), table["net"])
    table["high"] = np.maximum((centre + half).clip(-1, 1), table["net"])
    return table
