"""`train`: read and split labelled data, then make a new model or update one."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from absa_demo.checkpoint.storage import require_replaceable
from absa_demo.data.files.export import require_writable
from absa_demo.data.files.source import StrPath
from absa_demo.data.labels.choices import LabelChoices
from absa_demo.data.labels.codes import Codes
from absa_demo.data.labels.guesses import describe
from absa_demo.data.labels.reading import Data, open_labels, warn, with_codes
from absa_demo.evaluation.evaluate import Evaluation
from absa_demo.inference.analyzer import Analyzer
from absa_demo.training.new_model import new_model
from absa_demo.training.options import TrainingOptions
from absa_demo.training.progress import Watcher, tell, tell_split, terminal_watcher
from absa_demo.training.splits import Split, split_data
from absa_demo.training.update import updated_model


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
    keep_aspects: bool = False,
    codes: Codes | None = None,
    choices: LabelChoices | None = None,
    device: str | None = None,
    progress: bool = False,
) -> Analyzer:
    """Train on labelled files or Examples, and save the model if `output` names a folder.

    A `start_from` that takes names is adapted to the labels' aspects, from ten texts up. With
    `keep_aspects`, the labels only correct `start_from`, and it keeps all its aspects.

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
        keep_aspects=keep_aspects,
        device=device,
    )
    choices = with_codes(choices, codes)
    return train_and_score(data, output, options, test=test, choices=choices, progress=progress)[0]


def train_and_score(
    data: Data,
    output: StrPath | None,
    options: TrainingOptions,
    *,
    test: Data | None,
    choices: LabelChoices,
    progress: bool,
) -> tuple[Analyzer, Evaluation]:
    """Do all that `train` does, and return the scores too, which the command prints."""
    if output is not None:
        _require_savable(Path(output))
    split = prepare_split(data, test, choices, options, progress)
    with terminal_watcher(split) if progress else nullcontext(lambda step: False) as watch:
        return train_on_split(split, options, watch, output)


def load_start(model: Analyzer | StrPath | None) -> Analyzer | None:
    if model is None or isinstance(model, Analyzer):
        return model
    return Analyzer.from_pretrained(model, device="cpu")


def _require_savable(folder: Path) -> None:
    """Find out before training if the model could not be saved. Missing folders are made later."""
    require_replaceable(folder)
    folder = folder.resolve()
    require_writable(next(path for path in (folder, *folder.parents) if path.parent.exists()))


def prepare_split(
    data: Data, test: Data | None, choices: LabelChoices, options: TrainingOptions, progress: bool
) -> Split:
    """Read and split the data. With `progress`, standard error shows how it was understood."""
    labels = open_labels(data, choices, test, by_name=test is None).require()
    if progress:
        tell(describe(labels))
    split = split_data(labels.training, labels.test, options.min_texts)
    if progress:
        tell_split(split)
    else:
        warn(split.warnings)
    return replace(split, is_refit=options.is_update)


def train_on_split(
    split: Split, options: TrainingOptions, watch: Watcher, output: StrPath | None = None
) -> tuple[Analyzer, Evaluation]:
    """Fit, calibrate and score a model, and save it if `output` names a folder."""
    make = updated_model if options.is_update else new_model
    analyzer, evaluation = make(split, options, watch, str(output or "new model"))
    if output is not None:
        analyzer.save_pretrained(output)
    return analyzer, evaluation
