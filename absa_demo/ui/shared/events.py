"""The earlier views and clicks, for the tabs that do not use page.py yet."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from secrets import token_hex
from typing import Any

import gradio as gr
from gradio.utils import get_upload_folder

from absa_demo.schema import InputError
from absa_demo.server.visitor import Visitor
from absa_demo.ui.services import Services
from absa_demo.ui.shared.markup import problem
from absa_demo.ui.shared.page import EVENT_OPTIONS, Page

Updates = dict[Any, Any]  # component -> its new value
Pick = dict[str, Any]  # what a click on a chart, a word or a chip carries
Handler = Callable[..., Any]  # takes the Visitor, then the values of its inputs

_SAVE = """(file) => {
  if (!file) return;
  Object.assign(document.createElement("a"), {href: file.url, download: file.orig_name}).click();
}"""


def script(name: str) -> str:
    return (files("absa_demo.ui.shared") / name).read_text(encoding="utf-8")


@dataclass
class View:
    """A part of the page that follows the workspace, while the element `area` can be seen."""

    name: str
    area: str
    key: Callable[[Visitor], object]  # cheap, and its repr changes whenever the drawing would
    draw: Handler
    outputs: Sequence[Any]
    controls: Sequence[Any] = ()  # passed to `draw`; a reload puts back what was remembered
    message: gr.HTML | None = None  # where to say that it cannot be drawn
    is_prefilled: bool = False  # the page opens with what an untouched workspace shows
    drawn: gr.HTML = field(init=False)  # holds the digest of the key that the browser shows

    def __post_init__(self) -> None:
        names = f"const name = {json.dumps(self.name)}, area = {json.dumps(self.area)};\n"
        self.drawn = gr.HTML(
            "",
            html_template="",
            js_on_load=names + script("view.js"),
            elem_classes="unseen",
            render=False,
        )

    def digest(self, visitor: Visitor) -> str:
        key = visitor.workspace.folder.name, self.key(visitor)
        return blake2b(ascii(key).encode(), digest_size=8).hexdigest()

    def refresh(self, visitor: Visitor, drawn: str, *values: Any) -> Updates:
        updates: Updates = {self.drawn: self.digest(visitor)}
        is_untouched = not drawn and not visitor.workspace.folder.exists()
        if drawn == updates[self.drawn] or (self.is_prefilled and is_untouched):
            return updates
        remembered = [] if drawn else visitor.workspace.recall(self.name)
        if remembered and len(remembered) == len(values):
            updates |= dict(zip(self.controls, remembered, strict=True))
            values = tuple(remembered)
        try:
            cleared = {self.message: ""} if self.message else {}
            return {**updates, **cleared, **self.draw(visitor, *values)}
        except InputError as error:
            return updates | ({self.message: problem(error)} if self.message else {})


class Events(Page):
    """Binds the page's own events, which stay out of the API's docs."""

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._unseen: list[Any] = []

    def on(
        self,
        triggers: Sequence[Any],
        handler: Handler,
        inputs: Sequence[Any] = (),
        outputs: Sequence[Any] = (),
        **options: Any,
    ) -> Any:
        def call(request: gr.Request, sent: dict[str, Any], *values: Any) -> Updates:
            return self.reply(request, sent, lambda v: _named(handler(v, *values), outputs))

        return super().on(triggers, handler, inputs, outputs, **{"fn": call} | options)

    def after(
        self, event: Any, handler: Handler, inputs: Sequence[Any], outputs: Sequence[Any]
    ) -> None:
        def call(request: gr.Request, sent: dict[str, Any], *values: Any) -> Updates:
            return self.reply(request, sent, lambda v: _named(handler(v, *values), outputs))

        event.success(call, [self._channel, *inputs], [self._channel, *outputs], **EVENT_OPTIONS)

    def on_pick(
        self, area: str, handler: Handler, inputs: Sequence[Any] = (), outputs: Sequence[Any] = ()
    ) -> None:
        """Bind clicks in `area` on a chart's points, and on elements with `data-pick`."""
        source = f"const area = {json.dumps(area)};\n{script('clicks.js')}"
        listener = gr.HTML(js_on_load=source, elem_classes="unseen", render=False)
        self._unseen.append(listener)

        def call(request: gr.Request, event: gr.EventData, sent: Any, *values: Any) -> Any:
            return self.reply(
                request, sent, lambda v: _named(handler(v, _picked(event), *values), outputs)
            )

        self.on([listener.click], handler, inputs, outputs, fn=call)

    def add_script(self, path: Path) -> None:
        """Run a script once, when the page has loaded."""
        source = path.read_text(encoding="utf-8")
        self._unseen.append(gr.HTML(js_on_load=source, elem_classes="unseen", render=False))

    def download_button(
        self, label: str, write: Callable[..., Path], inputs: Sequence[Any] = (), **look: Any
    ) -> None:
        """Add a button whose file is written when it is pressed, into the folder that it gives."""

        def download(visitor: Visitor, *values: Any) -> Updates:
            # Gradio serves files under its own folder in place, leaving no copy for us to miss.
            folder = Path(get_upload_folder(), token_hex(16))
            folder.mkdir(mode=0o700, parents=True)
            try:
                path = write(visitor, folder, *values)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
            visitor.workspace.add_copy(path)
            return {file: str(path)}

        button = gr.Button(label, size="md", min_width=100, **look)
        file = gr.File(interactive=False, elem_classes="unseen")
        heavy = {"queue": True, "concurrency_limit": 2, "concurrency_id": "downloads"}
        written = self.on([button.click], download, inputs, [file], trigger_mode="once", **heavy)
        written.success(None, file, js=_SAVE, api_visibility="private")

    def follow(self, view: View) -> View:
        self._keys[view.name] = view.key
        self._unseen.append(view.drawn)
        outputs = [view.drawn, *view.controls, *view.outputs, *filter(None, [view.message])]
        inputs = [view.drawn, *view.controls]

        def refresh(request: gr.Request, sent: Any, *values: Any) -> Any:
            return view.refresh(self.services.visitor(request, sent["secret"]), *values)

        options = EVENT_OPTIONS | {"api_name": f"page_draw_{view.name}", "trigger_mode": "once"}
        view.drawn.input(refresh, [self._channel, *inputs], [*dict.fromkeys(outputs)], **options)
        return view

    def add_listeners(self) -> None:
        """Call it outside the tabs: a tab's content does not exist until the tab is opened."""
        for listener in self._unseen:
            listener.render()


def _named(answer: Any, outputs: Sequence[Any]) -> Any:
    return {outputs[0]: answer} if outputs and not isinstance(answer, dict) else answer


def _picked(event: gr.EventData) -> Pick:
    try:
        fields = json.loads(event.pick)
    except (AttributeError, TypeError, ValueError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError("That click carried nothing to show.")
    return fields
