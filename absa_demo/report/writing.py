"""Writes a report in the format that a file's extension names."""

import re
from pathlib import Path

from absa_demo.data.files.export import to_json, whole_or_nothing, write_sheets
from absa_demo.data.reviews.rows import describe_account
from absa_demo.report import wording
from absa_demo.report.cards import ENVIRONMENT, cards
from absa_demo.report.content import Report
from absa_demo.report.workbook import sheets
from absa_demo.text.names import plain_names

REPORT_SUFFIXES = (".html", ".htm", ".xlsx", ".json", ".md")
_MAX_GROUP_PAGES = 100
_LINES, _QUOTE_CHARACTERS = 5, 200  # of the summary
_MARKDOWN = re.compile(r"[\\`*_\[\]<>]")


def write_report(report: Report, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        write_sheets(sheets(report), path)
        return
    with whole_or_nothing(path) as partial:
        if suffix == ".json":
            partial.write_bytes(to_json(report.to_dict()) + b"\n")
        else:
            text = summary_text(report) if suffix == ".md" else _as_html(report)
            partial.write_text(text, "utf-8", errors="replace")


def _as_html(report: Report) -> str:
    """Return one document, with no script and nothing to fetch."""
    findings, summary, info = report.findings, report.summary, report.findings.corpus.info
    groups, dates = findings.groups.table["group"].tolist(), findings.rows["date"].dropna()
    paged = groups[:_MAX_GROUP_PAGES] if len(groups) > 1 else []
    return ENVIRONMENT.get_template("report.html").render(
        report=report,
        all=findings,
        cards=cards(),
        span=dates.size and dict.fromkeys(map(wording.day, (dates.min(), dates.max()))),
        account=describe_account(report.account),
        group_pages={group: findings.of_group(group) for group in paged},
        aspects=summary.aspects().to_dict("records") if summary and info.judges else [],
        aspect_names=plain_names(info.aspects),
    )


def summary_text(report: Report) -> str:
    """Return five lines for a meeting, as Markdown."""
    findings, chosen = report.findings, report.filter.describe()
    items = [
        f"{number}. **{_plain(issue.name)}**: {_plain(wording.line(issue, findings))} "
        f"“{_plain(wording.shortened(quotes[0].quote, _QUOTE_CHARACTERS))}”"
        for number, (issue, quotes) in enumerate(findings.quoted(findings.issues[:_LINES], 1), 1)
    ] or [
        f"- “{_plain(wording.shortened(complaint.quote, _QUOTE_CHARACTERS))}”"
        for complaint in findings.passages(None, limit=_LINES)[0]
    ]
    loved = "; ".join(f"{each.name} ({each.reviews:,})" for each in findings.loved[:3])
    paragraphs = [
        f"# What the reviews say: {_plain(report.source)}",
        _plain(chosen and f"Only reviews {chosen}."),
        *map(_plain, report.warnings),
        _plain(wording.headline(findings, report.since)),
        "\n".join(items),
        _plain(loved and f"Most loved: {loved}."),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _plain(text: str) -> str:
    """Keep users' text from acting as Markdown or HTML."""
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))
