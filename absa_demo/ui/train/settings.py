"""What to train: one visible choice, and the rest folded away."""

import re
from typing import Any

import gradio as gr

from absa_demo.inference.devices import choose_device
from absa_demo.models.heads import SYSTEMS
from absa_demo.models.presets import MANY_ASPECTS
from absa_demo.schema import InputError
from absa_demo.training.options import TrainingOptions
from absa_demo.training.vectors import VECTOR_CHOICES, stand_in_vectors
from absa_demo.ui.shared.context import Services, Updates, on

_OWN_FILE, _NONE = "file", ""
_DEFAULT_NAME = "my-model"


class TrainSettings:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._has_gpu = choose_device(services.store.device).type != "cpu"
        systems = [key for key in SYSTEMS if key != "encoder" or self._has_gpu]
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
                self.name = gr.Textbox(_DEFAULT_NAME, label="Name", max_length=60, max_lines=1)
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
        self._vectors = vectors
        self.inputs: list[Any] = [small, preset, epochs, seed, vectors, resume]
        on([glove.upload], self.take_glove, [glove], [vectors])

    def take_glove(self, upload: str, request: gr.Request) -> Updates:
        self._services.visitor(request).replace_uploads("vectors", [upload])
        return {self._vectors: _OWN_FILE}

    @staticmethod
    def folder_name(typed: str) -> str:
        return re.sub(r"[^\w-]+", "-", typed or "")[:60].strip("-") or _DEFAULT_NAME

    def options(
        self,
        request: gr.Request,
        language: str,
        model: str,
        small: str,
        preset: str,
        epochs: int | None,
        seed: int | None,
        vectors: str,
        resume: bool,
    ) -> TrainingOptions:
        services = self._services
        source: Any = vectors
        if vectors not in VECTOR_CHOICES:  # never a path of the visitor's choosing
            uploaded = services.visitor(request).uploads.get("vectors")
            if not uploaded:
                raise InputError("Upload your GloVe file first, under More settings.")
            source = uploaded[0]
        elif vectors == "auto" and not resume and preset != "encoder":
            served = (analyzer.checkpoint for analyzer in services.store.served.values())
            source = stand_in_vectors(language, served) or vectors
        start = services.model(model, request) if resume else None
        options = TrainingOptions(
            preset=preset or small,
            epochs=epochs or None,
            seed=seed or 0,
            vectors=source,
            start_from=start,
            device=services.store.device,
        )
        if options.uses_transformer and not self._has_gpu:
            raise InputError(
                "Training a transformer needs a GPU, and this server has none. On your own "
                "machine, run `absa-demo train --preset encoder`."
            )
        return options
