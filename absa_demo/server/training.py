"""A visitor's training, from its place in the queue to the model that it leaves."""

from dataclasses import dataclass, replace
from pathlib import Path

from absa_demo.aspects.named import NamedAspect
from absa_demo.checkpoint.locate import model_title
from absa_demo.checkpoint.storage import read_config
from absa_demo.evaluation.evaluate import Evaluation
from absa_demo.evaluation.matching import respell
from absa_demo.schema import InputError
from absa_demo.server.labelled import examine_briefly
from absa_demo.server.models import Models, checkpoint_in
from absa_demo.server.own_models import OwnModels, model_name
from absa_demo.server.storage.state import OwnModel, Scorecard, State
from absa_demo.server.storage.tasks import TRAINING, Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.training.dataset import label_names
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
        return self._workspace.read_scores(self._workspace.state.trained, Trained)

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
                    job = task.subject = Job(split, options, checkpoint_in(item), task.stopping)
                    trained = self._beside(earlier, self._queue.run(job), split)
                    self._keep(item, model_name(name), trained)
            except InputError as error:
                if not task.stopping.is_set():
                    workspace.change(training_failure=str(error))

        workspace.tasks.start(TRAINING, Task("Getting ready"), train)

    def stop(self) -> None:
        """End the training, and keep the best model so far."""
        if job := self.job:
            job.is_stopping = True

    def _beside(self, earlier: str, report: TrainingReport, split: Split) -> Trained:
        """Score the earlier model on the new one's held-out texts. A failure costs only that."""
        evaluation, subject = None, f"The earlier model, “{model_title(earlier)}”,"
        try:
            analyzer = self._models.prepared(earlier)
            labelled = set(label_names(respell(analyzer.info, split.held_out)[0])[0])
            if labelled and labelled <= set(analyzer.aspects):
                evaluation = examine_briefly(analyzer, split.held_out)
                caveat = f"{subject} is scored on the same texts, which it may have trained on."
            else:
                caveat = f"{subject} has other aspects, so it is not scored here."
        except InputError as error:
            caveat = f"{subject} is not scored here. {error}"
        return Trained(report, earlier, evaluation, caveat)

    def _keep(self, item: Path, name: str, trained: Trained) -> None:
        config = read_config(checkpoint_in(item))

        def adopt(state: State) -> State:
            state = self._own.with_new(state, OwnModel(name, item.name, config.takes_names))
            if config.takes_names:
                named = (str(NamedAspect(a, config.hints.get(a, ()))) for a in config.aspects)
                state = replace(state, aspects=tuple(named), earlier_aspects=state.aspects)
            scores = Scorecard(stored, state.selected[0])
            return replace(state, trained=scores, training_failure="")

        with self._workspace.new_scores(trained) as stored:
            self._workspace.update(adopt)
