"""Models: what is served, how it compares with the papers, and how to load or score another."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gradio as gr

from absa_demo.checkpoint.hub import Meter, is_hub_id
from absa_demo.data.labels.codes import UnconfirmedCodesError
from absa_demo.data.labels.reading import read_labelled
from absa_demo.evaluation.evaluate import examine, require_quick
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError
from absa_demo.ui.models.cards import diagrams, model_card
from absa_demo.ui.models.papers import PapersView
from absa_demo.ui.models.reliability import reliability_chart
from absa_demo.ui.shared.codes import CodesForm
from absa_demo.ui.shared.context import READING, Pickers, Services, Updates, on
from absa_demo.ui.shared.markup import downloading, heading, join, notices, problem, progress, tag
from absa_demo.ui.shared.scores import ScoresView
from absa_demo.ui.shared.widgets import html_block, plot, while_running

_RELIABILITY = (
    "The selected model, on the first set of its card. A calibrated model keeps to the diagonal, "
    "and the legend gives the expected calibration error. Larger marks hold more answers."
)
_PLACES = {
    "papers": "The papers' results",
    "diagrams": "How the models work",
    "load-model": "Load another",
    "score-model": "Score on your labels",
}


class ModelsTab:
    def __init__(self, services: Services, pickers: Pickers) -> None:
        self._services, self._pickers = services, pickers
        served = services.store.served
        links = (tag("a.chip", title, href=f"#{place}") for place, title in _PLACES.items())
        html_block(tag("nav.chips", tag("span.muted", "Go to"), *links))
        self._cards = html_block(
            self._draw_cards(served, services.store.default), elem_id="model-cards"
        )
        html_block(heading("Can its probabilities be trusted?", _RELIABILITY))
        self._reliability = plot("reliability")
        html_block(
            heading("Load another", "From the Hugging Face Hub, or a zip from the Train tab."),
            elem_id="load-model",
        )
        with gr.Row(elem_classes="ask"):
            hub_id = gr.Textbox(
                label="Hub id", placeholder="owner/name or owner/name@revision", scale=4
            )
            load = gr.Button("Load from the Hub", scale=0, min_width=210)
            archive = gr.UploadButton("Upload a zip", scale=0, min_width=170, elem_id="model-zip")
        self._loaded = html_block(elem_id="model-loaded")
        html_block(
            heading("Score the selected model", "On SemEval XML or a labelled table of yours."),
            elem_id="score-model",
        )
        labelled = gr.UploadButton(
            "Upload a labelled file", elem_classes="fit", elem_id="score-file"
        )
        self._scored = html_block()
        self._codes = CodesForm()
        self._scores = ScoresView()
        PapersView(pickers)
        html_block(join([heading("How the two models work"), diagrams()]), elem_id="diagrams")

        loaded = [self._loaded, *pickers.outputs]
        on([load.click, hub_id.submit], self.load_from_hub, [hub_id], loaded, concurrency_limit=4)
        on([archive.upload], self.load_zip, [archive], loaded, **READING)
        on([pickers.model.change], self.show_cards, [pickers.model], [self._cards])
        shown: list[Any] = [pickers.open_tab, pickers.model]
        on([c.change for c in shown], self.show_reliability, shown, [self._reliability], queue=True)
        scored = [self._scored, *self._codes.outputs, *self._scores.outputs]
        on([labelled.upload], self.take_labelled, [labelled, pickers.model], scored, **READING)
        on(
            [self._codes.confirm.click],
            self.score,
            [pickers.model, *self._codes.inputs],
            scored,
            **READING,
        )

    @staticmethod
    def _draw_cards(models: dict[str, Analyzer], selected: str) -> str:
        return join(model_card(name, model, name == selected) for name, model in models.items())

    def show_cards(self, selected: str, request: gr.Request) -> str:
        own = {selected: self._services.model(selected, request)}
        return self._draw_cards(self._services.store.served | own, selected)

    def show_reliability(self, tab: str, selected: str, request: gr.Request) -> Any:
        if tab != "models":
            return gr.skip()
        model = self._services.model(selected, request)
        return reliability_chart(model.config.provenance.reliability)

    def load_from_hub(self, hub_id: str, request: gr.Request) -> Iterator[Updates]:
        services = self._services
        hub_id = (hub_id or "").strip().removeprefix("https://huggingface.co/")
        meter = Meter()

        def fetch() -> None:
            services.store.get(hub_id, as_host=services.hosting.is_host(request), bar=meter.bar)

        try:
            if not is_hub_id(hub_id):
                raise InputError("Write a Hub id as owner/name, or owner/name@revision.")
            services.require_room(services.visitor(request))
            for _ in while_running(fetch):
                yield {self._loaded: downloading(hub_id, *meter.megabytes())}
            yield self._select(hub_id, None, request)
        except InputError as error:
            yield {self._loaded: problem(error)}

    def load_zip(self, upload: str, request: gr.Request) -> Updates:
        services, visitor = self._services, self._services.visitor(request)
        path, folder = visitor.take(upload), visitor.new_folder() / "model"
        try:
            services.require_room(visitor)
            if path.suffix.lower() != ".zip":
                raise InputError(f"{path.name} is not a zip. Zip the checkpoint's folder.")
            Analyzer.from_pretrained(path, device="cpu").save_pretrained(folder)
            services.store.own(folder)  # its base may be refused, or out of reach
        except InputError as error:
            shutil.rmtree(folder.parent, ignore_errors=True)
            return {self._loaded: problem(error)}
        finally:
            path.unlink()
        return self._select(services.new_name(visitor, path.stem[:60]), folder, request)

    def _select(self, name: str, folder: Path | None, request: gr.Request) -> Updates:
        visitor = self._services.visitor(request)
        self._services.adopt(visitor, name, folder)
        told = notices([f"{name} is loaded and selected, for you alone."], "done")
        return {self._loaded: told} | self._pickers.offer(self._services.choices(visitor), name)

    def take_labelled(self, upload: str, model: str, request: gr.Request) -> Iterator[Updates]:
        self._services.visitor(request).replace_uploads("score", [upload])
        yield from self.score(request, model, [])

    def score(self, request: gr.Request, model: str, *form: Any) -> Iterator[Updates]:
        hidden = self._codes.hide() | {self._scores.box: gr.update(visible=False)}
        yield hidden | {self._scored: progress(None, f"Scoring {model}")}
        try:
            files = self._services.visitor(request).uploads.get("score")
            if not files:
                raise InputError("Upload a labelled file first.")
            labelled = read_labelled(*files, codes=CodesForm.read(*form))
            analyzer = self._services.model(model, request)
            require_quick(analyzer, labelled.examples)
            evaluation = examine(analyzer, labelled.examples)
        except UnconfirmedCodesError as table:
            yield {self._scored: ""} | self._codes.ask(table)
        except InputError as error:
            yield {self._scored: problem(error)}
        else:
            account = notices([f"{', '.join(labelled.files)}: {' '.join(labelled.account())}"])
            yield {self._scored: ""} | self._scores.draw({model: evaluation}, account)
