"""What some of the reviews say: issues, things loved, possible harm, groups and periods."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from absa_demo.analysis.corpus import Passage
from absa_demo.analysis.figures import FEW_REVIEWS, Facet, choose_period, wilson
from absa_demo.aspects.issue_lists import Kind
from absa_demo.issues.changes import Comparison, compare
from absa_demo.issues.index import Flags, IssueIndex, Numbers
from absa_demo.issues.quotes import choose_quotes
from absa_demo.issues.stars import StarsLost, stars_lost
from absa_demo.schema import ANALYZED, InputError

QUOTES = 3
_HIGH, _LOW = 0.9, 0.3  # of the scale: five stars of five and one, or 9 of 10 and 3
_WORST_REVIEWS = 3


@dataclass(frozen=True)
class Finding:
    """An issue, a thing loved or a kind of possible harm, in the reviews that passed a filter."""

    name: str
    theme: int  # its number in the index
    reviews: int
    share: float
    is_discovered: bool  # among the complaints, and not from a list
    stars: StarsLost | None = None
    worst: tuple[str, float] | None = None  # a group that has clearly more of it, and its share


@dataclass(frozen=True)
class Breakdown:
    """Figures for each group or period. `counts` has its reviews for each theme of the index."""

    table: pd.DataFrame  # the keys, then reviews, rating (the mean), with_complaint and share
    counts: Numbers


class Findings:
    def __init__(
        self, index: IssueIndex, rows: pd.DataFrame, by_period: Facet, period: str, scale: int
    ) -> None:
        """`period` is the one that the user chose, if any, and `scale` is the best rating."""
        self.index, self.by_period, self.scale, self._period = index, by_period, scale, period
        self.rows = rows[rows["status"] == ANALYZED]
        self._numbers = self.rows.index.to_numpy()
        self._has, self._ratings = index.has[self._numbers], self.rows["rating"].to_numpy()
        self.reviews = len(self.rows)
        self.with_complaint = int(index.has_complaint[self._numbers].sum())
        self.share = self.with_complaint / max(self.reviews, 1)
        self.rating = float(self.rows["rating"].mean()) if self.rows["rating"].count() else None

    def among(self, kept: "Flags | pd.Series[bool]") -> "Findings":
        """Return the findings of some of these reviews."""
        return Findings(self.index, self.rows[kept], self.by_period, self._period, self.scale)

    def of_group(self, group: str) -> "Findings":
        """Return one group's findings, in periods that suit its size unless the user chose some."""
        rows, facet = self.rows[self.rows["group"] == group], self.by_period
        if not self._period:
            facet = replace(facet, period=choose_period(Counter(rows["date"].dropna().tolist())))
        return Findings(self.index, rows, facet, self._period, self.scale)

    def _found(self, kind: Kind) -> list[Finding]:
        counts, index = self._has.sum(0).tolist(), self.index
        found = [
            Finding(name, n, counts[n], counts[n] / self.reviews, name in index.discovered)
            for n, name in enumerate(index.names)
            if index.kinds[n] == kind and counts[n]
        ]
        return sorted(found, key=lambda finding: -finding.reviews)

    @cached_property
    def commonest(self) -> list[Finding]:
        """Return the issues by their count, without the stars that they cost."""
        return self._found("issue")

    @cached_property
    def issues(self) -> list[Finding]:
        """Return the issues by the stars that they lose in all, and then by their count."""
        losses = stars_lost(self._has[:, [each.theme for each in self.commonest]], self._ratings)
        found = [
            replace(each, stars=stars, worst=worst)
            for each, stars, worst in zip(self.commonest, losses, self._worst_groups(), strict=True)
        ]
        return sorted(found, key=lambda each: -max(0, each.stars.in_all) if each.stars else 0)

    @cached_property
    def loved(self) -> list[Finding]:
        return self._found("loved")

    @cached_property
    def harms(self) -> list[Finding]:
        return self._found("harm")

    def _worst_groups(self) -> list[tuple[str, float] | None]:
        """Return for each of the commonest issues the group that most surely has more of it."""
        table = self.groups.table
        if len(table) < 2:
            return [None] * len(self.commonest)
        hits = self.groups.counts[:, [each.theme for each in self.commonest]]  # (groups, issues)
        totals, names = table[["reviews"]].to_numpy(), table["group"].tolist()
        surely = np.where(hits >= _WORST_REVIEWS, wilson(hits, totals)[0], 0)
        shares = hits / totals
        return [
            (names[at], float(shares[at, n])) if surely[at, n] > self.commonest[n].share else None
            for n, at in enumerate(surely.argmax(0))
        ]

    @cached_property
    def comparison(self) -> Comparison:
        watched = [*self.commonest, *self.harms]
        has = self._has[:, [each.theme for each in watched]]
        return compare(has, [each.name for each in watched], self.rows, self._period)

    @cached_property
    def disagreements(self) -> list[int]:
        """Return the rows of lowest ratings that only praise, and top ones that only complain."""
        high = (self._ratings >= _HIGH * self.scale) & self.index.only_complains[self._numbers]
        low = (self._ratings <= _LOW * self.scale) & self.index.only_praises[self._numbers]
        return [*self._numbers[low].tolist(), *self._numbers[high].tolist()]

    def disagreeing(self, offset: int, limit: int) -> list[Passage]:
        """Return a page of those reviews, whole."""
        return list(map(self.index.corpus.review, self.disagreements[offset : offset + limit]))

    @cached_property
    def groups(self) -> Breakdown:
        """Return every group, the worst first. Those with too few reviews to tell come last."""
        found = self._divide(group=self.rows["group"])
        table = found.table.assign(too_few=found.table["reviews"] < FEW_REVIEWS)
        table = table.sort_values(["too_few", "rating", "share"], ascending=[True, True, False])
        return Breakdown(table.reset_index(drop=True), found.counts[table.index])

    @cached_property
    def period_starts(self) -> pd.Series:
        return self.by_period.values(self.rows)

    @cached_property
    def periods(self) -> Breakdown:
        return self._divide(period=self.period_starts)

    def groups_by_period(self) -> Breakdown:
        return self._divide(group=self.rows["group"], period=self.period_starts)

    def _divide(self, **keys: pd.Series) -> Breakdown:
        complains = self.index.has_complaint[self._numbers]
        grouped = pd.DataFrame(keys | {"rating": self.rows["rating"]}).assign(complains=complains)
        by = grouped.groupby(list(keys))
        table = pd.DataFrame(
            {
                "reviews": by.size(),
                "rating": by["rating"].mean(),
                "with_complaint": by["complains"].sum(),
            }
        ).reset_index()
        table["share"] = table["with_complaint"] / table["reviews"]
        codes = by.ngroup().fillna(len(table)).to_numpy(int)  # rows with no key go to a spare one
        reviews, themes = np.nonzero(self._has)
        shape = len(table) + 1, self._has.shape[1]
        counts = np.bincount(codes[reviews] * shape[1] + themes, minlength=shape[0] * shape[1])
        return Breakdown(table, counts.reshape(shape)[:-1])

    def rows_of(self, finding: Finding) -> list[int]:
        """Return the rows of its reviews, counted from 1 below the header."""
        return list((self._numbers[self._has[:, finding.theme]] + 1).tolist())

    @cached_property
    def _passes(self) -> Flags:
        return np.bincount(self._numbers, minlength=len(self.index.has)) > 0

    def sentences(self, name: str | None) -> Numbers:
        """Return a theme's sentences or, with no name, all complaints. The best come first."""
        index = self.index
        if name is not None and name not in index.names:
            raise InputError("That issue has been changed, and the list is being drawn again.")
        found = index.complaints if name is None else index.sentences_of[index.names.index(name)]
        return found[self._passes[index.row_of[found]]]

    def quotes(self, name: str, count: int = QUOTES) -> list[Passage]:
        return choose_quotes(self.index, self.sentences(name), count)

    def quoted(self, found: list[Finding], count: int) -> list[tuple[Finding, list[Passage]]]:
        """Return each finding with quotes that those before it do not have, if it has any such."""
        used: set[str] = set()
        pairs = []
        for finding in found:
            quotes = choose_quotes(self.index, self.sentences(finding.name), count, used)
            pairs.append((finding, quotes or self.quotes(finding.name, 1)))
            used.update(quote.text for quote in quotes)
        return pairs

    def record(self, finding: Finding) -> dict[str, Any]:
        """Return a finding as `report --json` gives it."""
        stars, (group, share) = finding.stars, finding.worst or (None, None)
        names = ("stars_lost", "stars_lost_low", "stars_lost_high", "stars_lost_in_all")
        return {
            "name": finding.name,
            "reviews": finding.reviews,
            "share": finding.share,
            "rows": self.rows_of(finding),
            **{name: stars and round(stars[at], 3) for at, name in enumerate(names)},
            "worst_group": group,
            "worst_group_share": share,
            "discovered": finding.is_discovered,
            "quotes": [{"row": q.row + 1, "text": q.text} for q in self.quotes(finding.name)],
        }

    def issue_table(self) -> pd.DataFrame:
        table = pd.DataFrame(
            list(map(self.record, self.issues)), columns=list(_COLUMNS), dtype=object
        )
        return table.astype(_COLUMNS)


_COLUMNS = {"name": object, "reviews": int, "share": float, "rows": object}
_COLUMNS |= {f"stars_lost{end}": float for end in ("", "_low", "_high", "_in_all")}
_COLUMNS |= {
    "worst_group": object,
    "worst_group_share": float,
    "discovered": bool,
    "quotes": object,
}
