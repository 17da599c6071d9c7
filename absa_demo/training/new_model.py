"""Trains a new model, on word vectors or a transformer, and records how it was made."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace

import torch
from torch import Tensor, nn

from absa_demo.checkpoint.bases import find_base
from absa_demo.checkpoint.config import Checkpoint, Config, Provenance
from absa_demo.checkpoint.weights import build_network, compress, restore
from absa_demo.data.sample import is_sample
from absa_demo.evaluation.evaluate import Evaluation, calibrate, examine
from absa_demo.evaluation.matching import match_aspects
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.devices import choose_device
from absa_demo.models.network import Network, exclusive
from absa_demo.models.presets import Preset
from absa_demo.models.transfer import carry_over, match_names
from absa_demo.schema import Example
from absa_demo.text.vocabulary import UNKNOWN, Vocabulary, WordVectors
from absa_demo.training.dataset import SoftLabels, build_dataset, label_names
from absa_demo.training.loop import fit
from absa_demo.training.options import TrainingOptions, choose_preset, choose_pretrained
from absa_demo.training.progress import Validation, Watcher
from absa_demo.training.splits import Split

_MIN_COUNT_FOR_NEW_VECTOR = 2


def new_model(
    split: Split, options: TrainingOptions, watch: Watcher, name: str
) -> tuple[Analyzer, Evaluation]:
    """Fit, calibrate and score a model."""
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


def fit_checkpoint(
    training: Sequence[Example],
    validation: Sequence[Example],
    preset: Preset,
    source: WordVectors | str,
    *,
    language: str,
    seed: int,
    device: torch.device,
    watch: Watcher = lambda progress: False,
    start: Checkpoint | None = None,
    soft_labels: Sequence[SoftLabels] = (),
    respells: bool = False,
) -> Checkpoint:
    """Train a model. `source` is what was pretrained: word vectors, or a transformer's Hub id."""
    base, width = find_base(source) if isinstance(source, str) else (None, source.table.shape[1])
    aspects, polarities = label_names(training)
    config = Config(
        preset.architecture, aspects, polarities, language, training[0].level, 0.5, width, base=base
    )
    config = replace(config, joins_letters=True)
    counts = Counter(key for example in training for key in config.word_keys(example.text))
    met = counts.keys() | {key for soft in soft_labels for key in config.word_keys(soft.text)}
    seen = frozenset(met) | (start.vocabulary.training_words if start else frozenset())

    def new_network(vocabulary: Vocabulary) -> Network:
        network = build_network(config, vocabulary)
        if start:
            known = match_aspects(aspects, start.config.aspects)
            carry_over(
                start.network,
                network,
                config.architecture,
                match_names(start.config.aspects, [known.get(name, name) for name in aspects]),
                match_names(start.config.polarities, polarities),
            )
        return network

    def learn(network: Network) -> Validation:
        network.encoder.prepare(trainable=True)
        if preset.schedule.bfloat16:
            network.encoder.use_bfloat16()
        datasets = (
            build_dataset(training, soft_labels, network.encoder.tokenizer, config),
            build_dataset(validation, (), network.encoder.tokenizer, config),
        )
        return fit(network.to(device), *datasets, preset, seed, watch)

    with exclusive(device), torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        if isinstance(source, str):
            vocabulary = Vocabulary([], seen)
            network = new_network(vocabulary)
            best = learn(network)
        else:
            words, table = _add_new_words(source, counts)
            if start:
                table[0] = start.network.encoder.pretrained[0][0]
            # Training carries only the rows that it meets, and the rest join afterwards.
            met |= {key for e in validation for key in config.word_keys(e.text)}
            vocabulary = Vocabulary(words, seen, respells)
            rows = sorted({UNKNOWN, *map(vocabulary.row_of, met)})
            working = Vocabulary([words[row - 1] for row in rows[1:]], seen, respells)
            network = new_network(working)
            network.encoder.vectors = nn.Parameter(table[rows])
            best = learn(network)
            table[rows] = network.cpu().encoder.pretrained[0].detach()
            network.encoder.vectors = nn.Parameter(table)

    settings = {name: value for name, value in asdict(preset.schedule).items() if value} | {
        "epoch_kept": round(best.epoch, 2),
        "seed": seed,
        "training_texts": len(training) + len(soft_labels),
    }
    provenance = Provenance(
        vectors="" if isinstance(source, str) else source.source, settings=settings
    )
    config = replace(config, threshold=best.threshold, provenance=provenance)
    # Rounded as on disk, so that a model predicts the same before and after it is saved.
    return Checkpoint(config, vocabulary, restore(config, vocabulary, compress(network)))


def _add_new_words(vectors: WordVectors, counts: Counter[str]) -> tuple[list[str], Tensor]:
    """Put the unknown word first, and add random rows for training words that have no vector."""
    known = set(vectors.words)
    new = [w for w, n in counts.items() if n >= _MIN_COUNT_FOR_NEW_VECTOR and w not in known]
    table = torch.from_numpy(vectors.table)
    spread = table.std().item() if len(table) > 1 else 0.3
    fresh = torch.randn(len(new), table.size(1)) * spread
    return [*vectors.words, *new], torch.cat([torch.zeros(1, table.size(1)), table, fresh])
