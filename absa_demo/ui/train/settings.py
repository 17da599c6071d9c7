"""What to train, and the button that starts it."""

from dataclasses import replace
from typing import Any

import gradio as gr
from pydantic import Field

from absa_demo.inference.devices import choose_device
from absa_demo.models.heads import SYSTEMS
from absa_demo.models.presets import MANY_ASPECTS, PRESETS
from absa_demo.schema import InputError
from absa_demo.server.own_models import DEFAULT_NAME
from absa_demo.server.storage.tasks import TRAINING
from absa_demo.server.visitor import Visitor
from absa_demo.training.options import TrainingOptions
from absa_demo.training.vectors import VECTOR_CHOICES, stand_in_vectors
from absa_demo.ui.shared.choices import Choices, Count
from absa_demo.ui.shared.page import Page, Updates
from absa_demo.ui.shared.templates import render
from absa_demo.ui.train.data import data_key, ready_split


class Settings(Choices):
    earlier_name = "settings"

    name: str = Field(default=DEFAULT_NAME, max_length=60)
    small: str = "small"  # the preset, unless a full-size one is chosen
    preset: str = ""
    epochs: Count = 0  # 0 suits them to the data
    seed: Count = 0
    vectors: str = "auto"  # one of VECTOR_CHOICES, or "file"
    resume: bool = False  # from the selected model


def add_settings(page: Page) -> None:
    glove = gr.UploadButton(
        "Upload a GloVe file", size="md", visible=False, render=False, elem_classes="fit"
    )

    def draw(visitor: Visitor) -> tuple[str, Updates]:
        settings, is_ready = Settings.of(visitor), bool(ready_split(visitor))
        wants_file = is_ready and settings.vectors == "file" and not settings.resume
        html = _draw(visitor, settings) if is_ready else ""
        return html, {glove: gr.update(visible=wants_file)}

    page.view("train-settings", _key, draw, [glove])
    glove.render()
    page.on_upload(glove, lambda visitor, path: visitor.training.take_vectors(path))
    page.choices(Settings)
    page.actions(start_training)


def _key(visitor: Visitor) -> object:
    shown = visitor.models.selected, visitor.state.vectors, bool(visitor.tasks.running(TRAINING))
    return data_key(visitor), Settings.of(visitor), shown


def _has_gpu(visitor: Visitor) -> bool:
    return choose_device(visitor.models.store.device).type != "cpu"


def _draw(visitor: Visitor, settings: Settings) -> str:
    systems = [key for key in SYSTEMS if key in PRESETS and (key != "encoder" or _has_gpu(visitor))]
    return render(
        "train/settings.html",
        settings=settings,
        systems=[(SYSTEMS[key].name, key) for key in systems],
        many_aspects=MANY_ASPECTS,
        selected=visitor.models.selected[0],
        vectors_file=visitor.state.vectors,
        is_running=visitor.tasks.running(TRAINING),
    )


def start_training(visitor: Visitor, **form: Any) -> None:
    Settings.change(visitor, **form)  # so that a refused value never trains as an earlier one
    settings, split = Settings.of(visitor), visitor.training_data.split()
    device = visitor.models.store.device
    options = TrainingOptions(epochs=settings.epochs or None, seed=settings.seed, device=device)
    if settings.resume:
        options = replace(options, start_from=visitor.models.get(visitor.models.selected[0]))
    else:
        vectors = _vectors(visitor, settings, split.language)
        options = replace(options, preset=settings.preset or settings.small, vectors=vectors)
    if options.uses_transformer and not (_has_gpu(visitor) or options.is_update):
        raise InputError(
            "Training a transformer needs a GPU, and this server has none. On your own "
            "machine, run `absa-demo train --preset encoder`."
        )
    visitor.training.start(split, options, settings.name)


def _vectors(visitor: Visitor, settings: Settings, language: str) -> Any:
    if settings.vectors not in VECTOR_CHOICES:  # never a path of the visitor's choosing
        return visitor.training.vectors()
    if settings.vectors == "auto" and settings.preset != "encoder":
        served = (analyzer.checkpoint for analyzer in visitor.models.store.served.values())
        return stand_in_vectors(language, served) or "auto"
    return settings.vectors
