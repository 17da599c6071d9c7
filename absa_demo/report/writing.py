"""Writes a report in the format that a file's extension names."""

from collections.abc import Callable
from pathlib import Path

from absa_demo.data.files.export import require_exportable, to_json, whole_or_nothing, write_sheets
from absa_demo.report.content import Report
from absa_demo.report.document import render
from absa_demo.report.workbook import sheets

REPORT_SUFFIXES = (".html", ".htm", ".xlsx", ".json")


def write_report(make: Callable[[], Report], path: Path) -> None:
    """Refuse a name that will not do before the report is made, which can take minutes."""
    require_exportable(path, suffixes=REPORT_SUFFIXES)
    report, suffix = make(), path.suffix.lower()
    if suffix == ".xlsx":
        write_sheets(sheets(report), path)
        return
    with whole_or_nothing(path) as partial:
        if suffix == ".json":
            partial.write_bytes(to_json(report.to_dict()) + b"\n")
        else:
            partial.write_text(render(report), "utf-8", errors="replace")
