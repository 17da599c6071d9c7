"""Reviews: upload a file, settle its columns, and read the results."""

import gradio as gr

from absa_demo.data.files.formats import FORMATS
from absa_demo.data.files.source import MAX_FILE_BYTES, MEGABYTE
from absa_demo.server.reviews.files import MAX_ROWS, UPLOADING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.aspects.offer import FileOffer
from absa_demo.ui.reviews.columns import ColumnsForm
from absa_demo.ui.reviews.findings import FindingsView
from absa_demo.ui.reviews.view import ReviewsView
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.filter_bar import FilterBar
from absa_demo.ui.shared.markup import tag
from absa_demo.ui.shared.results import RunStatus
from absa_demo.ui.shared.widgets import html_block, shown, task_status

_ADD_HELP = (
    "Next month's export, with the same columns. Your settings stay, rows that are here already "
    "count once, and only the new ones are run."
)


class ReviewsTab:
    def __init__(self, events: Events) -> None:
        title = "Use another file, or add a later export"
        with gr.Accordion(title, elem_id="reviews-start") as self._start:
            with gr.Row(elem_classes="start"):
                upload = gr.File(label="Your reviews", height=130, scale=3, elem_id="reviews-file")
                with gr.Column(scale=2, min_width=260):
                    limits = f"Up to {MAX_FILE_BYTES // MEGABYTE} MB and {MAX_ROWS:,} rows."
                    html_block(tag("p.muted", f"Drop in an export as it is: {FORMATS}. {limits}"))
                    sample = gr.Button("Try 150 invented reviews", variant="primary")
            with gr.Row(visible=False, elem_classes="start") as self._adding:
                later = gr.File(
                    label="Add to this analysis", height=130, scale=3, elem_id="later-file"
                )
                with gr.Column(scale=2, min_width=260):
                    html_block(tag("p.muted", _ADD_HELP))
        self._message = html_block()
        FileOffer(events, "reviews")
        ColumnsForm(events)
        RunStatus(events, "reviews", models=1)
        bar = FilterBar(events, "reviews")
        bar.governs(FindingsView(events).view)
        ReviewsView(events)

        events.follow(View("upload", "#reviews", _key, self.draw, [self._message]))
        events.follow(View("fold", "#reviews", _files, self.fold, [self._start, self._adding]))
        events.on_upload(upload, lambda visitor, path: visitor.reviews.upload(path))
        events.on_upload(later, lambda visitor, path: visitor.reviews.add(path))
        events.on([sample.click], lambda visitor: visitor.reviews.use_sample())

    def draw(self, visitor: Visitor) -> Updates:
        return {self._message: task_status(visitor.tasks.get(UPLOADING))}

    def fold(self, visitor: Visitor) -> Updates:
        """Fold the upload box and the sample's button away, once there is a file."""
        offered, analyzed = visitor.state.offered, visitor.state.analyzed
        return {
            self._start: gr.update(open=not offered, elem_classes=["loaded"] if offered else []),
            self._adding: shown(analyzed and analyzed.upload and offered == analyzed),
        }


def _key(visitor: Visitor) -> object:
    return visitor.tasks.report(UPLOADING)


def _files(visitor: Visitor) -> object:
    return visitor.state.offered, visitor.state.analyzed
