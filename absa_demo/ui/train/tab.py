"""Train: watch a model learn, then use it at once."""

from collections.abc import Iterator
from typing import Any

import gradio as gr

from absa_demo.evaluation.evaluate import compare
from absa_demo.schema import InputError
from absa_demo.training.jobs import Job
from absa_demo.ui.shared.context import Pickers, Services, Updates, on
from absa_demo.ui.shared.markup import heading, notices, problem, progress, tag, time_left
from absa_demo.ui.shared.scores import ScoresView
from absa_demo.ui.shared.widgets import RunStatus, html_block, plot
from absa_demo.ui.train.charts import loss_chart, validation_chart
from absa_demo.ui.train.data import TrainData
from absa_demo.ui.train.settings import TrainSettings
from absa_demo.ui.train.sharing import Sharing

_REDRAW_SECONDS = 1.0


class TrainTab:
    def __init__(self, services: Services, pickers: Pickers) -> None:
        self._services, self._pickers = services, pickers
        if not services.hosting.training.enabled:
            html_block(
                tag("p.empty", "Training is turned off on this server. Run `absa-demo train`.")
            )
            return
        if services.hosting.sign_in:
            html_block(
                tag("p.muted", "To publish a model, sign in first: signing in reloads the page.")
            )
            gr.LoginButton(size="md", elem_classes="fit")
        with TrainData(services).ready:
            self._settings = TrainSettings(services)
            self._start = gr.Button("Train a model", variant="primary", elem_classes="fit")
        self._status = RunStatus()
        self._message = html_block(elem_id="train-outcome")
        with gr.Row(visible=False) as self._curves:
            with gr.Column(min_width=320):
                html_block(heading("Loss", "How wrong it is. Lower is better."))
                self._loss = plot("loss-curve")
            with gr.Column(min_width=320):
                html_block(
                    heading("Validation scores", "On texts set aside. The best epoch is kept.")
                )
                self._validation = plot()
        self._scores = ScoresView(below_headline=lambda: Sharing(services))

        outputs = [self._start, self._message, self._curves, self._loss, self._validation]
        outputs += [*self._status.outputs, *self._scores.outputs, *pickers.outputs]
        inputs = [pickers.model, self._settings.name, *self._settings.inputs]
        # The queue of trainings is ours, so that each visitor can see their place in it.
        on(
            [self._start.click],
            self.train,
            inputs,
            outputs,
            concurrency_limit=None,
            trigger_mode="once",
        )
        on([self._status.stop.click], self.stop)

    def stop(self, request: gr.Request) -> None:
        if job := self._services.visitor(request).job:
            job.stop()

    def train(
        self, request: gr.Request, model: str, name: str, *settings: Any
    ) -> Iterator[Updates]:
        services, visitor = self._services, self._services.visitor(request)
        if visitor.split is None:
            raise InputError("Upload labelled reviews first, or use the sample.")
        if visitor.job and not visitor.job.finished.is_set():
            raise InputError("Your last training is still running. Stop it first.")
        services.require_room(visitor)
        options = self._settings.options(request, visitor.split.language, model, *settings)
        name = TrainSettings.folder_name(name)
        job = visitor.job = services.trainings.submit(
            visitor.split, options, visitor.new_folder() / name
        )
        hidden = {box: gr.update(visible=False) for box in (self._curves, self._scores.box)}
        yield (
            hidden
            | self._watch(job)
            | {self._message: "", self._start: gr.update(interactive=False)}
        )
        while not job.finished.wait(_REDRAW_SECONDS):
            yield self._watch(job)
        ended = (
            self._watch(job) | self._status.show(None) | {self._start: gr.update(interactive=True)}
        )
        yield ended
        yield ended | self._conclude(job, model, request)

    def _watch(self, job: Job) -> Updates:
        history = list(job.history)
        if not history:
            ahead = self._services.trainings.ahead_of(job)
            waiting = f"Waiting: you are number {ahead} in the queue, as one model trains at a time"
            return self._status.show(progress(None, waiting if ahead else "Getting ready"))
        step = history[-1]
        text = f"Epoch {step.epoch:.1f} of {step.epochs}, {time_left(step.seconds_left)}"
        return self._status.show(progress(step.epoch / step.epochs, text)) | {
            self._curves: gr.update(visible=True),
            self._loss: loss_chart(history),
            self._validation: validation_chart(history),
        }

    def _conclude(self, job: Job, model: str, request: gr.Request) -> Updates:
        if job.error:
            return {self._message: problem(job.error)}
        if not job.report:
            return {self._message: notices(["Stopped before there was a model to keep."])}
        services, visitor = self._services, self._services.visitor(request)
        name = visitor.trained = services.new_name(visitor, job.folder.name)
        services.adopt(visitor, name, job.folder)
        current, remark = compare(services.model(model, request), job.split.held_out)
        evaluations = {name: job.report.evaluation} | ({model: current} if current else {})
        told = [f"{name} is ready, and selected in the other tabs, for you alone."]
        if job.report.ended_early:
            why = "reached this server's time limit" if job.report.timed_out else "was stopped"
            told.append(f"Training {why}, and the best model so far was kept.")
        remarks = notices([f"{job.split.scored_on} {remark}"])
        return {
            self._message: notices([" ".join(told)], "done"),
            **self._scores.draw(evaluations, remarks, job.split.is_invented),
            **self._pickers.offer(services.choices(visitor), name),
        }
