"""The files that the Reviews tab gives out. Each follows the filter."""

import re
from pathlib import Path, PurePath

from absa_demo.analysis.analysis import Analysis
from absa_demo.server.visitor import Visitor


def _stem(result: Analysis) -> str:
    name = PurePath(result.reviews.name).stem
    return re.sub(r"[^\w-]+", "-", name)[:60].strip("-") or "reviews"


def export_rows(visitor: Visitor, folder: Path, suffix: str) -> Path:
    result = visitor.filters.current()
    result.export(path := folder / f"{_stem(result)}-analyzed{suffix}")
    return path


def export_report(visitor: Visitor, folder: Path, ending: str) -> Path:
    result = visitor.issues.required(wait=True)
    result.report(path := folder / f"{_stem(result)}-{ending}")
    return path
