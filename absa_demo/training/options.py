"""What the user asks of a training, and the preset and pretrained parts that follow from it."""

import math
from collections import Counter
from dataclasses import dataclass, replace

from absa_demo.checkpoint.bases import default_base
from absa_demo.data.files.source import StrPath
from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.presets import Preset, find_preset
from absa_demo.schema import InputError
from absa_demo.text.tokens import word_keys
from absa_demo.text.vocabulary import WordVectors
from absa_demo.training.dataset import label_names
from absa_demo.training.splits import MIN_TEXTS, Split
from absa_demo.training.vectors import find_vectors, vectors_of

MAX_EPOCHS = 200
_MIN_TEXTS_TO_UPDATE = 10  # for a file's own aspects; one text is enough to correct the model's
_MAX_SEED = 2**32 - 1
_REVIEW_BATCH = 10  # reviews are long and few
_MIN_STEPS, _MAX_ADDED_EPOCHS = 400, 40  # a small set needs more passes to learn anything


@dataclass(frozen=True, kw_only=True)
class TrainingOptions:
    preset: str = "small"
    epochs: int | None = None
    seed: int = 0
    vectors: StrPath | WordVectors = "auto"
    start_from: Analyzer | None = None  # its architecture and word vectors are kept
    device: str | None = None
    base: str | None = None  # the Hub id of the `encoder` preset's transformer
    keep_aspects: bool = False  # the labels only correct `start_from`

    @property
    def is_update(self) -> bool:
        """Whether this updates `start_from` from a few labels, and trains no new model."""
        return self.keep_aspects or bool(self.start_from and self.start_from.takes_names)

    @property
    def min_texts(self) -> int:
        return 1 if self.keep_aspects else _MIN_TEXTS_TO_UPDATE if self.is_update else MIN_TEXTS

    @property
    def uses_transformer(self) -> bool:
        return bool(self.start_from.config.base) if self.start_from else self.preset == "encoder"

    def __post_init__(self) -> None:
        find_preset(self.preset, aspects=1)
        if self.epochs is not None and not 1 <= self.epochs <= MAX_EPOCHS:
            raise InputError(f"Epochs must be from 1 to {MAX_EPOCHS}, not {self.epochs}.")
        if not 0 <= self.seed <= _MAX_SEED:
            raise InputError(f"The seed must be from 0 to {_MAX_SEED}, not {self.seed}.")
        if self.keep_aspects and not self.start_from:
            raise InputError("To keep a model's aspects, name the model with --start-from.")
        if self.start_from and self.vectors != "auto":
            raise InputError("A model that is continued keeps its own word vectors. Choose one.")
        if self.base and (self.start_from or not self.uses_transformer):
            raise InputError("A base model is for a new model of the encoder preset.")
        if self.uses_transformer and self.vectors != "auto":
            raise InputError("The encoder preset uses a transformer, and no word vectors.")
        if self.preset == "encoder" and not self.uses_transformer:
            raise InputError("A small model cannot be continued as a transformer. Choose one.")


def choose_preset(split: Split, options: TrainingOptions) -> Preset:
    """Return the preset, with a schedule that suits the size and the level of the data."""
    name = "encoder" if options.uses_transformer else options.preset
    preset = find_preset(name, len(label_names(split.training)[0]))
    schedule = preset.schedule
    if options.start_from:
        # A gentler rate keeps more of what the model knows.
        schedule = replace(schedule, learning_rate=schedule.learning_rate / 2)
        preset = replace(preset, architecture=options.start_from.config.architecture)
    if options.vectors == "none":
        schedule = replace(schedule, pretrained_learning_rate=schedule.learning_rate)
    if split.training[0].level == "review":
        schedule = replace(schedule, batch_size=_REVIEW_BATCH)
    steps = math.ceil(len(split.training) / schedule.batch_size)
    enough = max(schedule.epochs, min(math.ceil(_MIN_STEPS / steps), _MAX_ADDED_EPOCHS))
    return replace(preset, schedule=replace(schedule, epochs=options.epochs or enough))


def choose_pretrained(split: Split, options: TrainingOptions) -> WordVectors | str:
    """Return the word vectors to start from, or a transformer's Hub id."""
    if options.start_from:
        base = options.start_from.config.base
        return base.hub_id if base else vectors_of(options.start_from.checkpoint)
    if options.uses_transformer:
        return options.base or default_base(split.language)
    if isinstance(options.vectors, WordVectors):
        return options.vectors
    words = Counter(
        key for example in split.training for key in word_keys(example.text, [split.language])
    )
    return find_vectors(options.vectors, split.language, words)
