"""How a file was read: each guess, a way to overrule it, and the first rows as understood."""

from functools import partial
from typing import Any

import gradio as gr

from absa_demo.data.reviews.columns import as_text
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.data.reviews.rows import counted, describe_account
from absa_demo.schema import ANALYZED, InputError
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.markup import Html, join, notices, problem, table, tag
from absa_demo.ui.shared.widgets import html_block, shown

_ROLES = {
    "text": "Review text",
    "date": "Date",
    "rating": "Star rating",
    "group": "Branch or product",
}
_NONE = ""
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_SIDES = {1: "what they liked", -1: "what they disliked"}


class ColumnsForm:
    def __init__(self, events: Events) -> None:
        dropdown = partial(gr.Dropdown, min_width=150, interactive=True)
        with gr.Accordion("Columns", visible=False) as self._box:
            self._text = dropdown(
                label=_ROLES["text"],
                multiselect=True,
                info="Several columns are read as one review.",
            )
            with gr.Row():
                self._others = {r: dropdown(label=_ROLES[r]) for r in ("date", "rating", "group")}
                self._encoding = dropdown(label="Encoding", filterable=False)
            self._date_order = gr.Radio(
                [("Day first", "day-first"), ("Month first", "month-first")],
                label="Which comes first in these dates?",
                visible=False,
            )
            self._preview = html_block()
            self._start = gr.Button("Analyze reviews", variant="primary", elem_classes="fit")
        self._message = html_block()

        form: list[Any] = [self._text, *self._others.values(), self._date_order, self._encoding]
        outputs = [self._box, self._preview, self._start, *form]
        events.follow(View("columns", "#reviews", _key, self.draw, outputs, message=self._message))
        corrected = [self._message, self._start]
        events.on([control.input for control in form], self.correct, form, corrected)
        events.on([self._start.click], self.confirm)

    def draw(self, visitor: Visitor) -> Updates:
        state = visitor.state
        if state.offered is None:
            return {self._box: shown(False)}
        reviews = visitor.reviews.offered()
        names, order = [(name, name) for name in reviews.names], reviews.options.date_order
        count, found = reviews.account[ANALYZED], reviews.encoding or _NONE
        encodings = [(label, name) for name, label in ({found: found} | _ENCODINGS).items()]
        return {
            self._box: gr.update(visible=True, open=state.offered != state.analyzed),
            self._text: gr.update(choices=names, value=list(reviews.columns.text)),
            **{
                box: gr.update(
                    choices=[("None", _NONE), *names], value=getattr(reviews.columns, role) or _NONE
                )
                for role, box in self._others.items()
            },
            self._date_order: gr.update(visible=bool(reviews.date_question or order), value=order),
            self._encoding: gr.update(choices=encodings, value=found, visible=bool(found)),
            self._preview: _preview(reviews),
            self._start: gr.update(
                value=f"Analyze {counted(count, 'review')}", interactive=count > 0
            ),
        }

    def confirm(self, visitor: Visitor) -> None:
        visitor.reviews.confirm()

    def correct(self, visitor: Visitor, text: list[str], *form: Any) -> Updates:
        date, rating, group, date_order, encoding = form
        try:
            if not text:
                raise InputError("Choose at least one column with the review's text.")
            options = ReviewOptions(
                text=tuple(map(str, text)),
                date=str(date or _NONE),
                rating=str(rating or _NONE),
                group=str(group or _NONE),
                date_order=date_order,
                encoding=str(encoding) if encoding else None,
            )
            visitor.reviews.correct(options)
        except InputError as error:
            return {self._message: problem(error), self._start: gr.update(interactive=False)}
        has_reviews = visitor.reviews.offered().account[ANALYZED] > 0
        return {self._message: "", self._start: gr.update(interactive=has_reviews)}


def _key(visitor: Visitor) -> object:
    return visitor.state.offered, visitor.state.analyzed


def _preview(reviews: Reviews) -> Html:
    """Show the first rows as they were understood, so that a wrong guess shows."""
    rows, columns = reviews.preview(), reviews.columns
    cells = {
        "text": [text[:200] + "…" * (len(text) > 200) for text in rows["text"]],
        "date": as_text(rows["date"].dt.strftime("%d %b %Y")),
        "rating": [text.removesuffix(".0") for text in as_text(rows["rating"])],
        "group": as_text(rows["group"]),
    }
    notes = [f"“{name}” is read as {_SIDES[side]}." for name, side in columns.sides.items()]
    notes = [" ".join(notes)] if notes else []
    if reviews.date_question:
        cells["date"] = as_text(reviews.table.frame[columns.date][rows.index])
        notes.insert(0, f"{reviews.date_question} Choose above to see sentiment over time.")
    titles = {role: title for role, title in _ROLES.items() if getattr(columns, role)}
    found = describe_account(reviews.account).replace(ANALYZED, "to analyze")
    return join(
        [
            notices([*notes, *(note.text for note in reviews.notes)]),
            tag("p.account", tag("strong", reviews.name), " ", found),
            table(list(titles.values()), zip(*(cells[r] for r in titles), strict=True), "preview"),
        ]
    )
