"""Labelled texts as tensors, in batches."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from absa_demo.checkpoint.config import Config
from absa_demo.models.batch import ABSENT, UNJUDGED, Batch, group_by_length
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE, Example
from absa_demo.text.vocabulary import TokenIds, Tokenizer

MAX_CELLS = 250_000  # texts x aspects x words in one batch, which bounds memory


class SoftLabels(NamedTuple):
    """A text, and a teacher's probability that it holds each aspect with each polarity."""

    text: str
    probabilities: Mapping[str, Mapping[str, float]]


def label_names(examples: Sequence[Example]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the aspects, commonest first, and the polarities, from praise to complaint."""
    labels = [pair for example in examples for pair in (example.labels or {}).items()]
    aspects = Counter(aspect for aspect, _ in labels)
    rank = {POSITIVE: 0, NEUTRAL: 1, NEGATIVE: 2}
    return (
        tuple(sorted(aspects, key=lambda name: (-aspects[name], name))),
        tuple(sorted({name for _, name in labels}, key=lambda name: (rank.get(name, 3), name))),
    )


@dataclass(frozen=True)
class Dataset:
    rows: Sequence[TokenIds]
    targets: Tensor  # (texts, aspects)
    soft_labels: Tensor | None = None  # (texts, aspects, polarities); zeros without a teacher

    def groups(self, batch_size: int, shuffler: random.Random | None = None) -> list[list[int]]:
        """Group texts of similar length. Jitter gives a text new neighbours in every epoch."""
        lengths = [len(row.ids) for row in self.rows]
        keys = [n * shuffler.uniform(0.7, 1.3) if shuffler else n for n in lengths]
        order = sorted(range(len(lengths)), key=keys.__getitem__)
        groups = list(
            group_by_length(order, lengths, batch_size, MAX_CELLS // self.targets.size(1))
        )
        if shuffler:
            shuffler.shuffle(groups)
        return groups

    def take(self, group: list[int], device: torch.device) -> tuple[Batch, Tensor]:
        return Batch.of([self.rows[i] for i in group], device), self.targets[group].to(device)


def build_dataset(
    examples: Sequence[Example],
    soft_labels: Sequence[SoftLabels],
    tokenizer: Tokenizer,
    config: Config,
) -> Dataset:
    polarities = {name: index for index, name in enumerate(config.polarities)}

    def target(example: Example, aspect: str) -> int:
        if example.labels and aspect in example.labels:
            return polarities.get(example.labels[aspect], UNJUDGED)
        return UNJUDGED if aspect in example.unjudged else ABSENT

    texts = [example.text for example in examples] + [soft.text for soft in soft_labels]
    rows = [tokenizer.encode(config.word_keys(text)) for text in texts]
    targets = torch.full((len(rows), len(config.aspects)), UNJUDGED)
    targets[: len(examples)] = torch.tensor(
        [[target(e, a) for a in config.aspects] for e in examples]
    )
    if not soft_labels:
        return Dataset(rows, targets)
    probabilities = torch.zeros(*targets.shape, len(polarities))
    probabilities[len(examples) :] = torch.tensor(
        [[[soft[a][p] for p in polarities] for a in config.aspects] for _, soft in soft_labels]
    )
    return Dataset(rows, targets, probabilities)
