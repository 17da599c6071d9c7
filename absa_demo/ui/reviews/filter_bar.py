"""The bar of dates, groups and ratings. Reviews and Words each show it, and it is one filter."""

from dataclasses import asdict
from typing import Any, Literal, NamedTuple

import pandas as pd

from absa_demo.analysis.analysis import Analysis
from absa_demo.corpus.filters import ReviewFilter
from absa_demo.report.wording import shortened
from absa_demo.schema import DUPLICATE, InputError
from absa_demo.server.visitor import Visitor
from absa_demo.ui.reviews.choices import results_key
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import render

_GROUPS_LISTED = 150  # the largest; any other can be typed
_SPANS = {"Last 30 days": 30, "Last 90 days": 90, "Last 12 months": 365}


class _Options(NamedTuple):
    """What a file can be filtered by."""

    days: tuple[str, ...]  # the first and the last; empty if the file has under two
    spans: dict[str, str]  # the first day of each
    groups: dict[str, int]  # with their numbers of rows, the largest first
    ratings: dict[str, int]


def add_filter_bar(page: Page, tab: str) -> None:
    page.view(f"{tab}-filter", lambda visitor: _draw(visitor, tab), results_key)
    page.actions(set_filter, toggle_filter)


def group_title(analysis: Analysis) -> str:
    """Return what the file calls its groups: "branch", "app"."""
    return shortened((analysis.file.columns.group or "group").replace("_", " "), 20).lower()


def set_filter(visitor: Visitor, **changes: Any) -> None:
    """Change some fields of the filter or, given none, clear it."""
    fields = asdict(visitor.state.filter if changes else ReviewFilter())
    changed = {name: changes.get(name, value) for name, value in fields.items()}
    visitor.analyses.set_filter(ReviewFilter.of(**changed))


def toggle_filter(
    visitor: Visitor, field: Literal["groups", "ratings"], value: str, is_on: bool = True
) -> None:
    known = {name.casefold(): name for name in getattr(_options(visitor), field)}
    if value not in known.values() and is_on:  # it was typed
        if value.strip().casefold() not in known:
            raise InputError(f"No review is of “{shortened(value, 60)}”.")
        value = known[value.strip().casefold()]
    others = [each for each in getattr(visitor.state.filter, field) if each != value]
    set_filter(visitor, **{field: others + [value] * is_on})


def _options(visitor: Visitor) -> _Options:
    analysis = visitor.analyses.current()
    whole = analysis.whole or analysis

    def find() -> _Options:
        rows = whole.corpus.reviews[whole.corpus.reviews["status"] != DUPLICATE]
        first, last = rows["date"].min(), rows["date"].max()
        starts = {title: last - pd.Timedelta(days=days - 1) for title, days in _SPANS.items()}
        ratings = whole.summaries.facets["rating"].values(rows).value_counts()
        return _Options(
            days=(str(first.date()), str(last.date())) if first < last else (),
            spans={title: str(day.date()) for title, day in starts.items() if day > first},
            groups={str(name): n for name, n in rows["group"].value_counts().items()},
            ratings={name: int(ratings[name]) for name in sorted(ratings.index, key=float)},
        )

    return visitor.workspace.cached("filter options", whole.file, find)


def _draw(visitor: Visitor, tab: str) -> str:
    if (analysis := visitor.analyses.shown()) is None:
        return ""
    options, chosen = _options(visitor), visitor.state.filter
    listed = {*list(options.groups)[:_GROUPS_LISTED], *chosen.groups}
    return render(
        "reviews/filter_bar.html",
        tab=tab,
        options=options,
        chosen=chosen,
        listed=sorted(listed, key=str.casefold),
        group_title=group_title(analysis),
        kept=analysis.summaries.reviews,
        total=(analysis.whole or analysis).summaries.reviews,
    )
