"""How the page and a visitor's workspace stay in step.

An action changes the workspace, and never draws. A view draws a part of the page from the
workspace, and has a key that says what it depends on. The browser asks for the keys after each
action and every few seconds, and redraws the visible views whose key has changed. So a click, a
reload, a second tab and a connection that comes back all take the same road.
"""

import json
import logging
from collections.abc import Callable, Sequence
from functools import partial
from hashlib import blake2b
from pathlib import Path
from secrets import token_hex
from typing import Any

import gradio as gr
from pydantic import ConfigDict, ValidationError, validate_call

from absa_demo.schema import InputError
from absa_demo.server.visitor import Visitor
from absa_demo.ui.services import Services
from absa_demo.ui.shared.choices import Choices
from absa_demo.ui.shared.templates import render

Updates = dict[Any, Any]  # Gradio component -> its new value
Handler = Callable[..., Any]  # takes the Visitor first
Key = Callable[[Visitor], object]  # cheap, and its repr changes whenever the drawing would

_SCRIPTS = Path(__file__).with_name("scripts")
_validated = validate_call(config=ConfigDict(arbitrary_types_allowed=True))
_log = logging.getLogger(__name__)

# An event's first input carries the workspace's secret, and what the view shows at present.
_SIGN = "(first, ...rest) => [{secret: absa.secret(), drawn: first?.drawn}, ...rest]"
_EVENT_OPTIONS: dict[str, Any] = {
    "js": _SIGN,
    "api_visibility": "private",
    # Unqueued events are plain requests, which a dropped connection cannot strand.
    "queue": False,
    # Gradio would check choices against its own copy of the page, which does not last.
    "preprocess": False,
    "show_progress": "hidden",
    # Otherwise the browser copies every output's value several times at each later event.
    "show_progress_on": [],
    "trigger_mode": "always_last",
}


def _script(name: str) -> str:
    return (_SCRIPTS / name).read_text(encoding="utf-8")


def add_script(name: str) -> None:
    gr.HTML(js_on_load=_script(name), elem_classes="unseen")


def add_html(markup: str, *classes: str) -> None:
    """Add HTML that never changes."""
    gr.HTML(markup, elem_classes=["markup", *classes], apply_default_css=False, js_on_load=None)


def message_for(error: Exception) -> str:
    """Return what to tell the visitor. A bug's message may name paths, and is only logged."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        return f"That {' '.join(map(str, fault['loc']))} value cannot be used. {fault['msg']}."
    _log.error("A request of the page failed.", exc_info=error)
    return "That failed on the server. Its log says why."


class Page:
    """Adds views and actions to the gr.Blocks that is being built."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self._keys: dict[str, Key] = {}
        self._actions: dict[str, Handler] = {}
        self._downloads: dict[str, Callable[..., Path]] = {}

        def act(sent: dict[str, Any], request: gr.Request) -> dict[str, Any]:
            return self._answer(request, sent, partial(_call, self._actions, sent))

        # This runs page.js, which sends the templates' actions and shows every action's reply.
        self._channel = gr.HTML(
            html_template="",
            js_on_load=_script("page.js"),
            server_functions=[act],
            elem_classes="unseen",
        )

    def view(
        self,
        name: str,
        draw: Callable[[Visitor], str | tuple[str, Updates]],
        key: Key | None = None,
        outputs: Sequence[Any] = (),
        opening: str = "",
    ) -> None:
        """Add a view here, with `name` as its element's id. It shows `opening` until it is drawn.

        `draw` returns HTML or, if the view has Gradio `outputs`, HTML and updates to them. A view
        that is cheap to draw needs no `key`, since the drawing serves as one.
        """
        self._keys[name] = key or draw
        block = gr.HTML(
            {"html": opening},
            html_template="${typeof shown === 'string' ? shown : value.html}",
            js_on_load=f"const name = {json.dumps(name)};\n{_script('view.js')}",
            apply_default_css=False,
            elem_id=name,
            elem_classes="markup",
        )

        def refresh(request: gr.Request, sent: dict[str, Any]) -> Any:
            digest, updates = None, dict[Any, Any]()
            try:
                visitor = self.services.visitor(request, sent.get("secret"))
                if (digest := _digest(visitor, self._keys[name])) == sent.get("drawn"):
                    return gr.skip()
                drawn = draw(visitor)
                html, updates = (drawn, {}) if isinstance(drawn, str) else drawn
            except Exception as error:
                html = render("shared/parts.html#problem", text=message_for(error))
            return {block: {"html": str(html), "drawn": digest}, **updates}

        block.input(refresh, block, [block, *outputs], api_name=f"draw_{name}", **_EVENT_OPTIONS)

    def actions(self, *handlers: Callable[..., str | None]) -> None:
        """Let templates call these by name, with `action`. Each may return a message of success."""
        for handler in handlers:
            _register(self._actions, handler.__name__, handler)

    def choices(self, *models: type[Choices]) -> None:
        """Let templates change these, with their method `set`."""
        for model in models:
            _register(self._actions, model.__name__, model.change)

    def downloads(self, *writers: Callable[..., Path]) -> None:
        """Let templates call these by name, with `download`. Each writes a file in a folder."""
        for write in writers:
            _register(self._downloads, write.__name__, write)

    def on(
        self, triggers: Sequence[Any], handler: Handler, inputs: Sequence[Any] = (), **options: Any
    ) -> Any:
        """Bind an action that a Gradio component starts. It may return a message of success."""

        def call(request: gr.Request, sent: dict[str, Any], *values: Any) -> Updates:
            return self.reply(request, sent, lambda visitor: handler(visitor, *values))

        name = f"page_{handler.__name__.strip('<>')}"  # or it could take an endpoint's name
        options = _EVENT_OPTIONS | {"fn": call, "api_name": name} | options
        event = gr.on(
            list(triggers), inputs=[self._channel, *inputs], outputs=[self._channel], **options
        )
        event.failure(None, js="() => absa.unanswered()", api_visibility="private")
        return event

    def on_upload(self, control: Any, handler: Handler) -> None:
        """Give the handler a Path or, from a control that takes several files, a list of them."""

        def take_upload(visitor: Visitor, sent: str | list[str]) -> Any:
            paths = [Path(sent)] if isinstance(sent, str) else list(map(Path, sent))
            for path in paths:
                visitor.workspace.add_copy(path)
            return handler(visitor, paths[0] if isinstance(sent, str) else paths)

        taken = self.on([control.upload], take_upload, [control], preprocess=True)
        # Emptied, so that the next file can be dropped in.
        taken.then(None, None, control, js="() => [null]", api_visibility="private")

    def reply(self, request: gr.Request, sent: dict[str, Any], act: Handler) -> Updates:
        """Run an action for a Gradio event, and return the event's outputs."""
        return {self._channel: self._answer(request, sent, act)}

    def keys(self, visitor: Visitor) -> dict[str, str]:
        return {name: _digest(visitor, key) for name, key in self._keys.items()}

    def write_download(self, visitor: Visitor, folder: Path, sent: dict[str, Any]) -> Path:
        path: Path = _call(self._downloads, sent, visitor, folder)
        return path

    def _answer(self, request: gr.Request, sent: dict[str, Any], act: Handler) -> dict[str, Any]:
        """Run an action, and return the reply for page.js.

        Gradio shows no error of an unqueued event, so a refusal travels in the reply.
        """
        reply: dict[str, Any] = {"id": token_hex(4)}  # or the same refusal twice would be no change
        try:
            visitor = self.services.visitor(request, sent.get("secret"))
            result = act(visitor)
            done = result if isinstance(result, str) else None
            return reply | {"done": done, "keys": self.keys(visitor)}
        except Exception as error:
            return reply | {"problem": message_for(error)}


def _digest(visitor: Visitor, key: Key) -> str:
    try:
        found = key(visitor)
    except InputError as error:  # drawing will say so, and the other views go on
        found = str(error)
    described = ascii((visitor.workspace.folder.name, found))
    return blake2b(described.encode(), digest_size=8).hexdigest()


def _register(handlers: dict[str, Any], name: str, handler: Handler) -> None:
    if name in handlers and handlers[name].raw_function != handler:
        raise ValueError(f"Two handlers are called {name}.")
    handlers[name] = _validated(handler)


def _call(handlers: dict[str, Any], sent: dict[str, Any], *arguments: Any) -> Any:
    name, fields = str(sent.get("name")), sent.get("fields")
    if name not in handlers or not isinstance(fields, dict):
        raise InputError("This page is out of date. Please reload it.")
    return handlers[name](*arguments, **fields)
