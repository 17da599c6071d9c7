"""What is kept of a visitor's data, and the way to delete it. page.js acts on the button."""

import gradio as gr

from absa_demo.server.visitor import Visitor
from absa_demo.ui.hosting import SHARED_HOURS
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.markup import tag
from absa_demo.ui.shared.widgets import html_block


class Footer:
    def __init__(self, events: Events) -> None:
        self._megabytes = events.services.hosting.megabytes_each
        with gr.Column(elem_id="kept"):
            self._kept = html_block()
            confirm = tag("button.chip.danger", "Yes, delete it all", id="delete-my-data")
            warning = "Your reviews, results and models go for good. Download what you need first."
            html_block(tag("details", tag("summary", "Delete my data"), tag("p", warning), confirm))
        events.follow(View("kept", "#kept", lambda visitor: (), self.draw, [self._kept]))

    def draw(self, visitor: Visitor) -> Updates:
        where = (
            "on this computer until you delete them"
            if visitor.is_host
            else f"on this server until you have left them alone for {SHARED_HOURS} hours"
        )
        text = (
            f"Your reviews, column choices, results and models are kept {where}, up to "
            f"{self._megabytes:,} MB. Only this browser can open them."
        )
        return {self._kept: tag("p.muted", text)}
