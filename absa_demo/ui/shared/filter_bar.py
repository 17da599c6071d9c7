"""The bar of dates, groups and ratings. Reviews and Words each show it, and it is one filter."""

from functools import partial
from typing import Any

import gradio as gr
import pandas as pd

from absa_demo.analysis.filters import PERIOD_CODES, ReviewFilter
from absa_demo.schema import ANALYZED, InputError
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.markup import Html, problem, tag
from absa_demo.ui.shared.widgets import html_block, shown

_ANY = "Any"
_DAYS_LISTED = 62  # over a longer time, the lists of dates go by months


class FilterBar:
    def __init__(self, events: Events, tab: str) -> None:
        self._events = events
        box = partial(gr.Dropdown, min_width=130, interactive=True)
        with gr.Row(visible=False, elem_classes="filter-bar") as self._row:
            self._start = box(label="From", allow_custom_value=True)
            self._end = box(label="To", allow_custom_value=True)
            self._groups = box(label="Groups", multiselect=True, elem_classes="several", scale=2)
            self._ratings = box(label="Ratings", multiselect=True, elem_classes="several")
            periods = [("Automatic", ""), *((f"{n.title()}s", n) for n in PERIOD_CODES)]
            self._period = box(periods, label="Count by", filterable=False)
        self._message = html_block(elem_id=f"{tab}-filter")
        self._controls: list[Any] = [
            self._start,
            self._end,
            self._groups,
            self._ratings,
            self._period,
        ]
        self._has_periods = tab == "reviews"
        outputs = [self._row, self._message, *self._controls]
        self._view = events.follow(View(f"{tab}-filter", f"#{tab}", _key, self.draw, outputs))
        events.on_pick(f"#{tab}-filter", lambda visitor, _: visitor.filters.set(ReviewFilter()))

    def governs(self, view: View) -> None:
        """Bind the bar. This view is drawn in the same request, and others follow their keys."""

        def apply_filter(visitor: Visitor, *values: Any) -> Updates:
            start, end, groups, ratings, period, *rest = values
            start, end = ("" if day == _ANY else day for day in (start, end))
            try:
                visitor.filters.set(
                    ReviewFilter.of(start, end, groups or (), ratings or (), period)
                )
            except InputError as error:
                return {self._message: problem(error)}
            own = {self._view.drawn: self._view.digest(visitor), self._message: _status(visitor)}
            return own | view.refresh(visitor, *rest)

        inputs = [*self._controls, view.drawn, *view.controls]
        outputs = [self._view.drawn, self._message, view.drawn, *view.controls, *view.outputs]
        outputs += filter(None, [view.message])
        triggers = [control.input for control in self._controls]
        self._events.on(triggers, apply_filter, inputs, [*dict.fromkeys(outputs)])

    def draw(self, visitor: Visitor) -> Updates:
        results = visitor.analyses.results(visitor.models.selected[:1])
        if not results:
            return {self._row: shown(False), self._message: ""}
        [result], chosen = results.values(), visitor.state.filter
        rows = result.corpus.rows[result.corpus.rows["status"] == ANALYZED]
        starts, ends = _days(rows["date"].dropna())
        groups = sorted(rows["group"].dropna().unique(), key=str.casefold)
        ratings = sorted(
            result.summaries.facets["rating"].values(rows).dropna().unique(), key=float
        )
        has_dates, has_groups, has_ratings = (len(each) > 1 for each in (starts, groups, ratings))
        return {
            self._row: shown(has_dates or has_groups or has_ratings),
            self._message: _status(visitor),
            self._start: gr.update(
                choices=[_ANY, *starts], value=chosen.start or _ANY, visible=has_dates
            ),
            self._end: gr.update(
                choices=[_ANY, *ends], value=chosen.end or _ANY, visible=has_dates
            ),
            self._groups: gr.update(choices=groups, value=list(chosen.groups), visible=has_groups),
            self._ratings: gr.update(
                choices=ratings, value=list(chosen.ratings), visible=has_ratings
            ),
            self._period: gr.update(value=chosen.period, visible=has_dates and self._has_periods),
        }


def _key(visitor: Visitor) -> object:
    return visitor.analyses.key(visitor.models.selected[:1]), visitor.state.filter


def _days(dates: pd.Series) -> tuple[list[str], list[str]]:
    """Return the first and the last days to offer, the latest first. Any other can be typed."""
    is_long = len(dates) and (dates.max() - dates.min()).days > _DAYS_LISTED
    periods = sorted(dates.drop_duplicates().dt.to_period("M" if is_long else "D").unique())[::-1]
    return [f"{p.start_time:%Y-%m-%d}" for p in periods], [
        f"{p.end_time:%Y-%m-%d}" for p in periods
    ]


def _status(visitor: Visitor) -> Html:
    """Say which reviews are kept, so that nobody takes a part for the whole."""
    if not (described := visitor.state.filter.describe()):
        return Html()
    result = visitor.filters.current()
    kept, total = (each.account[ANALYZED] for each in (result, result.whole or result))
    text = f"Showing {kept:,} of {total:,} reviews: those {described}. "
    return tag(
        "p.notice.filtered", text, tag("button.link", "Show all", data_pick="{}"), role="status"
    )
