"""All that a report says, and the same as JSON and as tables."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from absa_demo.aspects.named import ReadyList
from absa_demo.checkpoint.locate import model_title
from absa_demo.corpus.corpus import FINDINGS, Corpus, Passage
from absa_demo.corpus.filters import ReviewFilter
from absa_demo.corpus.summary import Summary
from absa_demo.issues.changes import Comparison
from absa_demo.issues.findings import Finding, Findings
from absa_demo.issues.statistics import MIN_RATED, MIN_WITH_ISSUE
from absa_demo.report import wording

_STARS = ("stars_lost", "stars_lost_low", "stars_lost_high", "stars_lost_in_all")
_ISSUE_COLUMNS = {"name": object, "reviews": int, "share": float, "rows": object}
_ISSUE_COLUMNS |= dict.fromkeys(_STARS, float) | {"worst_group": object, "worst_group_share": float}
_ISSUE_COLUMNS |= {"discovered": bool, "quotes": object, "parts": object}
LISTED_COMPLAINTS = 50  # of a file that is too small to have issues


@dataclass(frozen=True)
class Report:
    source: str  # the names of the exports
    model: str
    issue_model: str  # "" if the aspects stand in for issues
    ready_list: ReadyList | None  # if the aspects are one
    account: Counter[str]  # the rows of the whole file, under each status
    filter: ReviewFilter
    warnings: list[str]  # these affect every figure, so they stand at the top
    notes: list[str]
    findings: Findings
    summary: Summary | None  # None if the model does not fit the reviews
    since: str = ""  # the day to compare before and after

    @cached_property
    def comparison(self) -> Comparison:
        return self.findings.compare(self.since)

    @property
    def people(self) -> str:
        """Who wrote the reviews: "guests", "staff" or, where that is not known, "people"."""
        return self.ready_list.people if self.ready_list else "people"

    @property
    def method(self) -> str:
        """The paragraph on how the figures were made, and how far to trust them."""
        findings, model = self.findings, model_title(self.model)
        parts = [
            self.issue_model
            and f"The model “{model_title(self.issue_model)}” judged which sentences complain, "
            "and those that say the same were grouped into issues.",
            f"Aspects are by the model “{model}”."
            if self.summary
            else f"Aspects are left out, since the model “{model}” does not fit these reviews.",
            "A review counts once for each issue that it raises. Some sentences are misplaced or "
            "missed, so read the quotes before you act on a number.",
            findings.rated
            and f"The {wording.unit(findings)} lost come from one linear regression of the rating "
            "on all the issues together. They are associations, not causes, and are withheld with "
            f"under {MIN_RATED} rated reviews, or under {MIN_WITH_ISSUE} that have the issue.",
            self.comparison.is_possible
            and "A change is called better or worse only if it passes a test that allows for the "
            "number of comparisons, so chance alone does that in under one report of twenty. A "
            "small change can go unseen.",
            "Intervals show chance only, and not the model's mistakes. Those who write reviews are "
            f"not a fair sample of all {self.people}.",
        ]
        return " ".join(str(part) for part in parts if part)

    def to_dict(self) -> dict[str, Any]:
        findings, comparison = self.findings, self.comparison
        return {
            "file": self.source,
            "model": self.model,
            "issue_model": self.issue_model or None,
            "issue_list": self.ready_list and self.ready_list.name,
            "headline": wording.headline(findings, self.since),
            "reviews": findings.reviews,
            "with_complaint": findings.with_complaint,
            "complaint_rows": findings.rows_of(None),
            "covered": findings.covered,
            "mean_rating": findings.rating,
            "ratings": findings.rated,
            "issues": [_issue(findings, issue) for issue in findings.issues],
            "fix_first": [issue.name for issue in findings.fix_first],
            "other_complaints": findings.other
            and _in_full(findings, findings.other, LISTED_COMPLAINTS),
            "changes": list(map(asdict, comparison.changes)),
            "before_and_after": list(map(asdict, comparison.issues)),
            "rating_change": comparison.rating and asdict(comparison.rating),
            "group_rating_changes": list(map(asdict, comparison.group_ratings)),
            "complaint_change": comparison.complaints and asdict(comparison.complaints),
            "compared": {name: getattr(comparison, name) for name in ("since", "start", "end")},
            "loved": [
                _record(findings, each, findings.quotes(each.name)) for each in findings.loved
            ],
            "harm": [_in_full(findings, harm, None) for harm in findings.harms],
            "disagreements": [row + 1 for row in findings.disagreements],
            "groups": as_records(findings.groups.table),
            "by_group": as_records(findings.by_group),
            "periods": as_records(findings.periods.table),
            "aspects": as_records(self.summary.aspects()) if self.summary else [],
            "notes": [*self.warnings, *self.notes],
        }


def _record(findings: Findings, finding: Finding, quotes: list[Passage]) -> dict[str, Any]:
    return {
        "name": finding.name,
        "reviews": finding.reviews,
        "share": finding.share,
        "rows": findings.rows_of(finding.name),
        "quotes": [{"row": each.row + 1, "text": each.quote} for each in quotes],
        "parts": [
            {**part._asdict(), "rows": findings.rows_of(finding.name, part.name)}
            for part in finding.parts
        ],
    }


def _in_full(findings: Findings, finding: Finding, limit: int | None) -> dict[str, Any]:
    """Return a finding's record with all its sentences, up to `limit`, in place of a few quotes."""
    sentences = findings.corpus.passages(findings.mentions(finding.name)[:limit])
    return _record(findings, finding, sentences)


def _issue(findings: Findings, issue: Finding) -> dict[str, Any]:
    group, share = issue.worst or (None, None)
    return _record(findings, issue, findings.quotes(issue.name)) | {
        **{name: issue.stars and round(issue.stars[at], 3) for at, name in enumerate(_STARS)},
        "worst_group": group,
        "worst_group_share": share,
        "discovered": issue.source == "model",
    }


def issue_table(findings: Findings) -> pd.DataFrame:
    issues = [_issue(findings, issue) for issue in findings.issues]
    return pd.DataFrame(issues, columns=list(_ISSUE_COLUMNS), dtype=object).astype(_ISSUE_COLUMNS)


def mention_table(corpus: Corpus) -> pd.DataFrame:
    """Return every mention that the user has not denied, in the file's order. Rows count from 1."""
    found = corpus.of_kind("aspect", *FINDINGS)
    found = found.sort_values(["row", "start"], ignore_index=True)
    words = found[["kind", "name", "part", "polarity", "column", "source"]].astype(str)
    texts = pd.Series(corpus.texts(found), dtype=object)
    table = found[["row", "start", "end"]].assign(row=found["row"] + 1, text=texts)
    return table.join(words).assign(probability=found["probability"].round(4))


def as_records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")
