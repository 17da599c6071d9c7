"""Every model is one encoder and one head."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn

from absa_demo.models.batch import Batch, Scores
from absa_demo.models.layers import teaching_losses
from absa_demo.models.recurrence import BiRNN, Cell
from absa_demo.schema import NO_POLARITY, ModelInfo


@dataclass(frozen=True)
class Architecture:
    """What it takes to build a network, beside the sizes that come from the data."""

    head: str
    width: int  # of one direction of an RNN
    dropout: float
    cell: Cell = "lstm"
    attention_width: int = 32  # the joint model's only
    polarity_weight: float = 1.0  # its eta
    l2: float = 0.0  # its lambda
    rank: int = 0  # of LoRA. Above 0, the encoder is a transformer.


@dataclass(frozen=True)
class Sizes:
    aspects: int
    polarities: int
    words: int
    vector_width: int


@dataclass(frozen=True)
class Encoded:
    vectors: Tensor  # (B, T, D), after dropout
    states: Tensor  # (B, T, 2 * width); the vectors again if the head reads no states
    mask: Tensor  # (B, T)
    attendable: Tensor  # (B, T), the words that a capsule's attention may rest on


class Encoder(nn.Module):
    @property
    def pretrained(self) -> list[nn.Parameter]:
        """The weights that tune what was learned elsewhere, at a rate of their own."""
        raise NotImplementedError


class WordEncoder(Encoder):
    def __init__(self, architecture: Architecture, sizes: Sizes, recurrent: bool) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.zeros(sizes.words, sizes.vector_width))
        self.dropout = nn.Dropout(architecture.dropout)
        cell, width = architecture.cell, architecture.width
        self.rnn = BiRNN(cell, sizes.vector_width, width) if recurrent else None

    @property
    def pretrained(self) -> list[nn.Parameter]:
        return [self.vectors]

    def forward(self, batch: Batch) -> Encoded:
        vectors = self.dropout(nn.functional.embedding(batch.ids, self.vectors))
        if self.rnn is None:
            states = vectors
        elif self.rnn.steps_itself(vectors):
            states = self.rnn.over_words(self.vectors, batch.ids, batch.mask)
        else:
            states = self.rnn(vectors, batch.mask)
        return Encoded(vectors, states, batch.mask, batch.mask)


class Head(nn.Module):
    """Turns an encoding into Scores, and owns its loss."""

    attentions: ClassVar[tuple[str, ...]] = ()
    detects: ClassVar[bool] = True  # if not, it takes every aspect as given
    judges: ClassVar[bool] = True  # if not, its polarity axis has length 1
    reads_states: ClassVar[bool] = True

    def loss(self, scores: Scores, targets: Tensor) -> Tensor:
        """The mean over the batch, for targets (B, A)."""
        raise NotImplementedError

    def teaching_loss(self, scores: Scores, lessons: Tensor) -> Tensor:
        """The same for a teacher's probabilities (B, A, P), which are zeros where it is silent."""
        return (teaching_losses(scores, lessons) * lessons.any((1, 2))).mean()


def describe(head: Head, aspects: tuple[str, ...], polarities: tuple[str, ...]) -> ModelInfo:
    polarities = polarities if head.judges else (NO_POLARITY,)
    return ModelInfo(aspects, polarities, head.attentions, head.detects)


class Network(nn.Module):
    def __init__(self, encoder: Encoder, head: Head) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def forward(self, batch: Batch) -> Scores:
        scores: Scores = self.head(self.encoder(batch))
        return scores
