"""From Examples, and word vectors or a transformer, to a trained checkpoint."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

import torch
from torch import Tensor, nn

from absa_demo.checkpoint.bases import Encode, find_base, prepare
from absa_demo.checkpoint.storage import Checkpoint, Config, Provenance, compress, restore
from absa_demo.models.batch import ABSENT, UNJUDGED
from absa_demo.models.encoders.transformer import TransformerEncoder
from absa_demo.models.network import Network
from absa_demo.models.presets import Preset, build_network
from absa_demo.models.transfer import carry_over, match_names
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE, Example
from absa_demo.text.tokens import word_keys
from absa_demo.text.vocabulary import Vocabulary, WordVectors
from absa_demo.training.loop import Dataset, Validation, Watcher, fit

_MIN_COUNT_FOR_NEW_VECTOR = 2


class Lesson(NamedTuple):
    """A text, and a teacher's probability that it holds each aspect with each polarity."""

    text: str
    probabilities: Mapping[str, Mapping[str, float]]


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
    source: WordVectors | str,
    *,
    language: str,
    seed: int,
    device: torch.device,
    watch: Watcher = lambda progress: False,
    start: Checkpoint | None = None,
    lessons: Sequence[Lesson] = (),
) -> Checkpoint:
    """`source` is what was pretrained: word vectors or, for a transformer, its Hub id."""
    base, width = find_base(source) if isinstance(source, str) else (None, source.table.shape[1])
    aspects, polarities = label_names(training)
    config = Config(
        preset.architecture, aspects, polarities, language, training[0].level, 0.5, width, base=base
    )
    counts = Counter(key for example in training for key in word_keys(example.text))
    met = counts.keys() | {key for lesson in lessons for key in word_keys(lesson.text)}
    seen = frozenset(met) | (start.vocabulary.training_words if start else frozenset())

    def new_network(vocabulary: Vocabulary) -> Network:
        network = build_network(config.architecture, config.sizes(vocabulary))
        if start:
            carry_over(
                start.network,
                network,
                config.architecture,
                match_names(start.config.aspects, aspects),
                match_names(start.config.polarities, polarities),
            )
        return network

    def learn(network: Network, vocabulary: Vocabulary) -> Validation:
        encode = prepare(Checkpoint(config, vocabulary, network), trainable=True)
        if preset.schedule.bfloat16 and isinstance(network.encoder, TransformerEncoder):
            network.encoder.use_bfloat16()
        datasets = (
            _encode(training, lessons, encode, config),
            _encode(validation, (), encode, config),
        )
        return fit(network.to(device), *datasets, preset, seed, watch)

    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        if isinstance(source, str):
            vocabulary = Vocabulary([], seen)
            network = new_network(vocabulary)
            best = learn(network, vocabulary)
            assert isinstance(network.encoder, TransformerEncoder)
            network.encoder.release()
        else:
            words, table = _add_new_words(source, counts)
            if start:
                table[0] = start.network.encoder.pretrained[0][0]
            # Training carries only the rows that it meets, and the rest join afterwards.
            met |= {key for e in validation for key in word_keys(e.text)}
            rows = [0, *(row for row, word in enumerate(words, 1) if word in met)]
            working = Vocabulary([words[row - 1] for row in rows[1:]], seen)
            network = new_network(working)
            network.encoder.vectors = nn.Parameter(table[rows])
            best = learn(network, working)
            table[rows] = network.cpu().encoder.pretrained[0].detach()
            network.encoder.vectors = nn.Parameter(table)
            vocabulary = Vocabulary(words, seen)

    settings = {name: value for name, value in asdict(preset.schedule).items() if value} | {
        "epoch_kept": round(best.epoch, 2),
        "seed": seed,
        "training_texts": len(training) + len(lessons),
    }
    provenance = Provenance(
        vectors="" if isinstance(source, str) else source.source, settings=settings
    )
    config = replace(config, threshold=best.threshold, provenance=provenance)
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


def _encode(
    examples: Sequence[Example], lessons: Sequence[Lesson], encode: Encode, config: Config
) -> Dataset:
    polarities = {name: index for index, name in enumerate(config.polarities)}

    def target(example: Example, aspect: str) -> int:
        if example.labels and aspect in example.labels:
            return polarities.get(example.labels[aspect], UNJUDGED)
        return UNJUDGED if aspect in example.unjudged else ABSENT

    texts = [example.text for example in examples] + [lesson.text for lesson in lessons]
    rows = [encode(word_keys(text)) for text in texts]
    targets = torch.full((len(rows), len(config.aspects)), UNJUDGED)
    targets[: len(examples)] = torch.tensor(
        [[target(e, a) for a in config.aspects] for e in examples]
    )
    if not lessons:
        return Dataset(rows, targets)
    taught = torch.zeros(*targets.shape, len(polarities))
    taught[len(examples) :] = torch.tensor(
        [[[soft[a][p] for p in polarities] for a in config.aspects] for _, soft in lessons]
    )
    return Dataset(rows, targets, taught)
