"""What a checkpoint holds, and the settings in its config.json. See docs/training.md."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from absa_demo.data.files.source import MEGABYTE
from absa_demo.models.heads import ANY_ASPECT
from absa_demo.models.network import Architecture, Network, Sizes
from absa_demo.schema import NO_POLARITY, InputError, Level, ModelInfo
from absa_demo.text.polarities import guess_sides
from absa_demo.text.tokens import Words, read_words, word_keys
from absa_demo.text.vocabulary import Vocabulary

CONFIG, WEIGHTS, VOCABULARY = "config.json", "model.safetensors", "vocabulary.json"
REQUIRED_FILES = (CONFIG, WEIGHTS, VOCABULARY)
MAX_CHECKPOINT_BYTES = 200 * MEGABYTE
MAX_ASPECTS, MAX_POLARITIES = 200, 20

_T = TypeVar("_T")
_Language = Annotated[str, Field(pattern=r"^[a-z]{2,3}$")]
_Temperature = Annotated[float, Field(ge=0.01, le=100)]


@dataclass(frozen=True)
class Provenance:
    """Where a model came from. It fills the card and never affects a prediction."""

    summary: str = ""
    data: str = ""
    vectors: str = ""
    settings: dict[str, str | int | float] = field(default_factory=dict)
    scores: dict[str, dict[str, float | None]] = field(default_factory=dict)  # by data set
    examples: tuple[str, ...] = ()  # texts for the Analyze tab
    teacher: str = ""  # the model that labelled some of its training texts
    reliability: dict[str, list[tuple[float, float, int]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Base:
    """The pretrained transformer on the Hub that an adapter completes."""

    repo_id: Annotated[str, Field(pattern=r"^\w[\w.-]*/\w[\w.-]*$")]
    revision: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
    megabytes: int

    @property
    def hub_id(self) -> str:
        return f"{self.repo_id}@{self.revision}"


@dataclass(frozen=True)
class Config:
    architecture: Architecture
    aspects: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_ASPECTS)]
    polarities: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_POLARITIES)]
    language: _Language  # "mul" for several
    level: Level
    threshold: Annotated[float, Field(gt=0, le=1)]
    vector_width: Annotated[int, Field(gt=0, le=4096)]
    provenance: Provenance = field(default_factory=Provenance)
    languages: tuple[_Language, ...] = ()  # which, where there are several
    temperatures: tuple[_Temperature, _Temperature] = (1.0, 1.0)  # of detection and polarity
    base: Base | None = None
    # The side of each polarity (see `Sides`). Any that is not given is guessed from its name.
    sides: Mapping[str, Annotated[int, Field(ge=-1, le=1)] | None] = field(default_factory=dict)
    hints: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of named aspects
    learned: tuple[str, ...] = ()  # the named aspects whose capsules were adapted to labels
    joins_letters: bool = False  # before version 0.3, Thai and Japanese were read letter by letter

    def __post_init__(self) -> None:
        guesses = guess_sides(self.polarities)
        given = {n: side for n, side in self.sides.items() if n in guesses and side is not None}
        object.__setattr__(self, "sides", guesses | given)

    @property
    def reads(self) -> tuple[str, ...]:
        return self.languages or (self.language,)

    def word_keys(self, text: str) -> list[str]:
        """Return the words of a text, cleaned and split as this model's training texts were."""
        return word_keys(text, self.reads, self._by_letter)

    def read_words(self, text: str) -> list[Words]:
        """Return the words of each stretch of a text that this model reads at once."""
        return read_words(text, self.level, self.language, self.reads, self._by_letter)

    @property
    def _by_letter(self) -> bool:
        return not self.joins_letters and not {"th", "ja"}.isdisjoint(self.reads)

    @property
    def takes_names(self) -> bool:
        """Whether its aspects can be changed after training."""
        return self.architecture.head == ANY_ASPECT

    @property
    def is_first_pass(self) -> bool:
        """Whether it knows any of its aspects by name alone."""
        return self.takes_names and not set(self.aspects) <= set(self.learned)

    @property
    def sizes(self) -> Sizes:
        return Sizes(len(self.aspects), len(self.polarities), self.vector_width)


@dataclass(frozen=True)
class Checkpoint:
    config: Config
    vocabulary: Vocabulary
    network: Network

    @property
    def info(self) -> ModelInfo:
        config, head = self.config, self.network.head
        polarities = config.polarities if head.judges else (NO_POLARITY,)
        return ModelInfo(
            config.aspects,
            polarities,
            head.attentions,
            head.detects,
            config.sides,
            config.hints,
            reads_complaints=config.architecture.meaning_width > 0,
        )


def read_json(path: Path, kind: type[_T]) -> _T:
    try:
        return TypeAdapter(kind).validate_json(path.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(f"{path.name} is not valid. In {where}: {first['msg']}.") from error
