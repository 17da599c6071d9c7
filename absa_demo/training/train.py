"""Train a model on a user's data, score it, and record how it was made."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from absa_demo.checkpoint.bases import default_base
from absa_demo.checkpoint.storage import Checkpoint, require_replaceable
from absa_demo.data.files.source import StrPath
from absa_demo.data.labels.examples import LabelledSet
from absa_demo.data.labels.reading import read_labelled
from absa_demo.data.labels.tables import Codes
from absa_demo.evaluation.evaluate import Evaluation, calibrate, examine
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.devices import choose_device
from absa_demo.models.presets import Preset, find_preset
from absa_demo.schema import Example, InputError
from absa_demo.text.tokens import word_keys
from absa_demo.text.vocabulary import WordVectors
from absa_demo.training.fitting import fit_checkpoint, label_names
from absa_demo.training.loop import Watcher
from absa_demo.training.splits import Split, split_data
from absa_demo.training.terminal import terminal_watcher
from absa_demo.training.vectors import find_vectors, vectors_of

MAX_EPOCHS = 200
_MAX_SEED = 2**32 - 1
_REVIEW_BATCH = 10  # reviews are long and few
_MIN_STEPS, _MAX_ADDED_EPOCHS = 400, 40  # a small set needs more passes to learn anything

Data = StrPath | Sequence[StrPath] | Sequence[Example]


@dataclass(frozen=True)
class Options:
    preset: str = "small"
    epochs: int | None = None
    seed: int = 0
    vectors: StrPath | WordVectors = "auto"
    start: Checkpoint | None = None  # continue from this model, whose shape and vectors then hold
    device: str | None = None
    base: str | None = None  # the Hub id of the `encoder` preset's transformer

    @property
    def uses_transformer(self) -> bool:
        return bool(self.start.config.base) if self.start else self.preset == "encoder"

    def __post_init__(self) -> None:
        find_preset(self.preset, aspects=1)
        if self.epochs is not None and not 1 <= self.epochs <= MAX_EPOCHS:
            raise InputError(f"Epochs must be from 1 to {MAX_EPOCHS}, not {self.epochs}.")
        if not 0 <= self.seed <= _MAX_SEED:
            raise InputError(f"The seed must be from 0 to {_MAX_SEED}, not {self.seed}.")
        if self.start and self.vectors != "auto":
            raise InputError("A model that is continued keeps its own word vectors. Choose one.")
        if self.base and (self.start or not self.uses_transformer):
            raise InputError("A base model is for a new model of the encoder preset.")
        if self.uses_transformer and self.vectors != "auto":
            raise InputError("The encoder preset uses a transformer, and no word vectors.")
        if self.preset == "encoder" and not self.uses_transformer:
            raise InputError("A small model cannot be continued as a transformer. Choose one.")


def _adapt(split: Split, options: Options) -> Preset:
    """The preset, with a schedule that suits the size and the level of the data."""
    name = "encoder" if options.uses_transformer else options.preset
    preset = find_preset(name, len(label_names(split.training)[0]))
    schedule = preset.schedule
    if options.start:
        # A gentler rate keeps more of what the model knows.
        schedule = replace(schedule, rate=schedule.rate / 2)
        preset = replace(preset, architecture=options.start.config.architecture)
    if options.vectors == "none":
        schedule = replace(schedule, vector_rate=schedule.rate)
    if split.training[0].level == "review":
        schedule = replace(schedule, batch_size=_REVIEW_BATCH)
    steps = math.ceil(len(split.training) / schedule.batch_size)
    enough = max(schedule.epochs, min(math.ceil(_MIN_STEPS / steps), _MAX_ADDED_EPOCHS))
    return replace(preset, schedule=replace(schedule, epochs=options.epochs or enough))


def _pretrained(split: Split, options: Options) -> WordVectors | str:
    if options.start:
        base = options.start.config.base
        return base.hub_id if base else vectors_of(options.start)
    if options.uses_transformer:
        return options.base or default_base(split.language)
    if isinstance(options.vectors, WordVectors):
        return options.vectors
    words = Counter(key for example in split.training for key in word_keys(example.text))
    return find_vectors(options.vectors, split.language, words)


def run_training(split: Split, options: Options, watch: Watcher) -> tuple[Checkpoint, Evaluation]:
    device = choose_device(options.device)
    checkpoint = fit_checkpoint(
        split.training,
        split.validation,
        _adapt(split, options),
        _pretrained(split, options),
        language=split.language,
        seed=options.seed,
        device=device,
        watch=watch,
        start=options.start,
    )
    if split.validation is not split.training:
        checkpoint = calibrate(Analyzer(checkpoint, "new model", str(device)), split.validation)
    evaluation = examine(Analyzer(checkpoint, "new model", str(device)), split.held_out)
    return _with_provenance(checkpoint, split, options, evaluation), evaluation


def _with_provenance(
    checkpoint: Checkpoint, split: Split, options: Options, evaluation: Evaluation
) -> Checkpoint:
    if split.is_invented:
        data = "Trained on absa-demo's sample: invented, model-written and model-labelled reviews."
    else:
        data = (
            f"Trained on {len(split.training):,} texts from {', '.join(split.files) or 'Python'}. "
            "The terms of that data are for its owner to state, and may bind these weights too."
        )
    if options.start:
        data += f" Continued from a model with this data: {options.start.config.provenance.data}"
    provenance = replace(
        checkpoint.config.provenance,
        data=data,
        settings={"preset": options.preset} | checkpoint.config.provenance.settings,
        # Agreement with invented labels is not accuracy, so no card may show it as such.
        scores={} if split.is_invented else {split.held_out_name: evaluation.headline},
        reliability={} if split.is_invented else evaluation.scores["reliability"],
    )
    return replace(checkpoint, config=replace(checkpoint.config, provenance=provenance))


def as_labelled(data: Data, codes: Codes | None) -> LabelledSet:
    items = [data] if isinstance(data, str | PathLike) else list(data)
    examples = [item for item in items if isinstance(item, Example)]
    labelled = read_labelled(
        *(item for item in items if not isinstance(item, Example)), codes=codes
    )
    labelled.examples += examples
    labelled.labels_read += sum(len(example.labels or ()) for example in examples)
    return labelled


def train(
    data: Data,
    output: StrPath | None = None,
    *,
    test: Data | None = None,
    preset: str = "small",
    epochs: int | None = None,
    seed: int = 0,
    vectors: StrPath = "auto",
    base: str | None = None,
    start_from: Analyzer | StrPath | None = None,
    codes: Codes | None = None,
    device: str | None = None,
    progress: bool = False,
) -> Analyzer:
    """Train on labelled files or Examples, and save the model if `output` names a folder.

    With `progress`, standard error shows what was read and a bar, and Ctrl-C stops early and
    keeps the best model so far.
    """
    if output is not None:
        require_replaceable(Path(output))
    if start_from is not None and not isinstance(start_from, Analyzer):
        start_from = Analyzer.from_pretrained(start_from, device="cpu")
    start = start_from.checkpoint if start_from else None
    options = Options(preset, epochs, seed, vectors, start, device, base)
    split = split_data(as_labelled(data, codes), None if test is None else as_labelled(test, codes))
    with terminal_watcher(split) if progress else nullcontext(lambda step: False) as watch:
        checkpoint, _ = run_training(split, options, watch)
    analyzer = Analyzer(checkpoint, str(output or "new model"), device)
    if output is not None:
        analyzer.save_pretrained(output)
    return analyzer
