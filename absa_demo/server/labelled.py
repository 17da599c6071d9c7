"""A visitor's labelled files: those to train on, and one to score a model on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from absa_demo.checkpoint.locate import model_title
from absa_demo.data.files.source import MAX_ARCHIVE_FILES
from absa_demo.data.labels.choices import LabelChoices
from absa_demo.data.labels.codes import UnconfirmedCodesError
from absa_demo.data.labels.reading import Labels, open_labels
from absa_demo.data.sample import sample_labels
from absa_demo.evaluation.evaluate import Evaluation, examine, require_quick
from absa_demo.schema import InputError
from absa_demo.server.models import Models
from absa_demo.server.storage.state import LabelledFiles, Scores, Upload
from absa_demo.server.storage.tasks import READING, READING_LABELS, READING_TESTS, SCORING, Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.training.jobs import TrainingLimits
from absa_demo.training.splits import Split, split_data

_UNJUDGED = (
    "An aspect whose labels conflict is not scored here. The bundled models' cards follow the "
    "papers, which count finding it as a mistake, so their scores are slightly lower."
)


def _open(workspace: Workspace, slot: str, files: LabelledFiles) -> Labels:
    def read() -> Labels:
        data = list(map(workspace.path, files.uploads)) or sample_labels()
        tests = list(map(workspace.path, files.tests)) or None
        with READING:
            return open_labels(data, files.choices, tests).without_stale_choices()

    return workspace.cached(slot, files, read)


def _require(labels: Labels) -> Labels:
    if labels.problem:  # said without the command's options, since the page has a form for them
        raise InputError(labels.problem)
    return labels.require()


def _can_be_corrected(labels: Labels) -> bool:
    """Say if the form has a choice of columns or files that could make refused data usable."""
    return len(labels.files) > 1 or any(file.columns for file in labels.files)


class TrainingData:
    def __init__(self, workspace: Workspace, limits: TrainingLimits) -> None:
        self._workspace, self._limits = workspace, limits

    def upload(self, paths: Sequence[Path]) -> None:
        """With no files, take the invented sample. Files that are beyond help change nothing."""
        if len(paths) > MAX_ARCHIVE_FILES:
            raise InputError(f"Upload at most {MAX_ARCHIVE_FILES:,} files.")

        def accept(uploads: tuple[Upload, ...]) -> LabelledFiles:
            files = LabelledFiles(uploads)
            labels = self._labels(files)
            if not (uploads and _can_be_corrected(labels)):
                self._split(files)
            return files

        self._change(READING_LABELS, paths, accept)

    def set_tests(self, paths: Sequence[Path]) -> None:
        """Replace the test files that were added. Any that are refused change nothing."""

        def accept(tests: tuple[Upload, ...]) -> LabelledFiles:
            files = replace(self._files(), tests=tests)
            if tests:
                with suppress(UnconfirmedCodesError):  # the page asks
                    self._split(files)
            return files

        self._change(READING_TESTS, paths, accept)

    def choose(self, choices: LabelChoices) -> None:
        self._workspace.change(training_files=replace(self._files(), choices=choices))
        self._clear_messages()

    def labels(self) -> Labels:
        return self._labels(self._files())

    def split(self) -> Split:
        return self._split(self._files())

    def _files(self) -> LabelledFiles:
        if (files := self._workspace.state.training_files) is None:
            raise InputError("Upload labelled reviews first, or use the sample.")
        return files

    def _change(
        self,
        kind: str,
        paths: Sequence[Path],
        accept: Callable[[tuple[Upload, ...]], LabelledFiles],
    ) -> None:
        def read(_: Task) -> None:
            with self._workspace.receive(paths) as uploads:
                self._workspace.change(training_files=accept(uploads), training_failure="")

        self._clear_messages()
        self._workspace.tasks.start(kind, Task("Reading the labels"), read)

    def _clear_messages(self) -> None:
        for kind in (READING_LABELS, READING_TESTS):
            self._workspace.tasks.clear(kind)

    def _labels(self, files: LabelledFiles) -> Labels:
        return _open(self._workspace, "training labels", files)

    def _split(self, files: LabelledFiles) -> Split:
        def make() -> Split:
            labels = _require(self._labels(files))
            split = split_data(labels.training, labels.test)
            self._limits.check(split)
            return split

        return self._workspace.cached("split", files, make)


@dataclass(frozen=True)
class Scored:
    evaluation: Evaluation
    account: str  # of the labels that were read


_STORED = TypeAdapter(Scored)


class Scoring:
    def __init__(self, workspace: Workspace, models: Models) -> None:
        self._workspace, self._models = workspace, models

    def upload(self, path: Path) -> None:
        with self._workspace.receive([path]) as uploads:
            self._start(LabelledFiles(uploads))

    def choose(self, choices: LabelChoices) -> None:
        self._start(replace(self._files(), choices=choices))

    def again(self) -> None:
        """Score the selected model on the same file."""
        self._start(self._files())

    def labels(self) -> Labels:
        return _open(self._workspace, "scoring labels", self._files())

    def latest(self) -> Scored | None:
        if (scores := self._workspace.state.scored) is None:
            return None
        return self._workspace.read_json(scores.item, _STORED.validate_python)

    def _files(self) -> LabelledFiles:
        if (files := self._workspace.state.scoring_files) is None:
            raise InputError("Upload a labelled file first.")
        return files

    def _start(self, files: LabelledFiles) -> None:
        workspace, name = self._workspace, self._models.selected[0]
        workspace.change(scoring_files=files, scored=None)

        def score(task: Task) -> None:
            try:
                labelled = _require(self.labels()).to_score
            except UnconfirmedCodesError:  # the page asks
                return
            analyzer = self._models.prepared(name)
            require_quick(analyzer, labelled.examples)
            with READING:
                evaluation = examine(analyzer, labelled.examples, sides=labelled.sides)
            if task.stopping.is_set():  # the files or the choices have changed
                return
            lines = [*labelled.account(), *(doubt.message for doubt in labelled.warnings)]
            lines += [_UNJUDGED] * any(example.unjudged for example in labelled.examples)
            scored = Scored(evaluation, f"{', '.join(labelled.files)}: {' '.join(lines)}")
            with workspace.new_item() as item:
                workspace.write_json(item, _STORED.dump_python(scored, mode="json"))
                workspace.change(scored=Scores(item.name, name))

        workspace.tasks.start(SCORING, Task(f"Scoring {model_title(name)}"), score)


LabelledData = TrainingData | Scoring
