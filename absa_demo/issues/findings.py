"""What the reviews of a corpus say: issues, things loved, possible harm, groups and periods."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from absa_demo.corpus.corpus import FINDINGS, LIKELY, Corpus, Kind, Passage, places, records
from absa_demo.corpus.filters import FEW_REVIEWS, Facet, ReviewFilter, choose_period, iso_day
from absa_demo.issues.breakdowns import Breakdown, against_the_rest, divide, rating_verdicts
from absa_demo.issues.changes import RECOMMENDING, Comparison, compare, with_overall
from absa_demo.issues.quotes import best_first, choose_quotes
from absa_demo.issues.statistics import StarsLost, stars_lost
from absa_demo.schema import DUPLICATE, EMPTY

_QUOTES, _CANDIDATES = 3, 12  # for each finding: those shown, and those to choose them from
ENOUGH_TO_RANK = 10  # reviews; the interval of a smaller count spans a factor of four
_HIGH, _LOW = 0.9, 0.3  # a top and a bottom rating, as shares of the scale
_SURE = 0.85  # the probability of praise or complaint from which a rating is questioned


class Part(NamedTuple):
    name: str
    reviews: int


@dataclass(frozen=True)
class Finding:
    """An issue, a thing loved, a kind of possible harm, or the other complaints."""

    name: str
    kind: Kind
    reviews: int
    share: float  # of all the reviews that were read
    source: str  # as in a mention
    parts: tuple[Part, ...] = ()
    stars: StarsLost | None = None
    worst: tuple[str, float] | None = None  # a group that has clearly more of it, and its share


@dataclass(frozen=True, eq=False)
class Findings:
    """Counts, ranks and quotes the mentions. The page, the command and the report all draw it."""

    corpus: Corpus
    by_period: Facet
    period: str = ""  # the one that the user chose, if any
    scale: int = 5  # the best rating
    asked: tuple[str, ...] = ()  # the columns that ask for complaints, such as "cons"

    @cached_property
    def _distinct(self) -> pd.DataFrame:
        """Every review but the duplicates. One with no text still has a rating."""
        reviews = self.corpus.reviews[self.corpus.reviews["status"] != DUPLICATE]
        complains = reviews.index.isin(self.corpus.of_kind("complaint")["row"])
        return reviews.assign(complains=complains)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The reviews that were read, each with whether it `complains`."""
        return self._distinct[self._distinct["understood"]]

    @property
    def reviews(self) -> int:
        return len(self.rows)

    @property
    def with_complaint(self) -> int:
        return int(self.rows["complains"].sum())

    @property
    def share(self) -> float:
        return self.with_complaint / max(self.reviews, 1)

    @property
    def covered(self) -> float:
        """The share of the reviews with a complaint that have an issue."""
        others = self.other.reviews if self.other else 0
        return (self.with_complaint - others) / max(self.with_complaint, 1)

    @property
    def rated(self) -> int:
        return int(self._distinct["rating"].count())

    @property
    def rated_only(self) -> int:
        """The rows that have a rating and no text."""
        return int(self._distinct["rating"][self._distinct["status"] == EMPTY].count())

    @property
    def rating(self) -> float | None:
        return float(self._distinct["rating"].mean()) if self.rated else None

    @cached_property
    def is_monthly(self) -> bool:
        """Whether the file gives months, and no days."""
        return bool((self.rows["date"].dropna().dt.day == 1).all())

    def within(
        self, group: str | None = None, start: object = "", end: object = "", period: object = ""
    ) -> "Findings":
        """Return the findings of a group, a range of days, or the period that starts on a day."""
        reviews = self.corpus.reviews
        chosen = ReviewFilter.of(start, end, [group] if group else (), (), None)
        kept = chosen.keeps(reviews, self.by_period)
        if first_day := iso_day(period):
            kept &= self.by_period.values(reviews) == first_day
        return replace(self, corpus=self.corpus.narrowed(reviews.index[kept]))

    def of_group(self, group: str) -> "Findings":
        """Return one group's findings, in periods that suit its size unless the user chose some."""
        own = self.within(group)
        fitting = choose_period(Counter(own.rows["date"].dropna().tolist()))
        return own if self.period else replace(own, by_period=Facet("period", fitting))

    @cached_property
    def _ranked(self) -> pd.DataFrame:
        return best_first(self.corpus, self.corpus.of_kind(*FINDINGS))

    def mentions(self, name: str | None, part: str | None = None) -> pd.DataFrame:
        """Return a finding's mentions or, with no name, every complaint. Good quotes come first."""
        ranked = self._ranked
        found = ranked[ranked["kind"] == "complaint" if name is None else ranked["name"] == name]
        return found[found["part"] == part] if part else found

    def rows_of(self, name: str | None, part: str | None = None) -> list[int]:
        """Return the rows of a finding's reviews, counted from 1 below the header."""
        return (np.unique(self.mentions(name, part)["row"]) + 1).tolist()  # type: ignore[no-any-return]

    def passages(
        self, name: str | None, part: str | None = None, offset: int = 0, limit: int = 50
    ) -> tuple[list[Passage], int, int]:
        """Return a page of a finding's sentences, their number, and the number of their reviews."""
        found = self.mentions(name, part)
        page = self.corpus.passages(found[offset : offset + limit])
        return page, len(found), found["row"].nunique()

    def _quotable(self, names: list[str]) -> dict[str, list[Passage]]:
        """Return the best few sentences of these findings, in one go so that a filter is quick."""
        best = self._ranked.groupby("name").head(_CANDIDATES)
        best = best[best["name"].isin(names)]
        quotable: dict[str, list[Passage]] = {}
        for name, passage in zip(best["name"].tolist(), self.corpus.passages(best), strict=True):
            quotable.setdefault(name, []).append(passage)
        return quotable

    def quotes(self, name: str, count: int = _QUOTES) -> list[Passage]:
        return choose_quotes(self._quotable([name]).get(name, []), count)

    def quoted(self, found: list[Finding], count: int) -> list[tuple[Finding, list[Passage]]]:
        """Return each finding with its quotes, avoiding those used for an earlier finding."""
        used: set[str] = set()
        pairs, quotable = [], self._quotable([finding.name for finding in found])
        for finding in found:
            quotes = choose_quotes(quotable[finding.name], count, used)
            pairs.append((finding, quotes))
            used.update(quote.text for quote in quotes)
        return pairs

    @cached_property
    def _all_findings(self) -> list[Finding]:
        named = self._ranked.loc[self._ranked["name"] != "", "name part row kind source".split()]
        parts: dict[str, list[Part]] = {}
        for (name, part), count in _reviews_by(named, "name", "part").items():
            if part:
                parts.setdefault(name, []).append(Part(part, count))
        by_model = named[named["source"] != "user"].drop_duplicates("name")
        sources = dict(records(by_model, "name", "source"))
        found = [
            Finding(
                name,
                kind,
                count,
                count / self.reviews,
                sources.get(name, "user"),
                tuple(sorted(parts.get(name, ()), key=_commonest_first)),
            )
            for (name, kind), count in _reviews_by(named, "name", "kind").items()
        ]
        return sorted(found, key=_commonest_first)

    def of_kind(self, kind: Kind) -> list[Finding]:
        """Return the findings of one kind, the commonest first, without stars or groups."""
        return [finding for finding in self._all_findings if finding.kind == kind]

    @cached_property
    def commonest(self) -> list[Finding]:
        return self.of_kind("issue")

    @cached_property
    def loved(self) -> list[Finding]:
        return self.of_kind("loved")

    @cached_property
    def harms(self) -> list[Finding]:
        return self.of_kind("harm")

    @cached_property
    def other(self) -> Finding | None:
        """The reviews that complain and have no issue."""
        return next(iter(self.of_kind("complaint")), None)

    def issues_of(self, mentions: pd.DataFrame) -> list[Part]:
        """Count the reviews under each issue, among the sentences of these mentions."""
        issues = self.corpus.of_kind("issue")
        issues = issues[places(issues).isin(places(mentions))].drop_duplicates(["name", "row"])
        counts = Counter(issues["name"].tolist())
        return sorted(map(Part._make, counts.items()), key=_commonest_first)

    def _has(self, found: list[Finding]) -> pd.DataFrame:
        """Return which review has which of these findings."""
        names, mentions = pd.Index([finding.name for finding in found], dtype=str), self._ranked
        named = mentions["name"].cat
        columns = names.get_indexer(named.categories)[named.codes]
        rows = self.rows.index.get_indexer(pd.Index(mentions["row"]))
        has = np.zeros((self.reviews, len(names)), dtype=bool)
        has[rows[columns >= 0], columns[columns >= 0]] = True
        return pd.DataFrame(has, self.rows.index, names)

    @cached_property
    def issues(self) -> list[Finding]:
        """The issues by the stars that they lose in all, and then by their count."""
        has = self._has(self.commonest).to_numpy(bool)
        # Other complaints are a term too, or they would count among the contented reviews.
        is_other = self.rows["complains"].to_numpy() & ~has.any(1)
        losses = stars_lost(np.column_stack([has, is_other]), self.rows["rating"].to_numpy())
        worse = self.by_group[self.by_group["verdict"] == "worse"]
        worse = worse.sort_values(["p_value", "share"], ascending=[False, True])  # the surest last
        worst = {
            name: (group, share) for name, group, share in records(worse, "name", "group", "share")
        }
        found = [
            replace(issue, stars=stars, worst=worst.get(issue.name))
            for issue, stars in zip(self.commonest, losses, strict=False)
        ]
        return sorted(found, key=lambda each: -max(0, each.stars.in_all) if each.stars else 0)

    @property
    def fix_first(self) -> list[Finding]:
        """The top three issues, without those that have too few reviews or an unclear cost."""
        return [
            issue
            for issue in self.issues[:3]
            if issue.reviews >= ENOUGH_TO_RANK and (issue.stars is None or issue.stars.is_clear)
        ]

    def compare(self, since: object = None) -> Comparison:
        """Compare before and after a day or, with none, the latest period with the one before."""
        return self._compare(day) if (day := iso_day(since)) else self.comparison

    @cached_property
    def comparison(self) -> Comparison:
        return self._compare("")

    def _compare(self, cut: str) -> Comparison:
        has, rated = self._has([*self.issues, *self.harms]), self._distinct.dropna(subset="rating")
        found = with_overall(
            compare(has.to_numpy(bool), list(has.columns), self.rows, self.period, cut),
            complains=self.rows.assign(value=self.rows["complains"]),
            rated=rated.assign(value=rated["rating"]),
        )
        if found.rating and self.scale == 1:
            rating, *of_groups = (
                replace(c, name=RECOMMENDING) for c in (found.rating, *found.group_ratings)
            )
            return replace(found, rating=rating, group_ratings=tuple(of_groups))
        return found

    @cached_property
    def disagreements(self) -> list[int]:
        """The reviews rated lowest that only praise, or highest that only complain. From row 0."""
        sides = self.corpus.sentences.groupby("row")[["complaint", "praise"]].max()
        rows = self.rows.join(sides)
        low = (rows["rating"] <= _LOW * self.scale) & (rows["praise"] >= _SURE) & ~rows["complains"]
        high = (rows["rating"] >= _HIGH * self.scale) & (rows["complaint"] >= _SURE)
        high &= rows["complains"] & (rows["praise"] < LIKELY)
        return [*rows.index[low].tolist(), *rows.index[high].tolist()]

    def disagreeing(self, offset: int, limit: int) -> list[Passage]:
        return list(map(self.corpus.review, self.disagreements[offset : offset + limit]))

    def divided(self, *keys: str) -> Breakdown:
        """Return the figures for each "group", each "period", or each pair of both."""
        reviews = self._distinct
        if "period" in keys:
            reviews = reviews.assign(period=self.by_period.values(reviews))
        return divide(reviews, self._has(self.commonest), list(keys))

    @cached_property
    def groups(self) -> Breakdown:
        """Every group, the worst first. Those with too few reviews to tell come last."""
        found = self.divided("group")
        table = found.table.assign(too_few=found.table["reviews"] < FEW_REVIEWS)
        order = table.sort_values(["too_few", "rating", "share"], ascending=[True, True, False])
        return replace(found, table=table).in_order(order.index)

    @cached_property
    def periods(self) -> Breakdown:
        return self.divided("period")

    @cached_property
    def by_group(self) -> pd.DataFrame:
        """Each issue's share in each group, against all the other groups."""
        return against_the_rest(self.groups.table, self.groups.counts)

    def group_verdicts(self) -> tuple[dict[str, str], dict[str, str]]:
        """Return each group's verdict against the rest: on its rating, and on its complaints."""
        table = self.groups.table
        complaints = against_the_rest(table, table[["with_complaint"]])
        return rating_verdicts(self._distinct), dict(records(complaints, "group", "verdict"))


def _reviews_by(mentions: pd.DataFrame, *columns: str) -> dict[tuple[Any, Any], int]:
    """Count the reviews under each pair of categories. `groupby` would slow a filter."""
    first, second = (mentions[name].cat for name in columns)
    firsts, seconds = first.categories.tolist(), second.categories.tolist()
    pairs = first.codes.to_numpy(int) * len(seconds) + second.codes.to_numpy(int)
    # With the row in the low 32 bits, a review counts once for each pair.
    counts = Counter((pd.unique(pairs << 32 | mentions["row"].to_numpy()) >> 32).tolist())
    return {(firsts[at // len(seconds)], seconds[at % len(seconds)]): n for at, n in counts.items()}


def _commonest_first(found: Finding | Part) -> tuple[int, str]:
    return -found.reviews, found.name
