"""Small pieces that Gradio lacks."""

import json
from collections.abc import Iterable
from typing import Any

import gradio as gr

from absa_demo.server.storage.tasks import Task
from absa_demo.ui.shared.markup import Html, notices, problem, progress

Choices = list[tuple[str, str]]  # labels, and their values


def html_block(markup: str = "", *classes: str, **options: Any) -> gr.HTML:
    """Add a block of our own markup, in our own style sheet."""
    return gr.HTML(
        markup,
        apply_default_css=False,
        js_on_load=None,
        elem_classes=["markup", *classes],
        **options,
    )


def plot(name: str | None = None) -> gr.Plot:
    return gr.Plot(show_label=False, container=False, elem_classes="chart", elem_id=name)


def pick(**fields: object) -> str:
    """Return what a click on an element should send back."""
    return json.dumps(fields)


def shown(is_visible: object) -> Any:
    return gr.update(visible=bool(is_visible))


def among(value: object, choices: Iterable[tuple[str, str]], default: str = "") -> str:
    """Return a control's value if it is still one of the choices."""
    return next((key for _, key in choices if key == value), default)


def whole_number(value: object) -> int:
    """Read a number box, which may be empty, as 0."""
    return int(value) if isinstance(value, int | float) and abs(value) < 1e18 else 0


def task_status(task: Task | None) -> Html:
    """Show a task's progress, or how it ended."""
    if task is None:
        return Html()
    if task.is_running:
        return progress(task.share, task.doing)
    return problem(task.error) if task.error else notices(filter(None, [task.outcome]), "done")
