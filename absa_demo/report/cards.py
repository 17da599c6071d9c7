"""The cards that the report and the page both draw, and the figures behind their charts."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from absa_demo.corpus.filters import FEW_REVIEWS
from absa_demo.issues.findings import Findings
from absa_demo.report import wording
from absa_demo.text.wording import counted

TEMPLATES = Path(__file__).with_name("templates")
ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,  # users' text stays text
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
ENVIRONMENT.globals |= {"say": wording, "counted": counted}
ENVIRONMENT.filters |= {
    "percent": wording.percent,
    "number": "{:,}".format,
    "shortened": wording.shortened,
}

_MAX_PERIODS, _LABELS = 48, 6  # in a chart, which shows the latest, and on its axis
_COLUMNS, _ROWS = 6, 200  # of the table of groups and issues


def cards(link: Callable[..., str] | None = None, wrong: Callable[..., str] | None = None) -> Any:
    """Return the macros of `cards.html`. The page gives two hooks, which return Markup.

    `link(text, **selection)` makes a count clickable, and `wrong(passage, name)` follows a quote.
    """
    hooks = {"link": link or (lambda text, **_: text), "wrong": wrong or (lambda *_: "")}
    figures = {"timeline": timeline, "standings": standings, "is_live": bool(link)}
    return ENVIRONMENT.get_template("cards.html").make_module(hooks | figures)


class Column(NamedTuple):
    """One period in a chart."""

    start: str
    label: str
    is_labelled: bool  # on the axis, which has room for only a few
    reviews: int
    hits: int  # the reviews that have the finding
    rating: float | None

    @property
    def share(self) -> float:
        return self.hits / max(self.reviews, 1)

    @property
    def is_thin(self) -> bool:
        return self.reviews < FEW_REVIEWS


def timeline(findings: Findings, name: str | None = None) -> list[Column]:
    """Count a finding's reviews or, with no name, all that complain, in each of the latest periods.

    Empty periods are included. The list is empty where the reviews are too few for a chart.
    """
    table, facet = findings.periods.table.set_index("period"), findings.by_period
    if len(table) < 2 or (table["reviews"] < FEW_REVIEWS).all():
        return []
    periods = pd.period_range(table.index[0], table.index[-1], freq=facet.period)
    starts = periods[-_MAX_PERIODS:].start_time.strftime("%Y-%m-%d")
    rows = findings.rows[findings.rows.index.isin(findings.mentions(name)["row"])]
    counts, ratings = facet.values(rows).value_counts(), table["rating"].dropna()
    step = math.ceil(len(starts) / _LABELS)
    return [
        Column(
            start,
            wording.period_label(start, facet.period_name),
            is_labelled=(len(starts) - 1 - at) % step == 0,
            reviews=int(table["reviews"].get(start, 0)),
            hits=int(counts.get(start, 0)),
            rating=ratings.get(start),
        )
        for at, start in enumerate(starts)
    ]


class Standings(NamedTuple):
    """The table of groups and issues. The groups are its columns if they are few enough."""

    groups_across: bool
    columns: list[str]
    rows: dict[str, list[dict[Any, Any]]]  # for each column, a row of `Findings.by_group`


def standings(findings: Findings) -> Standings:
    cells = {(cell["group"], cell["name"]): cell for cell in findings.by_group.to_dict("records")}
    groups = findings.groups.table["group"].tolist()[:_ROWS] if cells else []
    names = [issue.name for issue in findings.issues]
    if len(groups) <= _COLUMNS:
        return Standings(True, groups, {n: [cells[g, n] for g in groups] for n in names if cells})
    names = [issue.name for issue in sorted(findings.issues, key=lambda i: not i.worst)][:_COLUMNS]
    return Standings(False, names, {g: [cells[g, n] for n in names] for g in groups})
