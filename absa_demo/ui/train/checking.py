"""The second way into the Train tab: check sentences, update the model, and see how it does."""

from pathlib import Path

import gradio as gr

from absa_demo.analysis.checks import checks_key, label_table
from absa_demo.data.files.export import write_table
from absa_demo.schema import InputError
from absa_demo.server.training.checking import CHOOSING, UPDATING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Pick, Updates, View
from absa_demo.ui.shared.markup import Html, heading, join, tag
from absa_demo.ui.shared.widgets import html_block, pick, shown, task_status
from absa_demo.ui.train.check_card import agreement_table, card, tally

_NO_REVIEWS = (
    "Ten minutes of checking makes a model of your own",
    "Upload reviews in the Reviews tab first, or try it on the sample.",
)


class Checker:
    def __init__(self, events: Events) -> None:
        with gr.Column(elem_classes="invitation", visible=False) as self._invitation:
            html_block(heading(*_NO_REVIEWS))
            sample = gr.Button("Check 150 invented reviews", variant="primary")
        self._card = html_block(elem_id="check-card")
        with gr.Column(visible=False) as self._learning:
            with gr.Row(elem_classes="exports"):
                self._update = gr.Button(
                    "Update the model", variant="primary", size="md", min_width=100
                )
                self._back = gr.Button(size="md", min_width=100, visible=False)
                events.download_button("Download my labels", _labels)
            self._status = html_block(elem_id="update-status")
            self._scores = html_block(elem_id="check-scores")

        outputs = [self._invitation]
        self._view = View(
            "check-card", "#checking", _card_key, self.draw_card, outputs, message=self._card
        )
        events.follow(self._view)
        outputs = [self._learning, self._update, self._back, self._status]
        events.follow(View("updating", "#checking", _update_key, self.draw_update, outputs))
        events.follow(
            View("agreement", "#checking", _scores_key, self.draw_scores, [], message=self._scores)
        )
        events.on_pick("#check-card", self.take, [], [self._card, self._view.drawn])
        events.add_script(Path(__file__).with_name("checking.js"))
        events.on([sample.click], lambda visitor: visitor.reviews.use_sample())
        events.on([self._update.click], lambda visitor: visitor.checking.update_model())
        events.on([self._back.click], lambda visitor: visitor.checking.go_back())

    def draw_card(self, visitor: Visitor) -> Updates:
        has_reviews = visitor.state.analyzed is not None
        return {
            self._invitation: shown(not has_reviews),
            self._card: _next(visitor) if has_reviews else "",
        }

    def take(self, visitor: Visitor, sent: Pick) -> Updates:
        """Record a press, and answer with the next sentence, which saves a round trip."""
        if sent.get("undo"):
            visitor.checking.undo()
        elif sent.get("more"):
            visitor.checking.choose_more()
        elif isinstance(labels := sent.get("labels"), dict):
            visitor.checking.answer(str(sent.get("text")), labels)
        return {self._view.drawn: self._view.digest(visitor), self._card: _next(visitor)}

    def draw_update(self, visitor: Visitor) -> Updates:
        task, previous = visitor.tasks.get(UPDATING), visitor.checking.previous
        return {
            self._learning: shown(visitor.state.checks),
            self._update: gr.update(interactive=not (task and task.is_running)),
            self._back: gr.update(visible=bool(previous), value=f"Go back to {previous}"),
            self._status: task_status(task),
        }

    def draw_scores(self, visitor: Visitor) -> Updates:
        return {self._scores: agreement_table(visitor.checking.scores())}


def _card_key(visitor: Visitor) -> object:
    state, report = visitor.state, visitor.tasks.report(CHOOSING)
    return state.analyzed, visitor.models.selection_key, checks_key(state.checks), report


def _update_key(visitor: Visitor) -> object:
    return bool(visitor.state.checks), visitor.checking.previous, visitor.tasks.report(UPDATING)


def _scores_key(visitor: Visitor) -> object:
    held_out = [check for check in visitor.checking.checks if check.is_held_out]
    return held_out, visitor.models.selection_key


def _next(visitor: Visitor) -> Html:
    checking, task = visitor.checking, visitor.checking.choosing()
    counts = tally(checking.checks, can_undo=bool(visitor.state.checks))
    if task.is_running:
        return task_status(task)
    if question := checking.question():
        return join([card(question, checking.model.info, visitor.models.selected[0]), counts])
    more = tag(
        "button.chip", "Try again" if task.error else "Look for more", data_pick=pick(more=True)
    )
    ended = task_status(task) or tag("p.empty", "No sentence is left to check.")
    return join([ended, more, counts])


def _labels(visitor: Visitor, folder: Path) -> Path:
    if not (checks := visitor.checking.checks):
        raise InputError("You have not checked a sentence yet.")
    write_table(
        label_table(checks, visitor.checking.model.aspects), path := folder / "my-labels.csv"
    )
    return path
