"""The files that the Reviews tab gives out. Each follows the filter."""

import re
from pathlib import Path, PurePath
from typing import Literal

from absa_demo.analysis.analysis import Analysis
from absa_demo.server.visitor import Visitor


def _stem(analysis: Analysis) -> str:
    name = PurePath(analysis.file.name).stem
    return re.sub(r"[^\w-]+", "-", name)[:60].strip("-") or "reviews"


def export_rows(visitor: Visitor, folder: Path, suffix: Literal[".csv", ".xlsx", ".jsonl"]) -> Path:
    analysis = visitor.analyses.current()
    analysis.export(path := folder / f"{_stem(analysis)}-analyzed{suffix}")
    return path


def export_findings(
    visitor: Visitor, folder: Path, ending: Literal["report.html", "figures.xlsx", "summary.md"]
) -> Path:
    analysis = visitor.analyses.current()
    analysis.report(path := folder / f"{_stem(analysis)}-{ending}")
    return path
