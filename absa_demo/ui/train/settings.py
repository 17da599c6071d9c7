"""What to train: one visible choice, and the rest folded away."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import gradio as gr

from absa_demo.inference.devices import choose_device
from absa_demo.models.heads import SYSTEMS
from absa_demo.models.presets import MANY_ASPECTS, PRESETS
from absa_demo.schema import InputError
from absa_demo.server.models.selection import DEFAULT_NAME
from absa_demo.server.visitor import Visitor
from absa_demo.training.options import TrainingOptions
from absa_demo.training.vectors import VECTOR_CHOICES, stand_in_vectors
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.widgets import whole_number

_OWN_FILE, _NONE = "file", ""


class TrainSettings:
    def __init__(self, events: Events) -> None:
        self._store = events.services.store
        self._has_gpu = choose_device(self._store.device).type != "cpu"
        systems = [key for key in SYSTEMS if key in PRESETS and (key != "encoder" or self._has_gpu)]
        small = gr.Radio(
            [
                ("Choose for me", "small"),
                ("AS-Capsules", "small-capsules"),
                ("Joint model", "small-joint"),
            ],
            value="small",
            label="Kind of model",
            info=f"A narrow AS-Capsules or, above {MANY_ASPECTS} aspects, the joint model.",
        )
        with gr.Accordion("More settings", open=False):
            with gr.Row():
                name = gr.Textbox(DEFAULT_NAME, label="Name", max_length=60, max_lines=1)
                epochs = gr.Number(0, label="Epochs (0: to suit the data)", precision=0)
                seed = gr.Number(0, label="Seed", precision=0)
            with gr.Row():
                preset = gr.Dropdown(
                    [
                        ("None: keep it small", _NONE),
                        *((SYSTEMS[key].name, key) for key in systems),
                    ],
                    label="Full-size system",
                    info="From the papers. These take minutes.",
                    filterable=False,
                )
                vectors = gr.Dropdown(
                    [
                        ("To suit the language", "auto"),
                        ("Multilingual, from the Hub", "multilingual"),
                        ("My GloVe file", _OWN_FILE),
                        ("None", "none"),
                    ],
                    label="Word vectors",
                    info="English and Chinese ones are built in.",
                    filterable=False,
                )
            glove = gr.UploadButton("Upload a GloVe file", size="md", elem_classes="fit")
            resume = gr.Checkbox(
                label="Continue from the model selected above",
                info="It keeps its shape, its vectors and what it knows of the shared aspects.",
            )
        self._vectors, self._shape = vectors, [small, preset, vectors]
        self.inputs: list[Any] = [name, small, preset, epochs, seed, vectors, resume]
        events.follow(View("settings", "#train", lambda _: (), self.draw, [], self.inputs))
        events.on([resume.input], self.draw, self.inputs, self._shape)
        events.on([control.input for control in self.inputs], _remember, self.inputs)
        events.on_upload(glove, self.take_glove, [vectors])

    def draw(self, _: Visitor, *values: Any) -> Updates:
        """A model that is continued keeps its shape and its vectors, so those cannot be chosen."""
        chosen = dict(zip(self.inputs, values, strict=True))
        return {c: gr.update(value=chosen[c], interactive=not values[-1]) for c in self._shape}

    def take_glove(self, visitor: Visitor, upload: Path) -> Updates:
        visitor.training.take_vectors(upload)
        return {self._vectors: _OWN_FILE}

    def options(
        self,
        visitor: Visitor,
        language: str,
        small: str,
        preset: str,
        epochs: float | None,
        seed: float | None,
        vectors: str,
        resume: bool,
    ) -> TrainingOptions:
        options = TrainingOptions(
            epochs=whole_number(epochs) or None, seed=whole_number(seed), device=self._store.device
        )
        if resume:
            options = replace(options, start_from=visitor.models.get(visitor.models.selected[0]))
        else:
            source = self._source(visitor, vectors, language, preset)
            options = replace(options, preset=str(preset or small), vectors=source)
        if options.uses_transformer and not (self._has_gpu or options.is_update):
            raise InputError(
                "Training a transformer needs a GPU, and this server has none. On your own "
                "machine, run `absa-demo train --preset encoder`."
            )
        return options

    def _source(self, visitor: Visitor, vectors: str, language: str, preset: str) -> Any:
        if vectors not in VECTOR_CHOICES:  # never a path of the visitor's choosing
            return visitor.training.vectors()
        if vectors == "auto" and preset != "encoder":
            served = (analyzer.checkpoint for analyzer in self._store.served.values())
            return stand_in_vectors(language, served) or vectors
        return vectors


def _remember(visitor: Visitor, *values: Any) -> None:
    visitor.workspace.remember("settings", values)
