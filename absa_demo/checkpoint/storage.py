"""A model on disk: JSON and safetensors only, loaded strictly. See docs/checkpoints.md."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

import torch
from pydantic import Field, TypeAdapter, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from absa_demo.data.files.source import MEGABYTE
from absa_demo.models.encoders.transformer import TransformerEncoder
from absa_demo.models.network import Architecture, Network, Sizes
from absa_demo.models.presets import SYSTEMS, build_network
from absa_demo.schema import InputError, Level
from absa_demo.text.polarities import guess_sides
from absa_demo.text.vocabulary import Vocabulary

FORMAT = "absa-demo"
FORMAT_VERSION = 1
CONFIG, WEIGHTS, VOCABULARY, CARD = (
    "config.json",
    "model.safetensors",
    "vocabulary.json",
    "README.md",
)
REQUIRED_FILES = (CONFIG, WEIGHTS, VOCABULARY)
MAX_CHECKPOINT_BYTES = 200 * MEGABYTE
MAX_ASPECTS, MAX_POLARITIES = 200, 20
_MAX_RANK = 256

_VECTORS, _SCALES = "encoder.vectors", "encoder.vector_scales"
_ADAPTER, _TRANSFORMER = "adapter.", "encoder.transformer."
_Language = Annotated[str, Field(pattern=r"^[a-z]{2,3}$")]
_Temperature = Annotated[float, Field(ge=0.01, le=100)]
_T = TypeVar("_T")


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

    def __post_init__(self) -> None:
        guesses = guess_sides(self.polarities)
        given = {n: side for n, side in self.sides.items() if n in guesses and side is not None}
        object.__setattr__(self, "sides", guesses | given)

    @property
    def reads(self) -> tuple[str, ...]:
        return self.languages or (self.language,)

    def sizes(self, vocabulary: Vocabulary) -> Sizes:
        rows = len(vocabulary.words) + 1
        return Sizes(len(self.aspects), len(self.polarities), rows, self.vector_width)


@dataclass(frozen=True)
class Checkpoint:
    config: Config
    vocabulary: Vocabulary
    network: Network


def _own_weights(network: Network) -> dict[str, Tensor]:
    """All but a base model's."""
    own = {n: t for n, t in network.state_dict().items() if not n.startswith(_TRANSFORMER)}
    if isinstance(network.encoder, TransformerEncoder):
        own |= {_ADAPTER + name: tensor for name, tensor in network.encoder.adapter.items()}
    return own


def compress(network: Network) -> dict[str, Tensor]:
    """Weights in 16 bits, and word vectors in 8 with a scale per word."""
    weights = {name: tensor.detach().cpu() for name, tensor in _own_weights(network).items()}
    vectors = weights.pop(_VECTORS, None)
    # Copies, since safetensors refuses the one buffer that cuDNN gives an RNN's weights.
    stored = {name: tensor.to(torch.float16, copy=True) for name, tensor in weights.items()}
    if vectors is not None:
        scales = stored[_SCALES] = (vectors.abs().amax(1, True) / 127).clamp(min=1e-4).half()
        stored[_VECTORS] = (vectors / scales.float()).round().clamp(-127, 127).to(torch.int8)
    return stored


def stored_bytes(checkpoint: Checkpoint) -> int:
    """The size of the weights on disk."""
    weights = _own_weights(checkpoint.network).items()
    return sum(tensor.numel() * (1 if name == _VECTORS else 2) for name, tensor in weights)


def restore(config: Config, vocabulary: Vocabulary, stored: dict[str, Tensor]) -> Network:
    """The inverse of `compress`. Every tensor must be there, in the shape the config implies."""
    sizes = config.sizes(vocabulary)
    try:
        with torch.device("meta"):  # allocates nothing, whatever sizes the config claims
            network = build_network(config.architecture, sizes)
    except (ValueError, RuntimeError, ArithmeticError, TypeError) as error:
        raise InputError(f"{CONFIG} describes a network that cannot be built: {error}") from error
    expected = {name: tuple(tensor.shape) for name, tensor in network.state_dict().items()}
    weights = {name: tensor.float() for name, tensor in stored.items()}
    if broken := [name for name, tensor in weights.items() if not tensor.sum().isfinite()]:
        raise InputError(f"{WEIGHTS} holds values that are not numbers, in {broken[0]}.")
    if isinstance(network.encoder, TransformerEncoder):
        # Only its base knows the adapter's shapes, so they are checked when that is attached.
        names = [name for name in weights if name.startswith(_ADAPTER)]
        if not names:
            raise InputError(f"{WEIGHTS} does not match {CONFIG}: the adapter is missing.")
        network.encoder.adapter = {name.removeprefix(_ADAPTER): weights.pop(name) for name in names}
        _require_shapes(expected, weights)
    else:
        _require_shapes(expected | {_SCALES: (sizes.words, 1)}, weights)
        weights[_VECTORS] = weights[_VECTORS] * weights.pop(_SCALES)
    network.load_state_dict(weights, assign=True)
    return network.eval().requires_grad_(False)


def _require_shapes(expected: dict[str, tuple[int, ...]], stored: dict[str, Tensor]) -> None:
    problems = [f"{name} is missing" for name in expected if name not in stored]
    for name, tensor in stored.items():
        if name not in expected:
            problems.append(f"{name} is unexpected")
        elif tuple(tensor.shape) != expected[name]:
            problems.append(f"{name} has shape {tuple(tensor.shape)}, not {expected[name]}")
    if problems:
        raise InputError(
            f"{WEIGHTS} does not match {CONFIG} and {VOCABULARY}: {'; '.join(problems[:5])}."
        )


def _read_json(path: Path, kind: type[_T]) -> _T:
    try:
        return TypeAdapter(kind).validate_json(path.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(f"{path.name} is not valid. In {where}: {first['msg']}.") from error


def read_config(folder: Path) -> Config:
    if missing := [name for name in REQUIRED_FILES if not (folder / name).is_file()]:
        raise InputError(f"This is not an absa-demo checkpoint: it has no {', '.join(missing)}.")
    if sum((folder / name).stat().st_size for name in REQUIRED_FILES) > MAX_CHECKPOINT_BYTES:
        raise InputError(f"The checkpoint is over {MAX_CHECKPOINT_BYTES // MEGABYTE} MB.")
    if (folder / CONFIG).stat().st_size > MEGABYTE:
        raise InputError(f"{CONFIG} is over 1 MB, which no checkpoint's is.")
    header = _read_json(folder / CONFIG, dict[str, Any])
    if header.get("format") != FORMAT:
        raise InputError(
            f'This is not an absa-demo checkpoint: {CONFIG} lacks "format": "{FORMAT}".'
        )
    if header.get("format_version") != FORMAT_VERSION:
        raise InputError(
            f"The checkpoint has format version {header.get('format_version')}, and this release "
            f"reads version {FORMAT_VERSION}. Upgrade absa-demo to open it."
        )
    config = _read_json(folder / CONFIG, Config)
    if config.architecture.head not in SYSTEMS:
        raise InputError(
            f"The checkpoint is a '{config.architecture.head}' model, and this release knows "
            f"{', '.join(SYSTEMS)}. Upgrade absa-demo to open it."
        )
    if bool(config.base) != (0 < config.architecture.rank <= _MAX_RANK):
        raise InputError(f"{CONFIG} needs a base and a rank from 1 to {_MAX_RANK}, or neither.")
    return config


def read_checkpoint(folder: Path) -> Checkpoint:
    config = read_config(folder)
    vocabulary = _read_json(folder / VOCABULARY, Vocabulary)
    try:
        stored = load_file(folder / WEIGHTS)
    except SafetensorError as error:
        raise InputError(f"{WEIGHTS} is damaged: {error}.") from error
    return Checkpoint(config, vocabulary, restore(config, vocabulary, stored))


def checkpoint_files(checkpoint: Checkpoint, card: str) -> dict[str, bytes]:
    config = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(checkpoint.config)}
    vocabulary = {
        "words": list(checkpoint.vocabulary.words),
        "training_words": sorted(checkpoint.vocabulary.training_words),
    }
    return {
        CONFIG: (json.dumps(config, indent=2, ensure_ascii=False) + "\n").encode(),
        VOCABULARY: json.dumps(vocabulary, ensure_ascii=False, separators=(",", ":")).encode(),
        WEIGHTS: save(compress(checkpoint.network)),
        CARD: card.encode(),
    }


def require_replaceable(folder: Path) -> None:
    """Saving may replace a checkpoint, but never a person's other files."""
    if not folder.exists():
        return
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else {folder.name}
    if names and names != {*REQUIRED_FILES, CARD}:
        raise InputError(f"{folder} holds other files than a checkpoint. Name a new folder.")


def write_folder(files: dict[str, bytes], folder: Path) -> None:
    """Write beside the target and rename, so that a failure leaves no half-written checkpoint."""
    require_replaceable(folder)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".saving-") as scratch:
        staged = Path(scratch, "new")
        staged.mkdir()
        for name, content in files.items():
            (staged / name).write_bytes(content)
        if folder.exists():
            shutil.move(folder, Path(scratch, "old"))
        staged.rename(folder)
