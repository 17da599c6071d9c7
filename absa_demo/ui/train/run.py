"""A training from labelled files: its settings, its progress and curves, and its scores."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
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
from absa_demo.text.wording import time_left
from absa_demo.training.options import TrainingOptions
from absa_demo.training.progress import Progress
from absa_demo.training.vectors import VECTOR_CHOICES, stand_in_vectors
from absa_demo.ui.shared.charts import Axis, Plot, Point, Series
from absa_demo.ui.shared.choices import Choices, Count
from absa_demo.ui.shared.page import Page, Updates
from absa_demo.ui.shared.palette import PLAIN, SERIES
from absa_demo.ui.shared.templates import render
from absa_demo.ui.train.data import data_key, ready_split
from absa_demo.ui.train.scores import scores

_LOSS_POINTS = 80
_METRICS = {"detection_f1": "detection", "polarity_accuracy": "polarity", "pair_f1": "both"}


class Settings(Choices):
    earlier_name = "settings"

    name: str = Field(default=DEFAULT_NAME, max_length=60)
    small: str = "small"  # the preset, unless a full-size one is chosen
    preset: str = ""
    epochs: Count = 0  # 0 suits them to the data
    seed: Count = 0
    vectors: str = "auto"  # one of VECTOR_CHOICES, or "file"
    resume: bool = False  # from the selected model


def add_run(page: Page) -> None:
    glove = gr.UploadButton(
        "Upload a GloVe file", size="md", visible=False, render=False, elem_classes="fit"
    )

    def draw(visitor: Visitor) -> tuple[str, Updates]:
        settings, is_ready = Settings.of(visitor), bool(ready_split(visitor))
        wants_file = is_ready and settings.vectors == "file" and not settings.resume
        html = _draw_settings(visitor, settings) if is_ready else ""
        return html, {glove: gr.update(visible=wants_file)}

    page.view("train-settings", draw, _settings_key, [glove])
    glove.render()
    page.on_upload(glove, lambda visitor, path: visitor.training.take_vectors(path))
    page.view("training", _draw_progress, _progress_key)
    page.choices(Settings)
    page.actions(start_training, stop_training)


def _settings_key(visitor: Visitor) -> object:
    shown = visitor.models.selected, visitor.state.vectors, bool(visitor.tasks.running(TRAINING))
    return data_key(visitor), Settings.of(visitor), shown


def _has_gpu(visitor: Visitor) -> bool:
    return choose_device(visitor.models.store.device).type != "cpu"


def _draw_settings(visitor: Visitor, settings: Settings) -> str:
    systems = [key for key in SYSTEMS if key in PRESETS and (key != "encoder" or _has_gpu(visitor))]
    return render(
        "train/run.html#settings_form",
        settings=settings,
        systems=[(SYSTEMS[key].name, key) for key in systems],
        many_aspects=MANY_ASPECTS,
        selected=visitor.models.selected[0],
        vectors_file=visitor.state.vectors,
        is_running=visitor.tasks.running(TRAINING),
    )


def start_training(visitor: Visitor, **form: Any) -> None:
    Settings.change(visitor, **form)  # a bad value is refused here, not replaced by the last one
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


def add_training_scores(page: Page) -> None:
    page.view("training-scores", _draw_scores, _scores_key)


def stop_training(visitor: Visitor) -> None:
    visitor.training.stop()


def _progress_key(visitor: Visitor) -> object:
    job, state = visitor.training.job, visitor.state
    steps = job and (len(job.history), visitor.training.trainings_ahead)
    return visitor.tasks.report(TRAINING), steps, state.trained, state.training_failure


def _draw_progress(visitor: Visitor) -> str:
    is_running, state = bool(visitor.tasks.running(TRAINING)), visitor.state
    trained, history = None, []
    if job := visitor.training.job:
        history = list(job.history)
    elif not is_running and (trained := visitor.training.latest()):
        history = trained.report.history
    return render(
        "train/run.html#curves",
        is_running=is_running,
        ahead=visitor.training.trainings_ahead,
        step=history[-1] if history else None,
        time_left=time_left,
        failure=state.training_failure,
        report=trained and trained.report,
        model=state.trained and state.trained.model,
        loss=history and _loss_chart(history),
        validation=history and _validation_chart(history),
    )


def _epochs(history: Sequence[Progress]) -> Axis:
    return Axis.over("passes over the data (epochs)", [0, history[-1].epoch])


def _loss_chart(history: Sequence[Progress]) -> Plot:
    size = max(5, len(history) // _LOSS_POINTS)
    blocks = [history[first : first + size] for first in range(0, len(history), size)]
    training = [Point(block[-1].epoch, fmean(step.loss for step in block)) for block in blocks]
    validation = [
        Point(step.epoch, step.validation.loss, f"{step.validation.loss:.3f}", size=3)
        for step in history
        if step.validation
    ]
    hue, mark = SERIES[0]
    series = [Series("training", PLAIN, training, ""), Series("validation", hue, validation, mark)]
    losses = [point.y for point in training + validation]
    return Plot(_epochs(history), Axis.over("loss", [0, *losses]), series)


def _validation_chart(history: Sequence[Progress]) -> Plot:
    checks = [(step.epoch, step.validation.scores) for step in history if step.validation]
    series = []
    for metric, (hue, mark) in zip(checks[0][1] if checks else (), SERIES, strict=False):
        points = [Point(epoch, own[metric], f"{own[metric]:.1%}", size=3) for epoch, own in checks]
        series.append(Series(_METRICS[metric], hue, points, mark))
    return Plot(_epochs(history), Axis.over("score", [0, 1], "{:.0%}"), series)


def _scores_key(visitor: Visitor) -> object:
    return visitor.state.trained, bool(visitor.tasks.running(TRAINING))


def _draw_scores(visitor: Visitor) -> str:
    """Show the scores of the last model that was kept, even if a later training left none."""
    kept, trained = visitor.state.trained, visitor.training.latest()
    if not (kept and trained) or visitor.tasks.running(TRAINING):
        return ""
    report = trained.report
    evaluations = {kept.model: report.evaluation}
    if trained.earlier_evaluation:
        evaluations.setdefault(trained.earlier_model, trained.earlier_evaluation)
    return scores(evaluations, f"{report.scored_on} {trained.caveat}", report.is_invented)
