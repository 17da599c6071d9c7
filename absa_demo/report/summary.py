"""The short summary: five lines for a meeting, as Markdown."""

import re

from absa_demo.report import wording
from absa_demo.report.content import Report

_LINES, _QUOTE_CHARACTERS = 5, 200
_MARKDOWN = re.compile(r"[\\`*_\[\]<>]")


def summary_text(report: Report) -> str:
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
