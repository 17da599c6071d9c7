"""Labelled texts as tensors, in batches: as tokens for a training, and encoded for an update."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from absa_demo.checkpoint.config import Config
from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.batch import ABSENT, UNJUDGED, Batch, Scores, group_by_length
from absa_demo.models.network import Encoded
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE, Example, InputError
from absa_demo.text.vocabulary import TokenIds, Tokenizer

MAX_CELLS = 250_000  # texts x aspects x words in one batch, which bounds memory
MAX_UPDATE_WORDS = 1_000_000  # their states stay in memory, at 3 KB a word
_WORDS_AT_ONCE = 2500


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


def _targets(examples: Sequence[Example], config: Config) -> Tensor:
    """Return (texts, aspects): the index of each label's polarity, or ABSENT or UNJUDGED."""
    polarities = {name: index for index, name in enumerate(config.polarities)}

    def target(example: Example, aspect: str) -> int:
        if example.labels and aspect in example.labels:
            return polarities.get(example.labels[aspect], UNJUDGED)
        return UNJUDGED if aspect in example.unjudged else ABSENT

    return torch.tensor([[target(e, aspect) for aspect in config.aspects] for e in examples])


def build_dataset(
    examples: Sequence[Example],
    soft_labels: Sequence[SoftLabels],
    tokenizer: Tokenizer,
    config: Config,
) -> Dataset:
    polarities = config.polarities
    texts = [example.text for example in examples] + [soft.text for soft in soft_labels]
    rows = [tokenizer.encode(config.word_keys(text)) for text in texts]
    targets = torch.full((len(rows), len(config.aspects)), UNJUDGED)
    targets[: len(examples)] = _targets(examples, config)
    if not soft_labels:
        return Dataset(rows, targets)
    probabilities = torch.zeros(*targets.shape, len(polarities))
    probabilities[len(examples) :] = torch.tensor(
        [[[soft[a][p] for p in polarities] for a in config.aspects] for _, soft in soft_labels]
    )
    return Dataset(rows, targets, probabilities)


@dataclass(frozen=True)
class EncodedTexts:
    """A batch of texts, each of one or more sentences, which the encoder has read."""

    sentences: Encoded
    owners: Tensor  # (texts, sentences), true where the sentence is the text's
    targets: Tensor  # (texts, aspects)
    config: Config

    def scores(self, head: Callable[[Encoded], Scores]) -> Scores:
        """Score each aspect of a text by its likeliest sentence, as a Prediction does.

        The logits are calibrated, and those of detection are zero at the model's threshold.
        """
        found = head(self.sentences)
        own = found.detection.masked_fill(~self.owners[..., None], -torch.inf)  # (texts, S, A)
        detection, best = own.max(1)
        polarity = found.polarity[best, torch.arange(best.size(1), device=best.device)]
        of_detection, of_polarity = self.config.temperatures
        threshold = torch.tensor(self.config.threshold).logit(1e-4).item()
        return Scores(detection / of_detection - threshold, polarity / of_polarity, {})


@torch.no_grad()
def encode_texts(
    analyzer: Analyzer, examples: Sequence[Example], at_once: int = 128
) -> list[EncodedTexts]:
    """Encode examples whose labels are in the model's names, in batches of similar length."""
    config, device = analyzer.config, analyzer.device
    splits = [config.read_words(example.text) for example in examples]
    lengths = [len(split) * max((len(s.keys) for s in split), default=0) for split in splits]
    if sum(lengths) > MAX_UPDATE_WORDS:
        raise InputError(
            f"Updating a model takes up to {MAX_UPDATE_WORDS:,} words of labelled text. With more, "
            "train a new model of the encoder preset."
        )
    order = sorted(filter(lengths.__getitem__, range(len(examples))), key=lengths.__getitem__)
    tokenizer, batches = analyzer.checkpoint.network.encoder.tokenizer, []
    for group in group_by_length(order, lengths, at_once, _WORDS_AT_ONCE):
        inputs = [tokenizer.encode(sentence.keys) for at in group for sentence in splits[at]]
        owners = torch.tensor([row for row, at in enumerate(group) for _ in splits[at]])
        batches.append(
            EncodedTexts(
                sentences=analyzer.runtime.encode(inputs),
                owners=functional.one_hot(owners).T.bool().to(device),
                targets=_targets([examples[at] for at in group], config).to(device),
                config=config,
            )
        )
    return batches
