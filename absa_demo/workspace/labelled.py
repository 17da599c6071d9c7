"""A visitor's labelled files: those to train on, and one to score a model on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from absa_demo.data.files.archives import MAX_ARCHIVE_FILES
from absa_demo.data.labels.codes import UnconfirmedCodesError
from absa_demo.data.labels.examples import LabelledSet
from absa_demo.data.labels.reading import labelled_sample, read_labelled
from absa_demo.evaluation.evaluate import Evaluation, examine, require_quick
from absa_demo.schema import InputError
from absa_demo.training.jobs import TrainingLimits
from absa_demo.training.splits import Split, split_data
from absa_demo.workspace.models import Models
from absa_demo.workspace.state import LabelledFiles, Scores, Upload
from absa_demo.workspace.tasks import READING, Task
from absa_demo.workspace.workspace import Workspace

READING_LABELS, SCORING = "reading labels", "scoring"  # the kinds of their tasks


def _read(workspace: Workspace, uploads: Sequence[Upload], files: LabelledFiles) -> LabelledSet:
    return read_labelled(*map(workspace.path, uploads), codes=files.choices)


class TrainingData:
    def __init__(self, workspace: Workspace, limits: TrainingLimits) -> None:
        self._workspace, self._limits = workspace, limits

    def upload(self, paths: Sequence[Path]) -> None:
        """With no files, take the invented sample."""
        if len(paths) > MAX_ARCHIVE_FILES:
            raise InputError(f"Upload at most {MAX_ARCHIVE_FILES:,} files.")
        self._change(paths, LabelledFiles)

    def set_tests(self, paths: Sequence[Path]) -> None:
        self._change(paths, lambda uploads: replace(self._files(), tests=uploads))

    def confirm_codes(self, codes: dict[str, str]) -> None:
        self._change([], lambda _: replace(self._files(), choices=self._files().choices | codes))

    def split(self) -> Split:
        return self._split(self._files())

    def _files(self) -> LabelledFiles:
        if (files := self._workspace.state.training_files) is None:
            raise InputError("Upload labelled reviews first, or use the sample.")
        return files

    def _change(
        self, paths: Sequence[Path], make: Callable[[tuple[Upload, ...]], LabelledFiles]
    ) -> None:
        """Files that are refused change nothing."""

        def read(_: Task) -> None:
            with self._workspace.receive(paths) as uploads, READING:
                files = make(uploads)
                with suppress(UnconfirmedCodesError):  # the page asks
                    self._split(files)
                self._workspace.change(training_files=files)

        self._workspace.tasks.start(READING_LABELS, Task("Reading the labels"), read)

    def _split(self, files: LabelledFiles) -> Split:
        def read() -> Split:
            workspace = self._workspace
            split = split_data(
                _read(workspace, files.uploads, files) if files.uploads else labelled_sample(),
                _read(workspace, files.tests, files) if files.tests else None,
            )
            self._limits.check(split)
            return split

        return self._workspace.cached("split", files, read)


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
            self._workspace.change(scoring_files=LabelledFiles(uploads))
        self._start()

    def confirm_codes(self, codes: dict[str, str]) -> None:
        if (files := self._workspace.state.scoring_files) is None:
            raise InputError("Upload a labelled file first.")
        self._workspace.change(scoring_files=replace(files, choices=codes))
        self._start()

    def latest(self) -> Scored | None:
        if (scores := self._workspace.state.scored) is None:
            return None
        return self._workspace.read_json(scores.item, _STORED.validate_python)

    def _start(self) -> None:
        workspace, name = self._workspace, self._models.selected[0]

        def score(task: Task) -> None:
            files = workspace.state.scoring_files or LabelledFiles()
            try:
                labelled = _read(workspace, files.uploads, files)
            except UnconfirmedCodesError as question:
                task.subject = question.with_traceback(None)
                return
            analyzer = self._models.get(name)
            require_quick(analyzer, labelled.examples)
            account = f"{', '.join(labelled.files)}: {' '.join(labelled.account())}"
            scored = Scored(examine(analyzer, labelled.examples), account)
            with workspace.new_item() as item:
                workspace.write_json(item, _STORED.dump_python(scored, mode="json"))
                workspace.change(scored=Scores(item.name, name))

        workspace.tasks.start(SCORING, Task(f"Scoring {name}"), score, READING)
