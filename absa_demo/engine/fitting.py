"""From Examples and word vectors to a trained checkpoint."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace

import torch
from torch import Tensor, nn

from absa_demo.data.text import word_keys
from absa_demo.data.vocabulary import Vocabulary, WordVectors
from absa_demo.engine.checkpoint import Checkpoint, Config, Provenance, compress, restore
from absa_demo.engine.loop import Dataset, Watcher, fit
from absa_demo.models.batch import ABSENT, UNJUDGED
from absa_demo.models.presets import Preset, build_network
from absa_demo.models.transfer import carry_over, match_names
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE, Example

_MIN_COUNT_FOR_NEW_VECTOR = 2


def label_names(examples: Sequence[Example]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The aspects, commonest first, and the polarities, from praise to complaint."""
    labels = [pair for example in examples for pair in (example.labels or {}).items()]
    aspects = Counter(aspect for aspect, _ in labels)
    rank = {POSITIVE: 0, NEUTRAL: 1, NEGATIVE: 2}
    return (
        tuple(sorted(aspects, key=lambda name: (-aspects[name], name))),
        tuple(sorted({name for _, name in labels}, key=lambda name: (rank.get(name, 3), name))),
    )


def fit_checkpoint(
    training: Sequence[Example],
    validation: Sequence[Example],
    preset: Preset,
    vectors: WordVectors,
    *,
    language: str,
    seed: int,
    device: torch.device,
    watch: Watcher = lambda progress: False,
    start: Checkpoint | None = None,
) -> Checkpoint:
    aspects, polarities = label_names(training)
    config = Config(
        architecture=preset.architecture,
        aspects=aspects,
        polarities=polarities,
        language=language,
        level=training[0].level,
        threshold=0.5,
        vector_width=vectors.table.shape[1],
    )
    counts = Counter(key for example in training for key in word_keys(example.text))
    seen = frozenset(counts) | (start.vocabulary.training_words if start else frozenset())
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        words, table = _add_new_words(vectors, counts)
        # Training carries only the rows that it meets, and the rest join afterwards.
        met = counts.keys() | {key for example in validation for key in word_keys(example.text)}
        rows = [0, *(row for row, word in enumerate(words, 1) if word in met)]
        working = Vocabulary([words[row - 1] for row in rows[1:]], seen)
        network = build_network(config.architecture, config.sizes(working))
        if start:
            table[0] = start.network.encoder.vectors[0]
            carry_over(
                start.network,
                network,
                config.architecture,
                match_names(start.config.aspects, aspects),
                match_names(start.config.polarities, polarities),
            )
        network.encoder.vectors = nn.Parameter(table[rows])
        datasets = (_encode(examples, working, config) for examples in (training, validation))
        best = fit(network.to(device), next(datasets), next(datasets), preset, seed, watch)
    table[rows] = network.cpu().encoder.vectors.detach()
    network.encoder.vectors = nn.Parameter(table)

    settings = {name: value for name, value in asdict(preset.schedule).items() if value} | {
        "epoch_kept": round(best.epoch, 2),
        "seed": seed,
        "training_texts": len(training),
    }
    provenance = Provenance(vectors=vectors.source, settings=settings)
    config = replace(config, threshold=best.threshold, provenance=provenance)
    vocabulary = Vocabulary(words, seen)
    # Rounded as on disk, so that a model predicts the same before and after it is saved.
    return Checkpoint(config, vocabulary, restore(config, vocabulary, compress(network)))


def _add_new_words(vectors: WordVectors, counts: Counter[str]) -> tuple[list[str], Tensor]:
    """The table with the unknown word first, and random rows for training words that it lacks."""
    known = set(vectors.words)
    new = [w for w, n in counts.items() if n >= _MIN_COUNT_FOR_NEW_VECTOR and w not in known]
    table = torch.from_numpy(vectors.table)
    spread = table.std().item() if len(table) > 1 else 0.3
    fresh = torch.randn(len(new), table.size(1)) * spread
    return [*vectors.words, *new], torch.cat([torch.zeros(1, table.size(1)), table, fresh])


def _encode(examples: Sequence[Example], vocabulary: Vocabulary, config: Config) -> Dataset:
    polarities = {name: index for index, name in enumerate(config.polarities)}

    def target(example: Example, aspect: str) -> int:
        if example.labels and aspect in example.labels:
            return polarities.get(example.labels[aspect], UNJUDGED)
        return UNJUDGED if aspect in example.unjudged else ABSENT

    return Dataset(
        [vocabulary.encode(word_keys(example.text)) for example in examples],
        torch.tensor([[target(e, aspect) for aspect in config.aspects] for e in examples]),
    )
