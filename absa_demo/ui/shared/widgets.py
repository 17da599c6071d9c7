"""Small pieces that Gradio lacks: clicks on charts and words, and one-click downloads."""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from importlib.resources import files
from typing import Any

import gradio as gr

from absa_demo.schema import InputError
from absa_demo.ui.shared.context import Updates, on

_SAVE = """(file) => {
  if (!file) return;
  Object.assign(document.createElement("a"), {href: file.url, download: file.orig_name}).click();
}"""


def html_block(markup: str = "", *classes: str, **options: Any) -> gr.HTML:
    """Our own markup, in our own style sheet."""
    return gr.HTML(
        markup,
        apply_default_css=False,
        js_on_load=None,
        elem_classes=["markup", *classes],
        **options,
    )


def click_listener(area: str) -> gr.HTML:
    """Fires `click` when a chart's point, or an element with `data-pick`, is clicked in #area.

    Create it outside the tabs: a tab's content does not exist until the tab is opened.
    """
    script = (files("absa_demo.ui.shared") / "clicks.js").read_text(encoding="utf-8")
    return gr.HTML(js_on_load=f"const area = '#{area}';\n{script}", elem_classes="unseen")


def pick(**fields: object) -> str:
    """What a click sends back."""
    return json.dumps(fields)


def picked(event: gr.EventData) -> dict[str, Any]:
    try:
        fields = json.loads(event.pick)
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError("That click carried nothing to show.") from error
    if not isinstance(fields, dict):
        raise InputError("That click carried nothing to show.")
    return fields


def download_button(
    label: str, make: Callable[..., str], inputs: Sequence[Any] = (), fit: bool = False
) -> None:
    """A button that writes its file only when it is pressed."""
    button = gr.Button(label, size="md", min_width=100, elem_classes="fit" if fit else None)
    file = gr.File(interactive=False, elem_classes="unseen")
    made = on(
        [button.click], make, inputs, [file], queue=True, concurrency_limit=2, trigger_mode="once"
    )
    made.success(None, file, js=_SAVE, api_visibility="private")


def plot(name: str | None = None) -> gr.Plot:
    return gr.Plot(show_label=False, container=False, elem_classes="chart", elem_id=name)


def while_running(work: Callable[[], object]) -> Iterator[None]:
    """Do the work in a thread, and yield now and then so that its progress can be drawn."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        yield
        while wait([future], timeout=0.3).not_done:
            yield
        future.result()


class RunStatus:
    """A progress bar and its Stop button, there only while something runs."""

    def __init__(self) -> None:
        with gr.Row(visible=False, elem_classes="status") as self._row:
            self._bar = html_block(scale=5)
            self.stop = gr.Button("Stop", variant="stop", scale=0, min_width=110)
        self.outputs = [self._row, self._bar]

    def show(self, bar: str | None) -> Updates:
        return {self._row: gr.update(visible=bar is not None), self._bar: bar or ""}
