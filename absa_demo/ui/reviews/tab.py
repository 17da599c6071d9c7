"""Reviews: upload a file and settle its columns. `reviews_view` draws the results."""

import time
from collections.abc import Iterator
from typing import Any

import gradio as gr

from absa_demo.data.files.formats import FORMATS
from absa_demo.data.files.source import MAX_FILE_BYTES, MEGABYTE
from absa_demo.data.files.tables import Table, read_table
from absa_demo.data.reviews.columns import as_text
from absa_demo.data.reviews.dates import DateOrder
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import Reviews, open_reviews
from absa_demo.data.reviews.rows import describe_account
from absa_demo.data.sample import sample_reviews
from absa_demo.schema import ANALYZED, InputError
from absa_demo.ui.reviews.view import ReviewsView
from absa_demo.ui.shared.context import READING, Pickers, Services, Updates, on
from absa_demo.ui.shared.markup import Html, join, notices, problem, progress, table, tag
from absa_demo.ui.shared.widgets import RunStatus, html_block
from absa_demo.ui.visitors import Visitor

MAX_PAGE_ROWS = 500_000
_ROLES = {
    "text": "Review text",
    "date": "Date",
    "rating": "Star rating",
    "group": "Branch or product",
}
_NONE = ""
_PREVIEW_ROWS = 4


class ReviewsTab:
    def __init__(self, services: Services, pickers: Pickers, clicks: gr.HTML) -> None:
        self._services = services
        with gr.Row(elem_classes="start"):
            self.upload = gr.File(label="Your reviews", height=130, scale=3, elem_id="reviews-file")
            with gr.Column(scale=2, min_width=260):
                limits = f"Up to {MAX_FILE_BYTES // MEGABYTE} MB and {MAX_PAGE_ROWS:,} rows."
                html_block(tag("p.muted", f"Drop in an export as it is: {FORMATS}. {limits}"))
                self.sample = gr.Button("Try 150 invented reviews", variant="primary")
        self.message = html_block()
        with gr.Accordion("Columns", visible=False) as self.settings:
            with gr.Row():
                self.columns = [
                    gr.Dropdown(label=label, min_width=150, interactive=True)
                    for label in _ROLES.values()
                ]
            self.date_order = gr.Radio(
                [("Day first", "day-first"), ("Month first", "month-first")],
                label="Which comes first in these dates?",
                visible=False,
            )
            self.preview = html_block()
            self.start = gr.Button("Analyze reviews", variant="primary", elem_classes="fit")
        self.confirmed = gr.State(0.0)  # changes whenever a table is ready to be analyzed
        self.status = RunStatus()
        self.view = ReviewsView(services, pickers, clicks)

        self.choices: list[Any] = [*self.columns, self.date_order]
        self.outputs = [
            self.upload,
            self.message,
            self.settings,
            self.preview,
            self.start,
            self.confirmed,
            *self.choices,
        ]
        on([self.upload.upload], self.read, [self.upload], self.outputs, **READING)
        on([box.input for box in self.choices], self.correct, self.choices, self.outputs, **READING)

    def read(self, upload: str, request: gr.Request) -> Iterator[Updates]:
        visitor = self._services.visitor(request)
        path = visitor.take(upload)
        yield {self.upload: None, self.message: progress(None, f"Reading {path.name}")}
        try:
            uploaded = read_table(path, MAX_PAGE_ROWS)
        except InputError as error:
            yield {self.message: problem(error)}
            return
        finally:
            path.unlink(missing_ok=True)
        yield self._offer(uploaded, visitor)

    def _offer(self, uploaded: Table, visitor: Visitor) -> Updates:
        """Show a new table with its columns guessed."""
        message = ""
        try:
            reviews = open_reviews(uploaded)
        except InputError as error:
            message = problem(error)
            reviews = open_reviews(uploaded, ReviewOptions(text=(uploaded.frame.columns[0],)))
        visitor.prepared, columns = reviews, reviews.columns
        updates = self._preview(reviews) | {
            self.message: message,
            self.settings: gr.update(visible=True, open=True),
            self.date_order: gr.update(visible=bool(reviews.date_question), value=None),
        }
        names = [(name, name) for name in uploaded.frame.columns]
        for role, box in zip(_ROLES, self.columns, strict=True):
            choices = names if role == "text" else [("None", _NONE), *names]
            value = columns.text[0] if role == "text" else getattr(columns, role)
            updates[box] = gr.update(choices=choices, value=value or _NONE)
        return updates

    def correct(
        self,
        text: str,
        date: str,
        rating: str,
        group: str,
        date_order: DateOrder | None,
        request: gr.Request,
    ) -> Updates:
        visitor = self._services.visitor(request)
        if visitor.prepared is None:
            raise InputError("Upload a file first.")
        uploaded = visitor.prepared.table
        options = ReviewOptions((text,), date, rating, group, date_order)
        reviews = visitor.prepared = open_reviews(uploaded, options)
        asks = bool(reviews.date_question or date_order)
        return self._preview(reviews) | {self.message: "", self.date_order: gr.update(visible=asks)}

    def use_sample(self, request: gr.Request) -> Updates:
        visitor = self._services.visitor(request)
        return self._offer(sample_reviews(), visitor) | self.confirm(request)

    def confirm(self, request: gr.Request) -> Updates:
        self._services.visitor(request).begin_analysis()
        return {self.settings: gr.update(visible=True, open=False), self.confirmed: time.time()}

    def _preview(self, reviews: Reviews) -> Updates:
        count = reviews.account[ANALYZED]
        return {
            self.preview: _preview(reviews),
            self.start: gr.update(value=f"Analyze {count:,} reviews", interactive=count > 0),
        }


def _preview(reviews: Reviews) -> Html:
    """The first rows as they were understood, so that a wrong guess shows."""
    rows = reviews.preview(_PREVIEW_ROWS)
    shown = {
        "text": [text[:160] + "…" * (len(text) > 160) for text in rows["text"]],
        "date": as_text(rows["date"].dt.strftime("%d %b %Y")),
        "rating": [text.removesuffix(".0") for text in as_text(rows["rating"])],
        "group": as_text(rows["group"]),
    }
    questions = []
    if reviews.date_question:
        shown["date"] = as_text(reviews.table.frame[reviews.columns.date][rows.index])
        questions.append(f"{reviews.date_question} Choose above to see sentiment over time.")
    roles = [role for role in _ROLES if getattr(reviews.columns, role)]
    found = describe_account(reviews.account).replace(ANALYZED, "to analyze")
    return join(
        [
            notices([*questions, *(note.text for note in reviews.notes)]),
            tag("p.account", tag("strong", reviews.table.name), " ", found),
            table(
                [_ROLES[r] for r in roles], zip(*(shown[r] for r in roles), strict=True), "preview"
            ),
        ]
    )
