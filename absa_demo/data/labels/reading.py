"""Read labelled files or Examples, and clean them for training and for testing."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import PurePath

from absa_demo.data.files.column_names import name_words
from absa_demo.data.files.source import Source, StrPath, is_paperwork, read_sources, require_size
from absa_demo.data.files.tables import Table
from absa_demo.data.labels.choices import GUESS_ALL, IGNORE, TEST, TRAINING, LabelChoices
from absa_demo.data.labels.codes import Codes, Doubt, UnconfirmedCodesError
from absa_demo.data.labels.examples import LabelledSet, collect_examples
from absa_demo.data.labels.label_file import GivenExamples, LabelFile, read_label_file
from absa_demo.schema import Example, InputError
from absa_demo.text.names import distinct_names, spelling_key

Data = StrPath | Table | Sequence[StrPath] | Sequence[Example]

_OVERRULE = "If that is a wrong guess, say what is right with --layout and --columns."
_WITHOUT_LABELS = (
    "To start without labels, run `absa-demo suggest --file F` and then `absa-demo predict "
    "--file F --aspects LIST`."
)


@dataclass(frozen=True)
class Labels:
    """Labelled data as it was understood. Call `require` before using its Examples."""

    files: list[LabelFile]
    choices: LabelChoices

    @property
    def used(self) -> list[LabelFile]:
        return [file for file in self.files if file.role != IGNORE]

    @property
    def problem(self) -> str | None:
        return next((file.problem for file in self.used if file.problem), None)

    def without_stale_choices(self) -> "Labels":
        """Forget the choices about files and columns that are no longer there."""
        names = {name for file in self.files for name in (file.name, *file.columns)}
        files = {name: role for name, role in self.choices.files.items() if name in names}
        columns = {name: role for name, role in self.choices.columns.items() if name in names}
        return Labels(self.files, replace(self.choices, files=files, columns=columns))

    def require(self) -> "Labels":
        """Refuse data with a file that cannot be used, or with a choice that fits nothing in it."""
        for file in self.used:
            if file.problem:
                hints = [_OVERRULE] * bool(file.columns) + [_WITHOUT_LABELS] * file.is_unlabelled
                raise InputError(" ".join([file.problem, *hints]))
        columns = [name for file in self.files for name in file.columns]
        _require_known("file", map(_base_name, self.choices.files), [f.name for f in self.files])
        _require_known("column", self.choices.columns, columns)
        for file in self.used:
            if file.unconfirmed:
                raise UnconfirmedCodesError(file.name, file.code_counts, file.meanings)
        return self

    @cached_property
    def everything(self) -> LabelledSet:
        return self._collect(TRAINING, TEST)

    @cached_property
    def training(self) -> LabelledSet:
        return self._collect(TRAINING)

    @cached_property
    def test(self) -> LabelledSet | None:
        test = self._collect(TEST)
        return test if test.files else None

    @property
    def to_score(self) -> LabelledSet:
        """Return the test texts, or all the texts if none is set apart for testing."""
        return self.test or self.training

    def _collect(self, *roles: str) -> LabelledSet:
        parts = [
            (file, [raw for raw in file.texts if (TEST if raw.is_test else file.role) in roles])
            for file in self.used
            if not file.problem
        ]
        kept = [raw for _, texts in parts for raw in texts]
        labelled = collect_examples(kept, self.choices.sides)
        labelled.files = [file.name for file, texts in parts if texts]
        labelled.notes = [note for file, texts in parts if texts for note in file.notes]
        return labelled


def open_labels(
    data: Data, choices: LabelChoices = GUESS_ALL, test: Data | None = None, *, by_name: bool = True
) -> Labels:
    """Read labelled data. With `by_name`, a file of `data` is for testing if its name says so."""
    parts, tests = _parts(data), _parts(test) if test is not None else []
    names = distinct_names(part.name for part in parts + tests)
    # A file is not held out for its name if that would leave nothing to train on.
    by_name &= not all(_is_named_test(name) or is_paperwork(name) for name in names[: len(parts)])
    chosen = {spelling_key(_base_name(name)): role for name, role in choices.files.items()}
    files: list[LabelFile] = []
    for at, (part, name) in enumerate(zip(parts + tests, names, strict=True)):
        is_test = at >= len(parts) or (by_name and _is_named_test(name))
        guess = IGNORE if is_paperwork(name) else TEST if is_test else TRAINING
        role = choices.files.get(name) or chosen.get(spelling_key(_base_name(name)), guess)
        files.append(replace(read_label_file(part, role, choices), name=name))
        require_size("The labelled data", rows=sum(len(file.texts) for file in files))
    return Labels(files, choices)


def _parts(data: Data) -> list[Source | Table | GivenExamples]:
    if isinstance(data, Table):
        return [data]
    items = [data] if isinstance(data, str | PathLike) else list(data)
    examples = [item for item in items if isinstance(item, Example)]
    sources = [s for item in items if not isinstance(item, Example) for s in read_sources(item)]
    return [*sources, GivenExamples(examples)] if examples else [*sources]


def _base_name(name: str) -> str:
    return PurePath(name).name


def _is_named_test(name: str) -> bool:
    """Say if a name is like `test.xml` or `Restaurants_Test_Gold.xml`, or in a folder so named."""
    for part in reversed(PurePath(name).parts):
        words = set(name_words(part))
        if words & {"train", "training", "trainset", "dev", "val", "valid", "validation"}:
            return False
        if words & {"test", "testing", "testset", "testdata", "holdout"}:
            return True
    return False


def _require_known(kind: str, chosen: Iterable[str], known: list[str]) -> None:
    keys = {spelling_key(spelling) for name in known for spelling in (name, _base_name(name))}
    for name in chosen:
        if spelling_key(name) not in keys:
            found = ", ".join(dict.fromkeys(known))[:1000] or "none"
            raise InputError(f"There is no {kind} '{name}'. Found: {found}.")


def with_codes(choices: LabelChoices | None, codes: Codes | None) -> LabelChoices:
    choices = choices or GUESS_ALL
    return replace(choices, codes={**choices.codes, **(codes or {})})


def warn(doubts: Iterable[Doubt]) -> None:
    for doubt in doubts:
        warnings.warn(str(doubt), stacklevel=2)


def read_examples(
    *paths: StrPath, codes: Codes | None = None, choices: LabelChoices | None = None
) -> list[Example]:
    """Read labelled files, or zips of them, whether they are for training or for testing.

    A wide table may need `codes`, such as {"1": "positive", "-1": "negative", "0": "absent"}.
    """
    labelled = open_labels(paths, with_codes(choices, codes)).require().everything
    warn(labelled.warnings)
    return labelled.examples
