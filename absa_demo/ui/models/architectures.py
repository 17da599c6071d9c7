"""How the two models work: their wired drawings, each with a picker of the aspect to follow."""

from typing import Any

import gradio as gr

from absa_demo.explain.trace import trace
from absa_demo.models.heads import SYSTEMS
from absa_demo.server.models.architectures import Specimen, current_text, specimen
from absa_demo.server.visitor import Visitor
from absa_demo.ui.models.diagrams import as_capsules, joint
from absa_demo.ui.shared.aspect_choices import aspect_choices
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.figures import saveable
from absa_demo.ui.shared.markup import Html, heading, join, notices, tag
from absa_demo.ui.shared.widgets import among, html_block

_DRAWINGS = {"as-capsules": as_capsules, "joint": joint}
_LIKELIEST = ("The likeliest", "")
_HELP = "The values are those of the text in the Analyze tab, for the aspect that you choose."
_KEY = (
    "Each aspect has its own weights in a stacked green box. All aspects share those of a grey or "
    "purple one, and a dashed one has none. An attention lists its three heaviest words. "
    "[a; b] joins vectors, and the last divisor is the model's calibration."
)
_UNREAD = "This model cannot read the text in the Analyze tab, so this is its own example."


def _figure(head: str, found: Specimen, aspect: str) -> Html:
    system = SYSTEMS[head]
    drawn = tag(
        "div.wide", _DRAWINGS[head](trace(found.prediction, aspect), found.config), tabindex=0
    )
    source = f"{system.source}. The values are those of {found.model}."
    named = tag("p.muted.unsaved", source)
    figure = saveable("architecture", system.name, source, named, drawn, tag("p.muted", _KEY))
    return join([notices([_UNREAD] * found.is_example), figure])


class ArchitecturesView:
    def __init__(self, events: Events) -> None:
        html_block(heading("How the two models work", _HELP), elem_id="diagrams")
        message = html_block()
        self._pickers: list[Any] = []
        self._figures: list[gr.HTML] = []
        with gr.Row():
            for head in _DRAWINGS:
                with gr.Column(min_width=340):
                    label = f"{SYSTEMS[head].name}: follow"
                    picker = gr.Dropdown([_LIKELIEST], value="", label=label, filterable=False)
                    self._pickers.append(picker)
                    self._figures.append(html_block(elem_id=f"diagram-{head}"))
        pickers, figures = self._pickers, self._figures
        events.follow(View("diagrams", "#models", _key, self.lay_out, figures, pickers, message))
        events.on([picker.input for picker in pickers], self.follow_aspects, pickers, figures)

    def lay_out(self, visitor: Visitor, *aspects: str) -> Updates:
        updates: Updates = {}
        for head, picker, aspect in zip(_DRAWINGS, self._pickers, aspects, strict=True):
            found = specimen(visitor, head)
            named = aspect_choices([found.config.aspects] if found else [], entities=False)
            updates[picker] = gr.update(choices=[_LIKELIEST, *named], value=among(aspect, named))
        return updates | self.follow_aspects(visitor, *aspects)

    def follow_aspects(self, visitor: Visitor, *aspects: str) -> Updates:
        updates: Updates = {}
        for head, block, aspect in zip(_DRAWINGS, self._figures, aspects, strict=True):
            found = specimen(visitor, head)
            lacking = tag("p.empty", "No model here has this architecture. Train one to see it.")
            updates[block] = _figure(head, found, aspect) if found else lacking
        return updates


def _key(visitor: Visitor) -> object:
    return visitor.models.selection_key, visitor.models.own, current_text(visitor)
