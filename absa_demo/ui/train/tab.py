"""Train: from labelled files, or from the visitor's checks of their own reviews."""

import gradio as gr

from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.choices import Choices
from absa_demo.ui.shared.page import Page, Updates, add_html
from absa_demo.ui.shared.templates import render
from absa_demo.ui.train.checking import add_checking
from absa_demo.ui.train.data import add_training_data
from absa_demo.ui.train.own_models import add_own_models
from absa_demo.ui.train.run import add_run, add_training_scores

_FILES, _CHECKS = "I have labelled data", "Check some of my reviews"


class Way(Choices):
    earlier_name = "way"

    way: str = _FILES


def add_train_tab(page: Page) -> None:
    hosting = page.services.hosting
    if not hosting.training.enabled:
        add_html('<p class="empty">Training is turned off on this server.</p>')
        return
    if hosting.sign_in:
        gr.LoginButton("Sign in with Hugging Face, to publish", size="md", elem_classes="fit")
    from_files = gr.Column(render=False)
    from_checks = gr.Column(render=False, visible=False, elem_id="checking")
    scores = gr.Column(render=False)

    def draw(visitor: Visitor) -> tuple[str, Updates]:
        chosen = Way.of(visitor)
        parts = {from_files: _FILES, from_checks: _CHECKS, scores: _FILES}
        updates = {part: gr.update(visible=way == chosen.way) for part, way in parts.items()}
        return render("train/data.html#choose_way", ways=[_FILES, _CHECKS], chosen=chosen), updates

    page.view("way", draw, Way.of, [from_files, from_checks, scores])
    page.choices(Way)
    with from_files.render():
        add_training_data(page)
        add_run(page)
    with from_checks.render():
        add_checking(page)
    add_own_models(page, "train")
    with scores.render():
        add_training_scores(page)
