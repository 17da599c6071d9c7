"""Train a model on a user's data, score it, and record how it was made."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from absa_demo.checkpoint.config import Checkpoint
from absa_demo.checkpoint.storage import require_replaceable
from absa_demo.data.files.export import require_writable
from absa_demo.data.files.source import StrPath
from absa_demo.data.labels.choices import LabelChoices
from absa_demo.data.labels.codes import Codes
from absa_demo.data.labels.guesses import describe
from absa_demo.data.labels.reading import Data, open_labels, warn, with_codes
from absa_demo.data.sample import is_sample
from absa_demo.evaluation.evaluate import Evaluation, calibrate, examine
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.devices import choose_device
from absa_demo.training.new_model import fit_checkpoint
from absa_demo.training.options import TrainingOptions, choose_preset, choose_pretrained
from absa_demo.training.progress import Watcher, tell, tell_split, terminal_watcher
from absa_demo.training.splits import Split, split_data
from absa_demo.training.update import as_corrections, in_model_names, update, with_aspects_of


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
        require_savable(Path(output))
    split = prepare_split(data, test, choices, progress=progress, min_texts=options.min_texts)
    split = replace(split, is_refit=options.is_update)
    with terminal_watcher(split) if progress else nullcontext(lambda step: False) as watch:
        return train_on_split(split, options, watch, output)


def load_start(model: Analyzer | StrPath | None) -> Analyzer | None:
    if model is None or isinstance(model, Analyzer):
        return model
    return Analyzer.from_pretrained(model, device="cpu")


def require_savable(folder: Path) -> None:
    """Find out before training if the model could not be saved. Missing folders are made later."""
    require_replaceable(folder)
    folder = folder.resolve()
    require_writable(next(path for path in (folder, *folder.parents) if path.parent.exists()))


def prepare_split(
    data: Data, test: Data | None, choices: LabelChoices, *, progress: bool, min_texts: int
) -> Split:
    """Read and split the data. With `progress`, standard error shows how it was understood."""
    labels = open_labels(data, choices, test, by_name=test is None).require()
    if progress:
        tell(describe(labels))
    split = split_data(labels.training, labels.test, min_texts)
    if progress:
        tell_split(split)
    else:
        warn(split.warnings)
    return split


def train_on_split(
    split: Split, options: TrainingOptions, watch: Watcher, output: StrPath | None = None
) -> tuple[Analyzer, Evaluation]:
    """Fit, calibrate and score a model, and save it if `output` names a folder."""
    make = _updated_model if options.is_update else _new_model
    analyzer, evaluation = make(split, options, watch, str(output or "new model"))
    if output is not None:
        analyzer.save_pretrained(output)
    return analyzer, evaluation


def _updated_model(
    split: Split, options: TrainingOptions, watch: Watcher, name: str
) -> tuple[Analyzer, Evaluation]:
    assert options.start_from
    start = options.start_from.on_device(options.device)
    has_validation = split.validation is not split.training
    examples = split.training + split.validation * has_validation
    if options.keep_aspects:
        prepare = as_corrections
    else:
        start, prepare = with_aspects_of(start, examples), in_model_names
    examples, held_out = (prepare(start, each, split.sides) for each in (examples, split.held_out))
    scored = model = update(start, examples, watch)
    if has_validation and not split.test:
        scored = update(start, examples[: len(split.training)], lambda _: False)
    evaluation = examine(Analyzer(scored, name, options.device), held_out)
    if (has_validation or split.test) and not split.is_invented:
        title = split.held_out_name
        provenance = replace(model.config.provenance, scores={title: evaluation.headline})
        model = replace(model, config=replace(model.config, provenance=provenance))
    return Analyzer(model, name, options.device), evaluation


def _new_model(
    split: Split, options: TrainingOptions, watch: Watcher, name: str
) -> tuple[Analyzer, Evaluation]:
    device = options.device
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
        respells=True,
    )
    sides = dict(options.start_from.config.sides) if options.start_from else {}
    sides |= {name: side for name, side in split.sides.items() if side is not None}
    checkpoint = replace(checkpoint, config=replace(checkpoint.config, sides=sides))
    if split.validation is not split.training:
        checkpoint = calibrate(Analyzer(checkpoint, name, device), split.validation)
    evaluation = examine(Analyzer(checkpoint, name, device), split.held_out, sides=split.sides)
    analyzer = Analyzer(_with_provenance(checkpoint, split, options, evaluation), name, device)
    return analyzer, evaluation


def _with_provenance(
    checkpoint: Checkpoint, split: Split, options: TrainingOptions, evaluation: Evaluation
) -> Checkpoint:
    if is_sample(example.text for example in split.training):
        data = "Trained on absa-demo's sample: invented, model-written and model-labelled reviews."
    else:
        data = (
            f"Trained on {len(split.training):,} texts from {', '.join(split.files)}. "
            "The terms of that data are for its owner to state, and may bind these weights too."
        )
    if options.start_from:
        earlier = options.start_from.config.provenance.data
        data += f" Continued from a model with this data: {earlier}"
    # A model that is continued keeps its architecture, whichever preset was named.
    preset = {} if options.start_from else {"preset": options.preset}
    provenance = replace(
        checkpoint.config.provenance,
        data=data,
        settings=preset | checkpoint.config.provenance.settings,
        # Agreement with invented labels is not accuracy, so no card may show it as such.
        scores={} if split.is_invented else {split.held_out_name: evaluation.headline},
        reliability={} if split.is_invented else evaluation.scores["reliability"],
    )
    return replace(checkpoint, config=replace(checkpoint.config, provenance=provenance))
