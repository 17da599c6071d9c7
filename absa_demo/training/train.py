"""Train a model on a user's data, score it, and record how it was made."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path

from absa_demo.checkpoint.config import Checkpoint
from absa_demo.checkpoint.storage import require_replaceable
from absa_demo.data.files.source import StrPath
from absa_demo.data.labels.examples import LabelledSet
from absa_demo.data.labels.reading import read_labelled
from absa_demo.data.labels.tables import Codes
from absa_demo.evaluation.evaluate import Evaluation, calibrate, examine
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.devices import choose_device
from absa_demo.schema import Example
from absa_demo.training.new_model import fit_checkpoint
from absa_demo.training.options import TrainingOptions, choose_preset, choose_pretrained
from absa_demo.training.progress import Watcher
from absa_demo.training.splits import Split, split_data
from absa_demo.training.terminal import terminal_watcher

Data = StrPath | Sequence[StrPath] | Sequence[Example]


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
    options = TrainingOptions(
        preset=preset,
        epochs=epochs,
        seed=seed,
        vectors=vectors,
        base=base,
        start_from=load_start(start_from),
        device=device,
    )
    return train_and_report(data, output, options, test=test, codes=codes, progress=progress)[0]


def load_start(model: Analyzer | StrPath | None) -> Analyzer | None:
    if model is None or isinstance(model, Analyzer):
        return model
    return Analyzer.from_pretrained(model, device="cpu")


def train_and_report(
    data: Data,
    output: StrPath | None,
    options: TrainingOptions,
    *,
    test: Data | None,
    codes: Codes | None,
    progress: bool,
) -> tuple[Analyzer, Evaluation]:
    """Do all that `train` does, and return the scores too, which the command prints."""
    if output is not None:
        require_replaceable(Path(output))
    split = split_data(as_labelled(data, codes), None if test is None else as_labelled(test, codes))
    with terminal_watcher(split) if progress else nullcontext(lambda step: False) as watch:
        return train_on_split(split, options, watch, output)


def train_on_split(
    split: Split, options: TrainingOptions, watch: Watcher, output: StrPath | None = None
) -> tuple[Analyzer, Evaluation]:
    """Fit, calibrate and score a model, and save it if `output` names a folder."""
    name, device = str(output or "new model"), options.device
    checkpoint = fit_checkpoint(
        split.training,
        split.validation,
        choose_preset(split, options),
        choose_pretrained(split, options),
        language=split.language,
        seed=options.seed,
        device=choose_device(device),
        watch=watch,
        start=options.start_from.checkpoint if options.start_from else None,
    )
    if split.validation is not split.training:
        checkpoint = calibrate(Analyzer(checkpoint, name, device), split.validation)
    evaluation = examine(Analyzer(checkpoint, name, device), split.held_out)
    analyzer = Analyzer(_with_provenance(checkpoint, split, options, evaluation), name, device)
    if output is not None:
        analyzer.save_pretrained(output)
    return analyzer, evaluation


def _with_provenance(
    checkpoint: Checkpoint, split: Split, options: TrainingOptions, evaluation: Evaluation
) -> Checkpoint:
    if split.is_invented:
        data = "Trained on absa-demo's sample: invented, model-written and model-labelled reviews."
    else:
        data = (
            f"Trained on {len(split.training):,} texts from {', '.join(split.files) or 'Python'}. "
            "The terms of that data are for its owner to state, and may bind these weights too."
        )
    if options.start_from:
        earlier = options.start_from.config.provenance.data
        data += f" Continued from a model with this data: {earlier}"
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
