"""The first way into the Train tab: watch a model learn from labelled files."""

from typing import Any

import gradio as gr

from absa_demo.server.training.runs import TRAINING, Trained
from absa_demo.server.visitor import Visitor
from absa_demo.text.wording import time_left
from absa_demo.training.progress import Progress
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.markup import Html, heading, notices, problem, progress
from absa_demo.ui.shared.scores import ScoresView
from absa_demo.ui.shared.widgets import html_block, plot, shown
from absa_demo.ui.train.charts import loss_chart, validation_chart
from absa_demo.ui.train.data import TrainData
from absa_demo.ui.train.settings import TrainSettings


class Trainer:
    def __init__(self, events: Events) -> None:
        with TrainData(events).ready:
            self._settings = TrainSettings(events)
            self._start = gr.Button("Train a model", variant="primary", elem_classes="fit")
        with gr.Row(visible=False, elem_classes="status") as self._status:
            self._bar = html_block(scale=5)
            self._stop = gr.Button("Stop", variant="stop", scale=0, min_width=110)
        self._message = html_block(elem_id="train-outcome")
        with gr.Row(visible=False) as self._curves:
            with gr.Column(min_width=320):
                html_block(heading("Loss", "How wrong it is. Lower is better."))
                self._loss = plot("loss-curve")
            with gr.Column(min_width=320):
                help_text = "On texts set aside. The best epoch is kept."
                html_block(heading("Validation scores", help_text))
                self._validation = plot()

    def add_scores(self, events: Events) -> None:
        """Add the rest, which stands below the visitor's models."""
        self._scores = ScoresView()

        outputs = [self._start, self._status, self._bar, self._curves, self._loss, self._validation]
        outputs += self._scores.outputs
        events.follow(View("training", "#train", _key, self.draw, outputs, message=self._message))
        events.on([self._start.click], self.train, self._settings.inputs, trigger_mode="once")
        events.on([self._stop.click], lambda visitor: visitor.training.stop())

    def train(self, visitor: Visitor, name: str, *settings: Any) -> None:
        split = visitor.training_data.split()
        options = self._settings.options(visitor, split.language, *settings)
        visitor.training.start(split, options, name)

    def draw(self, visitor: Visitor) -> Updates:
        is_running = bool(visitor.tasks.running(TRAINING))
        updates: Updates = {
            self._start: gr.update(interactive=not is_running),
            self._status: shown(is_running),
            self._bar: "",
            self._scores.box: shown(False),
        }
        if is_running:
            history = list(job.history) if (job := visitor.training.job) else []
            bar = _progress(history, visitor.training.trainings_ahead)
            return updates | {self._bar: bar} | self._draw_curves(history)
        failure = problem(why) if (why := visitor.state.training_failure) else ""
        scores, trained = visitor.state.trained, visitor.training.latest()
        if failure or not (scores and trained):
            return updates | self._draw_curves([]) | {self._message: failure}
        return (
            updates
            | self._draw_curves(trained.report.history)
            | self._conclude(scores.model, trained)
        )

    def _draw_curves(self, history: list[Progress]) -> Updates:
        if not history:
            return {self._curves: shown(False)}
        return {
            self._curves: shown(True),
            self._loss: loss_chart(history),
            self._validation: validation_chart(history),
        }

    def _conclude(self, name: str, trained: Trained) -> Updates:
        report, evaluations = trained.report, {name: trained.report.evaluation}
        if trained.earlier_evaluation:
            evaluations.setdefault(trained.earlier_model, trained.earlier_evaluation)
        told = f"{name} is ready, for you alone. The other tabs use it while it is selected above."
        if report.ended_early:
            why = "reached this server's time limit" if report.timed_out else "was stopped"
            told += f" Training {why}, and the best model so far was kept."
        remarks = notices([f"{report.scored_on} {trained.caveat}"])
        drawn = self._scores.draw(evaluations, remarks, report.is_invented)
        return {self._message: notices([told], "done")} | drawn


def _key(visitor: Visitor) -> object:
    job, state = visitor.training.job, visitor.state
    steps = job and (len(job.history), visitor.training.trainings_ahead)
    return visitor.tasks.report(TRAINING), steps, state.trained


def _progress(history: list[Progress], ahead: int) -> Html:
    if not history:
        waiting = f"Waiting: you are number {ahead} in the queue, as one model trains at a time"
        return progress(None, waiting if ahead else "Getting ready")
    step = history[-1]
    text = f"Epoch {step.epoch:.1f} of {step.epochs}, {time_left(step.seconds_left)}"
    return progress(step.epoch / step.epochs, text)
