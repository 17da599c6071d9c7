"""A visitor's checks and corrections of sentences, and the models that are updated from them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from absa_demo.analysis.check_queue import Question, build_queue
from absa_demo.analysis.check_scores import Agreement, agreement
from absa_demo.analysis.checks import Check, settled
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import MAX_TEXT_CHARACTERS, InputError
from absa_demo.server.models.selection import Models, checkpoint_in, model_name
from absa_demo.server.reviews.analyses import TURNS
from absa_demo.server.reviews.files import ReviewFiles
from absa_demo.server.storage.state import OwnModel, State
from absa_demo.server.storage.tasks import Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.text.tokens import has_words
from absa_demo.training.progress import Progress
from absa_demo.training.update import update

MAX_CHECKS, MAX_CHECKED_CHARACTERS = 3000, 1_000_000
CHOOSING, UPDATING = "choosing sentences", "updating a model"  # the kinds of their tasks


class Checking:
    def __init__(self, workspace: Workspace, models: Models, files: ReviewFiles) -> None:
        self._workspace, self._models, self._files = workspace, models, files

    @property
    def checks(self) -> list[Check]:
        return settled(self._workspace.state.checks)

    @property
    def model(self) -> Analyzer:
        return self._models.prepared(self._models.selected[0])

    def _subject(self) -> tuple[object, ...]:
        """Return what the queue of sentences depends on."""
        name = self._models.selected[0]
        file = self._workspace.state.analyzed
        return file, self._models.version(name), self._models.aspects_for(name)

    def choosing(self) -> Task:
        """Return the task that chooses sentences, whose subject ends with the queue."""
        task, subject = self._workspace.tasks.get(CHOOSING), self._subject()
        if task and task.subject[0] == subject:
            return task
        if (file := self._workspace.state.analyzed) is None:
            raise InputError("Upload reviews in the Reviews tab first.")
        queue: list[Question] = []

        def choose(_: Task) -> None:
            earlier = self._workspace.state.checks
            queue.extend(build_queue(self.model, self._files.analyzed(file), earlier))

        task = Task("Choosing the sentences that teach most", subject=(subject, queue))
        return self._workspace.tasks.start(CHOOSING, task, choose, TURNS)

    def choose_more(self) -> None:
        self._workspace.tasks.clear(CHOOSING)

    def question(self) -> Question | None:
        """Return the next sentence to check."""
        done = {check.text for check in self._workspace.state.checks}
        queue: list[Question] = self.choosing().subject[1]
        return next((each for each in queue if each.answer.text not in done), None)

    def answer(self, text: str, labels: Mapping[str, str]) -> None:
        """Record the labels of the sentence that is asked about. With none, it is skipped."""
        asked = self.question()
        if asked and asked.answer.text == text:  # or it was pressed twice, or in another tab
            self._add([replace(asked.answer, labels=labels)])

    def correct(self, texts: Sequence[str], column: str, aspect: str, polarity: str) -> None:
        """Judge one aspect of these sentences, and say nothing of the others."""
        self._add([Check(text, {aspect: polarity}, column) for text in texts])

    def _add(self, checks: Sequence[Check]) -> None:
        infos = self._models.infos()
        for check in checks:
            if not has_words(check.text[:MAX_TEXT_CHARACTERS]) or len(check.column) > 1000:
                raise InputError("There is no sentence to correct.")
            if not any(check.labels_for(info) == check.labels for info in infos):
                raise InputError("The model or its aspects have changed. Please try again.")

        def add(state: State) -> State:
            every = (*state.checks, *checks)
            if len(every) > MAX_CHECKS or sum(len(c.text) for c in every) > MAX_CHECKED_CHARACTERS:
                raise InputError(
                    f"The page keeps up to {MAX_CHECKS:,} checks, of {MAX_CHECKED_CHARACTERS:,} "
                    "characters in all. Download your labels, and go on with `absa-demo train`."
                )
            return replace(state, checks=every)

        self._workspace.update(add)

    def undo(self) -> None:
        self._workspace.update(lambda state: replace(state, checks=state.checks[:-1]))

    @property
    def _updated(self) -> OwnModel | None:
        """The first selected model, if it was updated here."""
        own = (m for m in self._workspace.state.models if m.name == self._models.selected[0])
        return next((model for model in own if model.origin), None)

    @property
    def origin(self) -> str | None:
        """The name of the model that the selected one started from, before any update."""
        return self._models.name_of(self._updated.origin) if self._updated else None

    @property
    def previous(self) -> str | None:
        """The name of the model that was selected before the last update."""
        return self._models.name_of(self._updated.previous) if self._updated else None

    def go_back(self) -> None:
        if previous := self.previous:
            self._workspace.tasks.clear(UPDATING)
            self._models.select([previous, *self._models.selected[1:]])

    def scores(self) -> dict[str, Agreement]:
        """Return how the model before any update did, if there is one, and the selected one."""
        names = [*filter(None, [self.origin]), self._models.selected[0]]
        found = {name: agreement(self._models.prepared(name), self.checks) for name in names}
        return {name: scores for name, scores in found.items() if scores}

    def update_model(self) -> None:
        """Update the model from where it started, on every check that is not held out."""
        workspace, models = self._workspace, self._models
        if workspace.tasks.running(UPDATING):
            return
        models.require_room()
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
            with workspace.new_item() as item:
                Analyzer(checkpoint, origin, str(start.device)).save_pretrained(checkpoint_in(item))
                new = OwnModel(
                    model_name(f"my-{origin}"),
                    item.name,
                    start.takes_names,
                    origin=models.version(origin),
                    previous=models.version(previous),
                )
                [name, *_] = workspace.update(lambda state: models.with_new(state, new)).selected
            task.outcome = (
                f"{name} has learned from {len(taught):,} sentences, and every tab now uses it."
            )

        workspace.tasks.start(UPDATING, Task("Updating the model"), work, TURNS)
