"""A report's figures as named sheets with plain headers."""

from datetime import date
from typing import Any

import pandas as pd

from absa_demo.corpus.summary import Summary
from absa_demo.issues.breakdowns import Breakdown
from absa_demo.issues.changes import RATING
from absa_demo.issues.findings import Finding, Findings
from absa_demo.report import wording
from absa_demo.report.content import LISTED_COMPLAINTS, Report
from absa_demo.text.names import plain_names

_LISTS = {"issue": "To fix", "loved": "Loved", "harm": "Possible harm", "complaint": "To fix"}
_QUOTES = 5
_FIGURES = {
    "group": "Group",
    "reviews": "Reviews",
    "rating": "Mean rating",
    "with_complaint": "With a complaint",
    "share": "Share with a complaint",
}
_ASPECTS = {
    "aspect": "Aspect",
    "reviews": "Reviews",
    "with_complaint": "With a complaint",
    "complaint": "Only complaint",
    "praise": "Only praise",
    "other": "Mixed or neutral",
    "net": "Net sentiment",
    "low": "Net, at least (95%)",
    "high": "Net, at most (95%)",
}


def sheets(report: Report) -> dict[str, pd.DataFrame]:
    """Return the tables by their sheets' names. Those that would be empty are left out."""
    findings, summary = report.findings, report.summary
    tables = {
        "Issues": _issues(findings),
        "Aspects": _aspects(summary.aspects(), summary) if summary else None,
        "Groups": _breakdown(findings.groups, findings),
        "Periods": _breakdown(findings.periods, findings),
        "Groups by period": _breakdown(findings.divided("group", "period"), findings),
        "Quotes": _quotes(findings),
        "Changes": _changes(report),
        "Groups against the rest": _against_the_rest(findings),
        "Aspects in detail": _aspects_in_detail(summary) if summary else None,
        "About": _about(report),
    }
    return {name: table for name, table in tables.items() if table is not None and len(table)}


def _issues(findings: Findings) -> pd.DataFrame:
    lost = f"{wording.unit(findings).capitalize()} lost"

    def row(finding: Finding) -> dict[str, Any]:
        stars = [round(value, 2) for value in finding.stars] if finding.stars else [None] * 4
        return {
            "Issue": finding.name,
            "List": _LISTS[finding.kind],
            "Reviews": finding.reviews,
            "Share of reviews": finding.share,
            f"{lost} each": stars[0],
            "At least (95%)": stars[1],
            "At most (95%)": stars[2],
            f"{lost} in all": stars[3],
            "Worst group": finding.worst and finding.worst[0],
            "Parts": "; ".join(f"{name} ({count})" for name, count in finding.parts) or None,
        }

    found = [*findings.issues, *filter(None, [findings.other]), *findings.harms, *findings.loved]
    return pd.DataFrame(list(map(row, found)), dtype=object).dropna(axis=1, how="all")


def _aspects(table: pd.DataFrame, summary: Summary) -> pd.DataFrame:
    names = plain_names(summary.corpus.info.aspects)
    table = table.assign(aspect=table["aspect"].map(names))
    return table[list(_ASPECTS)].rename(columns=_ASPECTS).round(3)


def _aspects_in_detail(summary: Summary) -> pd.DataFrame:
    readers: dict[str, Any] = {"group": str, "period": date.fromisoformat, "rating": float}
    parts = []
    for facet, read in readers.items():
        table = summary.by(facet)
        part = _aspects(table, summary)
        part.insert(0, "Value", pd.Series(list(map(read, table["value"])), dtype=object))
        part.insert(0, "By", (summary.period_name if facet == "period" else facet).capitalize())
        parts.append(part)
    return pd.concat(parts)


def _breakdown(found: Breakdown, findings: Findings) -> pd.DataFrame:
    """Return the figures, and then the reviews that have each issue."""
    table = found.table.drop(columns="too_few", errors="ignore").round({"rating": 2})
    if "period" in table:
        table["period"] = pd.Series(list(map(date.fromisoformat, table["period"])), dtype=object)
    starts = f"{findings.by_period.period_name.capitalize()} starting"
    table = table.rename(columns=_FIGURES | {"period": starts}).dropna(axis=1, how="all")
    counts = {f"With: {each.name}": found.counts[each.name] for each in findings.issues}
    return pd.concat([table, pd.DataFrame(counts, table.index)], axis=1)


def _quotes(findings: Findings) -> pd.DataFrame:
    quoted = [(f, findings.quotes(f.name, _QUOTES)) for f in (*findings.issues, *findings.loved)]
    quoted += [(f, findings.corpus.passages(findings.mentions(f.name))) for f in findings.harms]
    if other := findings.other:
        quoted.append((other, findings.passages(other.name, limit=LISTED_COMPLAINTS)[0]))
    rows = [
        {
            "Issue": finding.name,
            "List": _LISTS[finding.kind],
            "Quote": passage.quote,
            "Review": passage.row + 1,
            "Date": passage.date and passage.date.date(),
            "Rating": passage.rating,
            "Group": passage.group,
        }
        for finding, passages in quoted
        for passage in passages
    ]
    return pd.DataFrame(rows, dtype=object).dropna(axis=1, how="all")


def _against_the_rest(findings: Findings) -> pd.DataFrame:
    titles = {"group": "Group", "name": "Issue", "reviews": "Reviews", "share": "Share"}
    titles |= {"rest_share": "Share in the others", "verdict": "Verdict"}
    return findings.by_group[list(titles)].rename(columns=titles)


def _changes(report: Report) -> pd.DataFrame:
    comparison, rows = report.comparison, []
    issues = comparison.issues if report.since else comparison.changes
    for change in (*wording.overall_changes(report.findings, comparison), *issues):
        figure = "Rating" if change.name == RATING else "Share"
        rows.append(
            {
                "Issue": change.name,
                "Group": change.group or "All reviews",
                "Verdict": wording.verdict(change, report.since),
                "Before, from": change.since,
                "Now, from": comparison.start,
                "Reviews before": change.reviews_before,
                "Reviews now": change.reviews_after,
                f"{figure} before": round(change.before, 4),
                f"{figure} now": round(change.after, 4),
            }
        )
    return pd.DataFrame(rows, dtype=object)


def _about(report: Report) -> pd.DataFrame:
    rows = [
        ("File", report.source),
        ("Reviews", report.findings.reviews),
        ("Filter", report.filter.describe() or "None"),
        ("In short", wording.headline(report.findings, report.since)),
        ("Method", report.method),
        *(("Note", note) for note in (*report.warnings, *report.notes)),
    ]
    return pd.DataFrame(rows, columns=["About", "This summary"], dtype=object)
