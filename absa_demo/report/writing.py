"""Writes a report in the format that a file's extension names."""

from pathlib import Path

from absa_demo.data.files.export import to_json, whole_or_nothing, write_sheets
from absa_demo.data.reviews.rows import describe_account
from absa_demo.report import wording
from absa_demo.report.cards import cards
from absa_demo.report.content import Report
from absa_demo.report.summary import summary_text
from absa_demo.report.templates import environment
from absa_demo.report.workbook import sheets
from absa_demo.text.names import plain_names

REPORT_SUFFIXES = (".html", ".htm", ".xlsx", ".json", ".md")
_MAX_GROUP_PAGES = 100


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
    return (
        environment()
        .get_template("report.html")
        .render(
            report=report,
            all=findings,
            cards=cards(),
            span=dates.size and dict.fromkeys(map(wording.day, (dates.min(), dates.max()))),
            account=describe_account(report.account),
            group_pages={group: findings.of_group(group) for group in paged},
            aspects=summary.aspects().to_dict("records") if summary and info.judges else [],
            aspect_names=plain_names(info.aspects),
        )
    )
