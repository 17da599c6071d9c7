"""The report as one HTML file, with no script and nothing to fetch. Jinja escapes users' text."""

import math
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from absa_demo.analysis.figures import FEW_REVIEWS
from absa_demo.data.reviews.rows import counted, describe_account
from absa_demo.issues.findings import Findings
from absa_demo.report import wording
from absa_demo.report.content import Report
from absa_demo.text.names import plain_names

MAX_PERIODS = 48  # in a chart; the latest are shown
_MAX_GROUP_PAGES = 100
_LABELS = 7


class Column(NamedTuple):
    """One period in a chart."""

    start: str
    label: str
    is_labelled: bool  # on the axis, which has room for only a few
    reviews: int
    with_complaint: int
    share: float
    rating: float | None

    @property
    def is_thin(self) -> bool:
        return self.reviews < FEW_REVIEWS


def timeline(findings: Findings) -> list[Column]:
    """Return the latest periods, empty ones too, or nothing if a chart would have under two."""
    table, facet = findings.periods.table, findings.by_period
    if len(table) < 2 or (table["reviews"] < FEW_REVIEWS).all():
        return []
    periods = pd.period_range(table["period"].iat[0], table["period"].iat[-1], freq=facet.period)
    starts = periods[-MAX_PERIODS:].start_time.strftime("%Y-%m-%d")
    known = {row["period"]: row for row in table.to_dict("records")}
    empty: dict[Any, Any] = {"reviews": 0, "with_complaint": 0, "share": 0.0, "rating": math.nan}
    step, columns = math.ceil(len(starts) / _LABELS), []
    for at, start in enumerate(starts):
        row, label = known.get(start, empty), wording.period_label(start, facet.period_name)
        rating = None if math.isnan(row["rating"]) else row["rating"]
        figures = row["reviews"], row["with_complaint"], row["share"], rating
        columns.append(Column(start, label, (len(starts) - 1 - at) % step == 0, *figures))
    return columns


def render(report: Report) -> str:
    findings, summary, info = report.findings, report.summary, report.findings.index.corpus.info
    groups = findings.groups.table.to_dict("records") if len(findings.groups.table) > 1 else []
    dates = findings.rows["date"].dropna()
    page: str = _template().render(
        report=report,
        all=findings,
        span=dates.size and dict.fromkeys(map(wording.day, (dates.min(), dates.max()))),
        account=describe_account(report.account),
        groups=groups,
        group_pages=[
            (row["group"], findings.of_group(row["group"])) for row in groups[:_MAX_GROUP_PAGES]
        ],
        aspects=summary.aspects().to_dict("records") if summary and info.judges else [],
        aspect_names=plain_names(info.aspects),
    )
    return page


@cache
def _template() -> Any:
    import jinja2  # only needed here

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"say": wording, "counted": counted, "timeline": timeline}
    environment.filters |= {"percent": wording.percent, "number": "{:,}".format}
    return environment.get_template("report.html")
