"""A visitor's training, from its place in the queue to the model that it leaves."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from absa_demo.aspects.named import NamedAspect
from absa_demo.checkpoint.storage import read_config
from absa_demo.evaluation.evaluate import Evaluation, compare
from absa_demo.schema import InputError
from absa_demo.server.models import Models, checkpoint_in
from absa_demo.server.own_models import OwnModels, model_name
from absa_demo.server.storage.state import OwnModel, Scores, State
from absa_demo.server.storage.tasks import TRAINING, Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.training.jobs import Job, TrainingQueue, TrainingReport
from absa_demo.training.options import TrainingOptions
from absa_demo.training.splits import Split

_INTERRUPTED = "Your training was cut short on the server. Your files are here: start it again."


@dataclass(frozen=True)
class Trained:
    """A finished training, beside the model that was selected before it."""

    report: TrainingReport
    earlier_model: str
    earlier_evaluation: Evaluation | None
    caveat: str


_STORED = TypeAdapter(Trained)


class Training:
    def __init__(self, workspace: Workspace, models: Models, queue: TrainingQueue) -> None:
        self._workspace, self._models, self._queue = workspace, models, queue
        self._own = OwnModels(workspace, models)

    @property
    def job(self) -> Job | None:
        task = self._workspace.tasks.running(TRAINING)
        return task.subject if task else None

    @property
    def trainings_ahead(self) -> int:
        return self._queue.ahead_of(job) if (job := self.job) else 0

    def latest(self) -> Trained | None:
        if (scores := self._workspace.state.trained) is None:
            return None
        return self._workspace.read_json(scores.item, _STORED.validate_python)

    def take_vectors(self, path: Path) -> None:
        if self._workspace.tasks.running(TRAINING):  # it may be about to read the earlier file
            raise InputError("Wait until your training has ended.")
        with self._workspace.receive([path]) as [upload]:
            self._workspace.change(vectors=upload)

    def vectors(self) -> Path:
        if (upload := self._workspace.state.vectors) is None:
            raise InputError("Upload your GloVe file first, or choose other word vectors.")
        return self._workspace.path(upload)

    def start(self, split: Split, options: TrainingOptions, name: str) -> None:
        workspace, earlier = self._workspace, self._models.selected[0]
        if workspace.tasks.running(TRAINING):
            raise InputError("Your last training is still running. Stop it first.")
        self._own.require_room()
        split = replace(split, is_refit=options.is_update)

        def train(task: Task) -> None:
            workspace.change(training_failure=_INTERRUPTED)  # stands if nothing replaces it
            try:
                with workspace.new_item() as item:
                    job = task.subject = self._queue.submit(split, options, checkpoint_in(item))
                    while not job.finished.wait(0.2):
                        if task.stopping.is_set():
                            job.cancel()
                    if not task.stopping.is_set():
                        self._keep(job, item, model_name(name), earlier)
            except InputError as error:
                workspace.change(training_failure=str(error))

        workspace.tasks.start(TRAINING, Task("Getting ready"), train)

    def stop(self) -> None:
        """Keep the best model so far."""
        if job := self.job:
            job.stop()

    def _keep(self, job: Job, item: Path, name: str, earlier: str) -> None:
        if not job.report:
            raise InputError(job.error or "Stopped before there was a model to keep.")
        try:
            evaluation, caveat = compare(self._models.prepared(earlier), job.split.held_out)
        except InputError:  # it was removed meanwhile, which must not cost the new one
            evaluation, caveat = None, ""
        config = read_config(checkpoint_in(item))
        trained = Trained(job.report, earlier, evaluation, caveat)
        with self._workspace.new_item() as report:
            self._workspace.write_json(report, _STORED.dump_python(trained, mode="json"))

            def adopt(state: State) -> State:
                state = self._own.with_new(state, OwnModel(name, item.name, config.takes_names))
                if config.takes_names:
                    named = (NamedAspect(a, config.hints.get(a, ())) for a in config.aspects)
                    state = replace(
                        state, aspects=tuple(map(str, named)), earlier_aspects=state.aspects
                    )
                scores = Scores(report.name, state.selected[0])
                return replace(state, trained=scores, training_failure="")

            self._workspace.update(adopt)
