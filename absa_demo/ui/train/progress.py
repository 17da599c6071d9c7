"""A training's progress and curves, and the scores of the model that it leaves."""

from collections.abc import Sequence
from statistics import fmean

from absa_demo.server.storage.tasks import TRAINING
from absa_demo.server.visitor import Visitor
from absa_demo.text.wording import time_left
from absa_demo.training.progress import Progress
from absa_demo.ui.shared.charts import Axis, Plot, Point, Series
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.palette import PLAIN, SERIES
from absa_demo.ui.shared.templates import render
from absa_demo.ui.train.scores import scores

_LOSS_POINTS = 80
_METRICS = {"detection_f1": "detection", "polarity_accuracy": "polarity", "pair_f1": "both"}


def add_progress(page: Page) -> None:
    page.view("training", _key, _draw)
    page.actions(stop_training)


def add_training_scores(page: Page) -> None:
    page.view("training-scores", _scores_key, _draw_scores)


def stop_training(visitor: Visitor) -> None:
    visitor.training.stop()


def _key(visitor: Visitor) -> object:
    job, state = visitor.training.job, visitor.state
    steps = job and (len(job.history), visitor.training.trainings_ahead)
    return visitor.tasks.report(TRAINING), steps, state.trained, state.training_failure


def _draw(visitor: Visitor) -> str:
    is_running, state = bool(visitor.tasks.running(TRAINING)), visitor.state
    trained, history = None, []
    if job := visitor.training.job:
        history = list(job.history)
    elif not is_running and (trained := visitor.training.latest()):
        history = trained.report.history
    return render(
        "train/progress.html",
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
    series = [
        Series(
            _METRICS[metric],
            hue,
            [
                Point(epoch, found[metric], f"{found[metric]:.1%}", size=3)
                for epoch, found in checks
            ],
            mark,
        )
        for metric, (hue, mark) in zip(checks[0][1] if checks else (), SERIES, strict=False)
    ]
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
