"""The sentences that a visitor is asked to check, and the models that learn from the answers."""

from collections.abc import Mapping
from dataclasses import replace

from absa_demo.analysis.checking import Agreement, Question, agreement, build_queue
from absa_demo.corpus.corrections import Correction, settled
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError
from absa_demo.server.edits import Edits
from absa_demo.server.files import ReviewFiles
from absa_demo.server.models import Models
from absa_demo.server.own_models import OwnModels
from absa_demo.server.storage.tasks import CHOOSING, MODEL_SLOTS, UPDATING, Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.training.progress import Progress
from absa_demo.training.update import update


class Checking:
    def __init__(
        self, workspace: Workspace, models: Models, files: ReviewFiles, edits: Edits
    ) -> None:
        self._workspace, self._models, self._files, self._edits = workspace, models, files, edits
        self._own = OwnModels(workspace, models)

    @property
    def checks(self) -> list[Correction]:
        """Each checked or corrected sentence, with its latest labels."""
        return settled(self._edits.aspect_corrections)

    @property
    def model(self) -> Analyzer:
        return self._models.prepared(self._models.selected[0])

    def choosing(self) -> Task:
        """Return the background task that picks the next sentences to check."""
        task = self._workspace.tasks.get(CHOOSING)
        key = self._workspace.state.file, self._models.selection_key[0]
        if task and task.subject[0] == key:
            return task
        reviews, queue = self._files.current(), list[Question]()

        def choose(_: Task) -> None:
            queue.extend(build_queue(self.model, reviews, self._edits.aspect_corrections))

        task = Task("Choosing the sentences that teach most", subject=(key, queue))
        return self._workspace.tasks.start(CHOOSING, task, choose, MODEL_SLOTS)

    def question(self) -> Question | None:
        """Return the next sentence to check."""
        done = {correction.text for correction in self._edits.aspect_corrections}
        queue: list[Question] = self.choosing().subject[1]
        return next((each for each in queue if each.answer.text not in done), None)

    def answer(self, text: str, labels: Mapping[str, str]) -> None:
        """Record the labels of the sentence that is asked about. With none, it is skipped."""
        asked = self.question()
        if asked and asked.answer.text == text:  # or it was pressed twice, or in another tab
            self._edits.correct([replace(asked.answer, labels=labels)])

    @property
    def origin(self) -> str | None:
        """If the selected model was updated here, the name of the one that it started from."""
        own = self._models.record(self._models.selected[0])
        return self._models.name_of(own.origin) if own else None

    @property
    def previous(self) -> str | None:
        """If the selected model was updated here, the name of the one selected before it."""
        own = self._models.record(self._models.selected[0])
        return self._models.name_of(own.previous) if own else None

    def go_back(self) -> None:
        if previous := self.previous:
            self._workspace.tasks.clear(UPDATING)
            self._models.select([previous, *self._models.selected[1:]])

    def scores(self) -> dict[str, Agreement]:
        """Score the selected model on the held-out checks, and its origin if it has one."""
        names = [*filter(None, [self.origin]), self._models.selected[0]]
        found = {name: agreement(self._models.prepared(name), self.checks) for name in names}
        return {name: scores for name, scores in found.items() if scores}

    def update_model(self) -> None:
        """Train the original model, never an updated one, on every check that is not held out."""
        workspace, models = self._workspace, self._models
        if workspace.tasks.running(UPDATING):
            return
        self._own.require_room()
        previous = models.selected[0]
        origin = self.origin or previous

        def work(task: Task) -> None:
            def watch(step: Progress) -> bool:
                task.share = step.epoch / step.epochs
                return task.stopping.is_set()

            start = models.prepared(origin)
            taught = [c for c in self.checks if not c.is_held_out and c.labels_for(start.info)]
            if not taught:
                raise InputError("Check a few sentences first, or correct some with “wrong?”.")
            checkpoint = update(start, [check.as_example(start.info) for check in taught], watch)
            updated = Analyzer(checkpoint, origin, str(start.device))
            versions = models.version(origin), models.version(previous)
            name = task.subject = self._own.keep(updated, f"my-{origin}", *versions)
            task.outcome = (
                f"{name} has learned from {len(taught):,} sentences, and every tab now uses it."
            )

        workspace.tasks.start(UPDATING, Task("Updating the model"), work, MODEL_SLOTS)
