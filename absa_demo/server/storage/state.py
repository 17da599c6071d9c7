"""The state of a workspace, and its stored form. Every later release must open it."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from secrets import token_hex
from typing import Annotated

from pydantic import Field, TypeAdapter

from absa_demo.corpus.corrections import Correction
from absa_demo.corpus.filters import ReviewFilter
from absa_demo.data.labels.choices import LabelChoices
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.issues.edits import IssueEdit
from absa_demo.schema import InputError
from absa_demo.server.storage.migration import from_format_1

FORMAT, FORMAT_VERSION = "absa-demo-workspace", 2

Item = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]  # the name of a folder under items/


@dataclass(frozen=True)
class Upload:
    item: Item
    name: Annotated[str, Field(pattern=r"^[^/\\]+$")]
    size: int | None = None  # in bytes, to notice a file that is cut short; None in format 1


@dataclass(frozen=True)
class ReviewFile:
    upload: Upload | None  # None for the invented sample
    options: ReviewOptions = field(default_factory=ReviewOptions)
    additions: tuple[Upload, ...] = ()  # later exports, whose new rows follow the upload's

    @property
    def name(self) -> str:
        return self.upload.name if self.upload else "Invented sample"

    def includes(self, other: "ReviewFile") -> bool:
        """Say if this file has every export of the other, whatever columns are chosen."""
        return self.upload == other.upload and set(other.additions) <= set(self.additions)


@dataclass(frozen=True)
class Result:
    """One model's analysis of one file, without the visitor's edits."""

    item: Item
    file: ReviewFile
    model: str  # a served model's name, or the `version` of an own one
    aspects: tuple[str, ...]  # those that the visitor named; empty if the model has its own
    is_complete: bool


@dataclass(frozen=True)
class Step:
    """All that one press of a button has corrected or edited. Undo takes it back as a whole."""

    edits: tuple[Correction | IssueEdit, ...]
    id: str = field(default_factory=lambda: token_hex(8))
    # The ready list that fitted the file whose issue was edited. Empty if the step holds for any.
    domain: str = ""

    def describe(self) -> str:
        more = len(self.edits) - 1
        return self.edits[0].describe() + f", and {more:,} more likewise" * bool(more)


@dataclass(frozen=True)
class OwnModel:
    name: str
    item: Item | None = None  # None for a model on the Hub, whose name is its id
    takes_names: bool = False  # whether the visitor names its aspects
    # An id that survives a renaming, and changes with each load from the Hub.
    version: str = field(default_factory=lambda: token_hex(16))
    # If it was updated from checks, the versions of the model that it started from, and of the one
    # that was selected before it.
    origin: str = ""
    previous: str = ""


@dataclass(frozen=True)
class Picked:
    """The model and the aspects that were found to fit a file of reviews."""

    model: str
    ready_list: str  # "" if the model has fixed aspects
    subject: str  # "reviews of a hotel or other place to stay"
    note: str  # the choice, as a sentence


@dataclass(frozen=True)
class Replaced:
    """The file that the last upload replaced, with the settings that going back restores."""

    file: ReviewFile
    picked: Picked | None = None
    aspects: tuple[str, ...] = ()
    filter: ReviewFilter = field(default_factory=ReviewFilter)


@dataclass(frozen=True)
class LabelledFiles:
    uploads: tuple[Upload, ...] = ()  # none for the invented sample
    tests: tuple[Upload, ...] = ()
    choices: LabelChoices = field(default_factory=LabelChoices)


@dataclass(frozen=True)
class Scorecard:
    """How a model did on labelled texts, after its training or on an uploaded file."""

    item: Item
    model: str


@dataclass(frozen=True)
class State:
    """New fields need defaults, so that older workspaces open."""

    notice: str = ""
    selected: tuple[str, ...] = ()  # one or two models; none means the automatic choice
    picked: Picked | None = None
    models: tuple[OwnModel, ...] = ()
    aspects: tuple[str, ...] = ()  # for a model that takes any, each as `name: hint, hint`
    earlier_aspects: tuple[str, ...] = ()  # for Undo
    file: ReviewFile | None = None
    is_file_new: bool = False  # until its first analysis ends, the upload can be cancelled
    replaced: Replaced | None = None
    results: tuple[Result, ...] = ()  # of those two files, the latest last
    analysis_stopped: bool = False
    filter: ReviewFilter = field(default_factory=ReviewFilter)
    steps: tuple[Step, ...] = ()  # in the order in which they were made
    training_files: LabelledFiles | None = None
    vectors: Upload | None = None
    training_failure: str = ""  # why the last training left no model
    trained: Scorecard | None = None
    scoring_files: LabelledFiles | None = None
    scored: Scorecard | None = None

    @property
    def domain(self) -> str:
        return self.picked.ready_list if self.picked else ""

    def applies(self, step: Step) -> bool:
        """Say if a step holds for this file: a bank's issues mean nothing to a restaurant."""
        return step.domain in ("", self.domain) or not self.domain


_ADAPTER = TypeAdapter(State)


def items_of(state: State) -> set[str]:
    """Return the names of the items that the state refers to, wherever it does."""

    def walk(value: object) -> Iterator[str]:
        if isinstance(value, tuple):
            for each in value:
                yield from walk(each)
        elif hasattr(value, "__dataclass_fields__"):
            yield from filter(None, [getattr(value, "item", None)])
            yield from walk(tuple(vars(value).values()))

    return set(walk(state))


def dump_state(state: State) -> bytes:
    stored = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(state)}
    return json.dumps(stored, indent=1).encode()


def load_state(content: bytes) -> State:
    """Parse a stored state of any format. Raises ValueError if it is damaged."""
    stored = json.loads(content)
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise ValueError("it is not a workspace")
    if stored.get("format_version") == 1:
        try:
            stored = from_format_1(stored)
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError("it is not of format 1") from error
    elif stored.get("format_version") != FORMAT_VERSION:
        raise InputError("It was saved by a newer release of absa-demo.")
    return _ADAPTER.validate_python(stored)
