"""What every tab is handed: the models, the visitors, and the pickers above the tabs."""

import functools
import html
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gradio as gr

from absa_demo.data.files.headers import unused_name
from absa_demo.hosting.store import ModelStore
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError
from absa_demo.training.jobs import TrainingQueue
from absa_demo.ui.hosting import Hosting
from absa_demo.ui.visitors import MAX_OWN_MODELS, Visitor, Visitors

NO_MODEL = ""
Updates = dict[Any, Any]  # component -> its new value
Choices = list[tuple[str, str]]  # labels, and the names of their models
READING: dict[str, Any] = {"queue": True, "concurrency_limit": 2, "concurrency_id": "reading"}


def _remark(model: Analyzer) -> str:
    if base := model.config.base:
        return f" · downloads {base.megabytes:,} MB once"
    return " · taught on model-labelled text" if model.config.provenance.teacher else ""


class Services:
    def __init__(self, store: ModelStore, hosting: Hosting) -> None:
        self.store, self.hosting = store, hosting
        self.visitors = Visitors(store)
        self.trainings = TrainingQueue(hosting.training)

    def visitor(self, request: gr.Request) -> Visitor:
        return self.visitors.get(request.session_hash)

    def model(self, name: str, request: gr.Request) -> Analyzer:
        if folder := self.visitor(request).models.get(name):
            return self.store.own(folder)
        return self.store.get(str(name), as_host=self.hosting.is_host(request))

    def choices(self, visitor: Visitor | None = None) -> Choices:
        """For the pickers, with what a person should know before choosing."""
        served = [(name + _remark(model), name) for name, model in self.store.served.items()]
        return served + [(name, name) for name in (visitor.models if visitor else ())]

    def new_name(self, visitor: Visitor, wanted: str) -> str:
        return unused_name(wanted, [*self.store.served, *visitor.models])

    def adopt(self, visitor: Visitor, name: str, folder: Path | None) -> None:
        if name not in self.store.served:
            visitor.models[name] = folder

    def require_room(self, visitor: Visitor) -> None:
        if len(visitor.models) >= MAX_OWN_MODELS:
            raise InputError(
                f"You have {MAX_OWN_MODELS} models of your own here, which is the limit. "
                "Download those you want to keep, and reload the page."
            )


@dataclass(frozen=True)
class Pickers:
    model: gr.Dropdown
    second: gr.Dropdown
    open_tab: gr.State

    @property
    def outputs(self) -> list[gr.Dropdown]:
        return [self.model, self.second]

    def offer(self, choices: Choices, selected: str) -> Updates:
        return {
            self.model: gr.update(choices=choices, value=selected),
            self.second: gr.update(choices=second_choices(choices)),
        }


def second_choices(choices: Choices) -> Choices:
    return [("No second model", NO_MODEL), *choices]


def chosen_models(model: str, second: str | None) -> list[str]:
    return [model, second] if second and second != model else [model]


@contextmanager
def explained(as_html: bool = True) -> Iterator[None]:
    """Show a user's mistake as a message. The page renders tags in it, so there it is escaped."""
    try:
        yield
    except InputError as error:
        message = html.escape(str(error), quote=False) if as_html else str(error)
        raise gr.Error(message, duration=20, print_exception=False) from error


def on(
    triggers: Sequence[Any],
    handler: Callable[..., Any],
    inputs: Sequence[Any] = (),
    outputs: Sequence[Any] = (),
    **options: Any,
) -> Any:
    """Bind one of the page's own events, which stay out of the API's docs."""
    return gr.on(list(triggers), **_event(handler, inputs, outputs) | options)


def after(
    event: Any, handler: Callable[..., Any], inputs: Sequence[Any], outputs: Sequence[Any]
) -> None:
    """The same, for what follows once another event has succeeded."""
    event.success(**_event(handler, inputs, outputs))


def _event(
    handler: Callable[..., Any], inputs: Sequence[Any], outputs: Sequence[Any]
) -> dict[str, Any]:
    @functools.wraps(handler)
    def call(*arguments: Any) -> Any:
        with explained():
            return handler(*arguments)

    @functools.wraps(handler)
    def stream(*arguments: Any) -> Iterator[Any]:
        with explained():
            yield from handler(*arguments)

    streams = inspect.isgeneratorfunction(handler)
    return {
        "fn": stream if streams else call,
        "inputs": list(inputs),
        "outputs": list(outputs),
        "api_name": f"page_{handler.__name__}",  # or a handler could take an endpoint's name
        "api_visibility": "private",
        "queue": streams,  # quick events skip the queue, which would add 50 ms to each
        "show_progress": "hidden",
        "trigger_mode": "always_last",
    }
