"""What stands above the tabs: the model pickers, and notices about the server."""

from functools import partial

import gradio as gr

from absa_demo.inference.analyzer import Analyzer
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Pick, Updates, View
from absa_demo.ui.shared.markup import downloading, join, notices, tag
from absa_demo.ui.shared.model_titles import model_title
from absa_demo.ui.shared.widgets import Choices, html_block, pick

_TAGLINE = "What a review talks about, how it feels about each, and which words show it."
_NO_MODEL = ("No second model", "")
_OFFLINE = "The server cannot be reached. Your work is kept, and this page will catch up by itself."


def _label(name: str, model: Analyzer) -> str:
    base = model.config.base
    return model_title(name) + (f" · downloads {base.megabytes:,} MB once" if base else "")


class Masthead:
    def __init__(self, events: Events) -> None:
        store = events.services.store
        self._served: Choices = [(_label(name, m), name) for name, m in store.served.items()]
        with gr.Row(elem_classes="masthead", elem_id="masthead"):
            title = tag("header", tag("h1", "absa-demo"), tag("p.muted", _TAGLINE))
            html_block(title, scale=4, min_width=300)
            picker = partial(gr.Dropdown, filterable=False, interactive=True, min_width=150)
            self._first = picker(
                self._served, value=store.default, label="Model", elem_id="model", scale=1
            )
            self._second = picker(
                [_NO_MODEL, *self._served],
                value="",
                label="Compare with",
                elem_id="second",
                scale=1,
            )
        unserved = f"Not served, as they could not be loaded: {', '.join(store.missing)}."
        html_block(notices([unserved] if store.missing else [], "problem"))
        html_block(tag("p.notice.problem", _OFFLINE, role="status"), "when-offline")
        self._notices = html_block(elem_id="fetching")

        pickers = [self._first, self._second]
        self._view = View("pickers", "#masthead", self._key, self.draw, pickers, is_prefilled=True)
        events.follow(self._view)
        events.follow(View("notices", "#masthead", self._news, self.draw_notices, [self._notices]))
        outputs = [self._view.drawn, self._second]
        events.on([self._first.input], self.select_first, [self._first], outputs)
        events.on([self._second.input], self.select_second, [self._second], outputs)
        events.on_pick("#fetching", self.dismiss)

    def _key(self, visitor: Visitor) -> object:
        return visitor.models.own, visitor.models.selected

    def draw(self, visitor: Visitor) -> Updates:
        choices = [*self._served, *((name, name) for name in visitor.models.own)]
        first, second, *_ = *visitor.models.selected, ""
        return {
            self._first: gr.update(choices=choices, value=first),
            self._second: gr.update(choices=[_NO_MODEL, *choices], value=second),
        }

    def select_first(self, visitor: Visitor, name: str) -> Updates:
        return self._select(visitor, [name, *visitor.models.selected[1:]])

    def select_second(self, visitor: Visitor, name: str) -> Updates:
        return self._select(visitor, [visitor.models.selected[0], name])

    def _select(self, visitor: Visitor, names: list[str]) -> Updates:
        visitor.models.select(names)
        # The pickers show this already, and drawing them again would close one that is open.
        if visitor.models.selected == list(filter(None, names)):
            return {self._view.drawn: self._view.digest(visitor)}
        return {self._second: ""}

    def _news(self, visitor: Visitor) -> object:
        return visitor.state.notice, visitor.models.downloads()

    def draw_notices(self, visitor: Visitor) -> Updates:
        lines = [downloading(*download) for download in visitor.models.downloads()]
        if notice := visitor.state.notice:
            dismiss = tag("button.link", "Dismiss", data_pick=pick())
            lines.append(tag("p.notice.problem", notice, " ", dismiss, role="alert"))
        return {self._notices: join(lines)}

    def dismiss(self, visitor: Visitor, _: Pick) -> None:
        visitor.workspace.change(notice="")
