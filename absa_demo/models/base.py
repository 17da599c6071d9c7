"""Every model is one encoder and one head."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn

from absa_demo.models.batch import Batch, Scores
from absa_demo.models.layers import BiRNN, Cell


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


@dataclass(frozen=True)
class Sizes:
    aspects: int
    polarities: int
    words: int
    vector_width: int


@dataclass(frozen=True)
class Encoded:
    vectors: Tensor  # (B, T, D), after dropout
    states: Tensor  # (B, T, 2 * width)
    mask: Tensor  # (B, T)


class RecurrentEncoder(nn.Module):
    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.zeros(sizes.words, sizes.vector_width))
        self.dropout = nn.Dropout(architecture.dropout)
        self.rnn = BiRNN(architecture.cell, sizes.vector_width, architecture.width)

    def forward(self, batch: Batch) -> Encoded:
        vectors = self.dropout(nn.functional.embedding(batch.ids, self.vectors))
        return Encoded(vectors, self.rnn(vectors, batch.mask), batch.mask)


class Head(nn.Module):
    """Turns an encoding into Scores, and owns its loss."""

    attentions: ClassVar[tuple[str, ...]]

    def loss(self, scores: Scores, targets: Tensor) -> Tensor:
        """The mean over the batch, for targets (B, A)."""
        raise NotImplementedError


class Network(nn.Module):
    def __init__(self, encoder: RecurrentEncoder, head: Head) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head

    def forward(self, batch: Batch) -> Scores:
        scores: Scores = self.head(self.encoder(batch))
        return scores
