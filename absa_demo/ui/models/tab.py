"""Models: what is served, how it compares with the papers, and how to load or score another."""

import gradio as gr

from absa_demo.server.storage.tasks import LOADING, SCORING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.models.architectures import add_architectures
from absa_demo.ui.models.cards import model_cards
from absa_demo.ui.models.papers import add_papers
from absa_demo.ui.models.reliability import reliability
from absa_demo.ui.shared.page import Page, html_block
from absa_demo.ui.shared.templates import render
from absa_demo.ui.train.label_form import LABEL_ACTIONS, label_form
from absa_demo.ui.train.own_models import add_own_models
from absa_demo.ui.train.scores import scores


def add_models_tab(page: Page) -> None:
    html_block(render("models/contents.html"))
    add_own_models(page, "models")
    page.view("model-cards", _selection, model_cards)
    add_architectures(page)
    page.view("reliability", _selection, reliability)

    page.view("load-model", lambda _: (), lambda _: render("models/load.html"))
    archive = gr.UploadButton("Upload a zip", size="md", elem_classes="fit", elem_id="model-zip")
    page.view("model-loaded", _draw_loading, _draw_loading)
    page.on_upload(archive, lambda visitor, path: visitor.own_models.load_zip(path))

    page.view("score-model", _scoring_key, _draw_scoring)
    file = gr.UploadButton("Upload a labelled file", size="md", elem_classes="fit")
    page.view("model-scores", _scoring_key, _draw_scores)
    page.on_upload(file, lambda visitor, path: visitor.scoring.upload(path))

    add_papers(page)
    page.actions(load_from_hub, score_again, *LABEL_ACTIONS)


def _selection(visitor: Visitor) -> object:
    return visitor.models.selection_key


def load_from_hub(visitor: Visitor, hub_id: str) -> None:
    visitor.own_models.load_from_hub(hub_id)


def _draw_loading(visitor: Visitor) -> str:
    return render("models/loading.html", task=visitor.tasks.get(LOADING))


def score_again(visitor: Visitor) -> None:
    visitor.scoring.again()


def _scoring_key(visitor: Visitor) -> object:
    state = visitor.state
    return state.scoring_files, state.scored, visitor.tasks.report(SCORING), _selection(visitor)


def _draw_scoring(visitor: Visitor) -> str:
    scored = visitor.state.scored
    return render("models/score.html", selected=visitor.models.selected[0], scored=scored)


def _draw_scores(visitor: Visitor) -> str:
    state, scored = visitor.state, visitor.scoring.latest()
    has_form = state.scoring_files and not visitor.tasks.running(SCORING)
    return render(
        "models/scores.html",
        task=visitor.tasks.get(SCORING),
        form=label_form(visitor.scoring.labels(), "score") if has_form else "",
        scores=scores({state.scored.model: scored.evaluation}, scored.account)
        if scored and state.scored
        else "",
    )
