"""Models: what is served, how it compares with the papers, and how to load or score another."""

import gradio as gr

from absa_demo.inference.analyzer import Analyzer
from absa_demo.server.models.selection import LOADING
from absa_demo.server.training.labelled import SCORING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.models.architectures import ArchitecturesView
from absa_demo.ui.models.cards import model_card
from absa_demo.ui.models.papers import PapersView
from absa_demo.ui.models.reliability import reliability_chart
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.label_form import LabelForm
from absa_demo.ui.shared.markup import downloading, heading, join, notices, tag
from absa_demo.ui.shared.own_models import OwnModels
from absa_demo.ui.shared.scores import ScoresView
from absa_demo.ui.shared.widgets import html_block, plot, shown, task_status

_RELIABILITY = (
    "The selected model, on the first set of its card. A calibrated model keeps to the diagonal, "
    "and the legend gives the expected calibration error. Larger marks hold more answers."
)
_PLACES = {
    "diagrams": "How the models work",
    "papers": "The papers' results",
    "load-model": "Load another",
    "score-model": "Score on your labels",
}


class ModelsTab:
    def __init__(self, events: Events) -> None:
        store = events.services.store
        links = (tag("a.chip", title, href=f"#{place}") for place, title in _PLACES.items())
        html_block(tag("nav.chips", tag("span.muted", "Go to"), *links))
        OwnModels(events, "models")
        self._cards = html_block(_cards(store.served, store.default), elem_id="model-cards")
        ArchitecturesView(events)
        html_block(heading("Can its probabilities be trusted?", _RELIABILITY))
        self._reliability = plot("reliability")
        events.follow(
            View(
                "cards",
                "#models",
                lambda visitor: visitor.models.selection_key,
                self.draw_cards,
                [self._reliability],
                message=self._cards,
            )
        )
        self._add_loading(events)
        self._add_scoring(events)
        PapersView(events)

    def _add_loading(self, events: Events) -> None:
        help_text = "From the Hugging Face Hub, or a zip from the Train tab."
        html_block(heading("Load another", help_text), elem_id="load-model")
        with gr.Row(elem_classes="ask"):
            example = "owner/name or owner/name@revision"
            hub_id = gr.Textbox(label="Hub id", placeholder=example, scale=4)
            load = gr.Button("Load from the Hub", scale=0, min_width=210)
            archive = gr.UploadButton("Upload a zip", scale=0, min_width=170, elem_id="model-zip")
        self._loaded = html_block(elem_id="model-loaded")
        events.follow(View("loading", "#models", _loading, self.draw_loading, [self._loaded]))
        events.on([load.click, hub_id.submit], _load_from_hub, [hub_id])
        events.on_upload(archive, lambda visitor, path: visitor.models.load_zip(path))

    def _add_scoring(self, events: Events) -> None:
        help_text = "On a labelled file of yours, in any layout that the Train tab reads."
        html_block(heading("Score the selected model", help_text), elem_id="score-model")
        file = gr.UploadButton("Upload a labelled file", elem_classes="fit", elem_id="score-file")
        self._scored = html_block()
        self._form = LabelForm(events, lambda visitor: visitor.scoring, trains=False)
        self._scores = ScoresView()
        events.follow(
            View(
                "scores",
                "#models",
                _scoring,
                self.draw_scores,
                [*self._form.outputs, *self._scores.outputs],
                message=self._scored,
            )
        )
        events.on_upload(file, lambda visitor, path: visitor.scoring.upload(path))

    def draw_cards(self, visitor: Visitor) -> Updates:
        name = visitor.models.selected[0]
        model = visitor.models.get(name)
        return {
            self._cards: _cards(visitor.models.store.served | {name: model}, name),
            self._reliability: reliability_chart(model.config.provenance.reliability, name),
        }

    def draw_loading(self, visitor: Visitor) -> Updates:
        return {self._loaded: _loading(visitor)}

    def draw_scores(self, visitor: Visitor) -> Updates:
        task, scores = visitor.tasks.get(SCORING), visitor.state.scored
        updates = {self._scored: task_status(task), self._scores.box: shown(False)}
        if not visitor.state.scoring_files:
            updates |= self._form.hide()
        elif not (task and task.is_running):
            updates |= self._form.draw(visitor.scoring.labels())
        if scores and (scored := visitor.scoring.latest()):
            updates |= self._scores.draw(
                {scores.model: scored.evaluation}, notices([scored.account])
            )
        return updates


def _cards(models: dict[str, Analyzer], selected: str) -> str:
    return join(model_card(name, model, name == selected) for name, model in models.items())


def _scoring(visitor: Visitor) -> object:
    return visitor.state.scoring_files, visitor.state.scored, visitor.tasks.report(SCORING)


def _loading(visitor: Visitor) -> str:
    task = visitor.tasks.get(LOADING)
    if task and task.is_running and task.subject:
        return downloading(task.doing, *task.subject.megabytes())
    return task_status(task)


def _load_from_hub(visitor: Visitor, hub_id: str) -> None:
    visitor.models.load_from_hub(str(hub_id or ""))
