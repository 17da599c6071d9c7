"""Reviews: upload a file, settle its columns, and read the results."""

import gradio as gr

from absa_demo.data.files.formats import FORMATS
from absa_demo.data.files.source import MAX_FILE_BYTES, MEGABYTE
from absa_demo.ui.aspects.offer import FileOffer
from absa_demo.ui.reviews.columns import ColumnsForm
from absa_demo.ui.reviews.view import ReviewsView
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.markup import tag
from absa_demo.ui.shared.results import RunStatus
from absa_demo.ui.shared.widgets import html_block, task_status
from absa_demo.workspace.reviews import MAX_ROWS, UPLOADING
from absa_demo.workspace.visitor import Visitor


class ReviewsTab:
    def __init__(self, events: Events) -> None:
        with gr.Row(elem_classes="start"):
            upload = gr.File(label="Your reviews", height=130, scale=3, elem_id="reviews-file")
            with gr.Column(scale=2, min_width=260):
                limits = f"Up to {MAX_FILE_BYTES // MEGABYTE} MB and {MAX_ROWS:,} rows."
                html_block(tag("p.muted", f"Drop in an export as it is: {FORMATS}. {limits}"))
                sample = gr.Button("Try 150 invented reviews", variant="primary")
        self._message = html_block()
        FileOffer(events, "reviews")
        ColumnsForm(events)
        RunStatus(events, "reviews", models=1)
        ReviewsView(events)

        events.follow(View("upload", "#reviews", _key, self.draw, [self._message]))
        events.on_upload(upload, lambda visitor, path: visitor.reviews.upload(path))
        events.on([sample.click], lambda visitor: visitor.reviews.use_sample())

    def draw(self, visitor: Visitor) -> Updates:
        return {self._message: task_status(visitor.tasks.get(UPLOADING))}


def _key(visitor: Visitor) -> object:
    return visitor.tasks.report(UPLOADING)
