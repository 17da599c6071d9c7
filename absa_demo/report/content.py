"""All that a report says, and that as JSON."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from absa_demo.analysis.filters import ReviewFilter
from absa_demo.analysis.summary import Summary
from absa_demo.issues.findings import Finding, Findings


@dataclass(frozen=True)
class Report:
    source: str  # the file's name
    model: str
    account: Counter[str]  # the rows of the whole file, under each status
    filter: ReviewFilter
    warnings: list[str]  # that bear on every figure, and so stand at the top
    notes: list[str]
    findings: Findings
    summary: Summary | None  # None if the chosen model does not fit the reviews

    def to_dict(self) -> dict[str, Any]:
        findings, comparison = self.findings, self.findings.comparison
        reading = findings.index.reading
        return {
            "file": self.source,
            "model": self.model,
            "issue_model": reading.model or None,
            "issue_list": reading.domain or None,
            "reviews": findings.reviews,
            "with_complaint": findings.with_complaint,
            "mean_rating": findings.rating,
            "issues": list(map(findings.record, findings.issues)),
            "changes": list(map(asdict, comparison.changes)),
            "compared": {name: getattr(comparison, name) for name in ("since", "start", "end")},
            "loved": list(map(self._brief, findings.loved)),
            "harm": list(map(self._harm, findings.harms)),
            "disagreements": [row + 1 for row in findings.disagreements],
            "groups": _records(findings.groups.table),
            "periods": _records(findings.periods.table),
            "aspects": _records(self.summary.aspects()) if self.summary else [],
            "notes": [*self.warnings, *self.notes],
        }

    def _brief(self, finding: Finding) -> dict[str, Any]:
        record = self.findings.record(finding)
        return {name: record[name] for name in ("name", "reviews", "share", "rows", "quotes")}

    def _harm(self, finding: Finding) -> dict[str, Any]:
        """Quote every sentence: even a short one may matter."""
        passages = self.findings.index.passages(self.findings.sentences(finding.name))
        quotes = [{"row": each.row + 1, "text": each.text} for each in passages]
        return self._brief(finding) | {"quotes": quotes}


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")
