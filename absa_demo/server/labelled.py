"""A visitor's labelled files: those to train on, and one to score a model on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from absa_demo.checkpoint.locate import model_title
from absa_demo.data.files.source import MAX_ARCHIVE_FILES
from absa_demo.data.labels.choices import LabelChoices
from absa_demo.data.labels.codes import UnconfirmedCodesError
from absa_demo.data.labels.reading import Labels, open_labels
from absa_demo.data.sample import sample_labels
from absa_demo.evaluation.evaluate import Evaluation, examine
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import Example, InputError, Sides
from absa_demo.server.models import Models
from absa_demo.server.storage.state import LabelledFiles, Scorecard, Upload
from absa_demo.server.storage.tasks import (
    PARSING_SLOTS,
    READING_LABELS,
    READING_TESTS,
    SCORING,
    Task,
)
from absa_demo.server.storage.workspace import Workspace
from absa_demo.server.store import SLOW_COST
from absa_demo.training.jobs import TrainingLimits
from absa_demo.training.splits import Split, split_data

_MAX_SCORED, _MAX_SCORED_IF_SLOW = 20_000_000, 200_000  # characters
_UNJUDGED = (
    "An aspect whose labels conflict is not scored here. The bundled models' cards follow the "
    "papers, which count finding it as a mistake, so their scores are slightly lower."
)


def examine_briefly(
    analyzer: Analyzer, examples: Sequence[Example], sides: Sides | None = None
) -> Evaluation:
    """Score a model, unless that would take long: scoring cannot be stopped."""
    limit = _MAX_SCORED_IF_SLOW if analyzer.cost > SLOW_COST else _MAX_SCORED
    if sum(len(example.text) for example in examples) > limit:
        raise InputError(
            f"The page scores up to {limit:,} characters with this model. Use `absa-demo evaluate`."
        )
    with PARSING_SLOTS:
        return examine(analyzer, examples, sides=sides)


def _open(workspace: Workspace, slot: str, files: LabelledFiles) -> Labels:
    def read() -> Labels:
        data = list(map(workspace.path, files.uploads)) or sample_labels()
        tests = list(map(workspace.path, files.tests)) or None
        with PARSING_SLOTS:
            return open_labels(data, files.choices, tests).without_stale_choices()

    return workspace.cached(slot, files, read)


def _require(labels: Labels) -> Labels:
    if labels.problem:  # said without the command's options, since the page has a form for them
        raise InputError(labels.problem)
    return labels.require()


class TrainingData:
    def __init__(self, workspace: Workspace, limits: TrainingLimits) -> None:
        self._workspace, self._limits = workspace, limits

    def upload(self, paths: Sequence[Path]) -> None:
        """Replace the training files. With no paths, take the invented sample."""
        if len(paths) > MAX_ARCHIVE_FILES:
            raise InputError(f"Upload at most {MAX_ARCHIVE_FILES:,} files.")

        def accept(uploads: tuple[Upload, ...]) -> LabelledFiles:
            files = LabelledFiles(uploads)
            found = self.labels(files).files
            # Unusable files are refused, unless the form has a choice that could mend them.
            if not (uploads and (len(found) > 1 or any(file.columns for file in found))):
                self.split(files)
            return files

        self._receive(READING_LABELS, paths, accept)

    def set_tests(self, paths: Sequence[Path]) -> None:
        """Replace the test files that were added. Any that are refused change nothing."""

        def accept(tests: tuple[Upload, ...]) -> LabelledFiles:
            files = replace(self._files(), tests=tests)
            if tests:
                with suppress(UnconfirmedCodesError):  # the page asks
                    self.split(files)
            return files

        self._receive(READING_TESTS, paths, accept)

    def choose(self, choices: LabelChoices) -> None:
        self._workspace.change(training_files=replace(self._files(), choices=choices))
        self._workspace.tasks.clear(READING_LABELS, READING_TESTS)

    def labels(self, files: LabelledFiles | None = None) -> Labels:
        return _open(self._workspace, "training labels", files or self._files())

    def split(self, files: LabelledFiles | None = None) -> Split:
        def make() -> Split:
            labels = _require(self.labels(files))
            split = split_data(labels.training, labels.test)
            self._limits.check(split)
            return split

        files = files or self._files()
        return self._workspace.cached("split", files, make)

    def _files(self) -> LabelledFiles:
        if (files := self._workspace.state.training_files) is None:
            raise InputError("Upload labelled reviews first, or use the sample.")
        return files

    def _receive(
        self,
        kind: str,
        paths: Sequence[Path],
        accept: Callable[[tuple[Upload, ...]], LabelledFiles],
    ) -> None:
        def read(_: Task) -> None:
            with self._workspace.receive(paths) as uploads:
                self._workspace.change(training_files=accept(uploads), training_failure="")

        self._workspace.tasks.clear(READING_LABELS, READING_TESTS)
        self._workspace.tasks.start(kind, Task("Reading the labels"), read)


@dataclass(frozen=True)
class Scored:
    evaluation: Evaluation
    account: str  # of the labels that were read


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
        return self._workspace.read_scores(self._workspace.state.scored, Scored)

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
            scores = examine_briefly(self._models.prepared(name), labelled.examples, labelled.sides)
            if task.stopping.is_set():  # the files or the choices have changed
                return
            lines = [*labelled.account(), *(doubt.message for doubt in labelled.warnings)]
            lines += [_UNJUDGED] * any(example.unjudged for example in labelled.examples)
            account = f"{', '.join(labelled.files)}: {' '.join(lines)}"
            with workspace.new_scores(Scored(scores, account)) as item:
                workspace.change(scored=Scorecard(item, name))

        workspace.tasks.start(SCORING, Task(f"Scoring {model_title(name)}"), score)


LabelledData = TrainingData | Scoring
