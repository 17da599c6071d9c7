"""Build a network on word vectors or a transformer, run the loop, and return its checkpoint."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace

import torch
from torch import Tensor, nn

from absa_demo.checkpoint.bases import find_base
from absa_demo.checkpoint.config import Checkpoint, Config, Provenance
from absa_demo.checkpoint.weights import build_network, compress, restore
from absa_demo.evaluation.matching import match_aspects
from absa_demo.models.network import Network, exclusive
from absa_demo.models.presets import Preset
from absa_demo.models.transfer import carry_over, match_names
from absa_demo.schema import Example
from absa_demo.text.vocabulary import UNKNOWN, Vocabulary, WordVectors
from absa_demo.training.dataset import SoftLabels, build_dataset, label_names
from absa_demo.training.loop import fit
from absa_demo.training.progress import Validation, Watcher

_MIN_COUNT_FOR_NEW_VECTOR = 2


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
    config = replace(config, thai_words=True)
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
