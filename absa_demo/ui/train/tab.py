"""Train: from labelled files, or from the visitor's checks of their own reviews."""

import gradio as gr

from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.markup import tag
from absa_demo.ui.shared.own_models import OwnModels
from absa_demo.ui.shared.widgets import html_block, shown
from absa_demo.ui.train.checking import add_checking
from absa_demo.ui.train.from_files import Trainer

_FILES, _CHECKS = "I have labelled data", "Check some of my reviews"


class TrainTab:
    def __init__(self, events: Events) -> None:
        hosting = events.services.hosting
        if not hosting.training.enabled:
            off = "Training is turned off on this server. Run `absa-demo train`."
            html_block(tag("p.empty", off))
            return
        if hosting.sign_in:
            html_block(tag("p.muted", "To publish a model on the Hub, sign in."))
            gr.LoginButton(size="md", elem_classes="fit")
        way = gr.Radio(
            [_FILES, _CHECKS],
            value=_FILES,
            label="How to train",
            show_label=False,
            container=False,
            elem_id="way",
        )
        with gr.Column() as above:
            trainer = Trainer(events)
        with gr.Column(visible=False, elem_id="checking") as checking:
            add_checking(events)
        OwnModels(events, "train")
        with gr.Column() as below:
            trainer.add_scores(events)

        self._parts = {above: _FILES, checking: _CHECKS, below: _FILES}
        parts = list(self._parts)
        events.follow(
            View("way", "#train", lambda _: (), self.draw, parts, [way], is_prefilled=True)
        )
        events.on([way.input], self.choose_way, [way], parts)

    def draw(self, _: Visitor, way: str) -> Updates:
        return {part: shown(way == own) for part, own in self._parts.items()}

    def choose_way(self, visitor: Visitor, way: str) -> Updates:
        visitor.workspace.remember("way", [way])
        return self.draw(visitor, way)
