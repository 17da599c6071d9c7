"""Word vectors under a bidirectional RNN: the encoder of both papers."""

from typing import Self

import torch
from torch import Tensor, nn

from absa_demo.models.batch import Batch
from absa_demo.models.network import Architecture, Encoded, Encoder, Sizes, Weights, require_shapes
from absa_demo.models.recurrence import BiRNN
from absa_demo.text.vocabulary import Vocabulary

_VECTORS, _SCALES = "encoder.vectors", "encoder.vector_scales"


class WordEncoder(Encoder):
    def __init__(
        self, architecture: Architecture, sizes: Sizes, vocabulary: Vocabulary, recurrent: bool
    ) -> None:
        super().__init__()
        self.tokenizer = vocabulary
        self.vectors = nn.Parameter(torch.zeros(len(vocabulary.words) + 1, sizes.vector_width))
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
        elif self.rnn.is_cpu_inference(vectors):
            states = self.rnn.over_words(self.vectors, batch.ids, batch.mask)
        else:
            states = self.rnn(vectors, batch.mask)
        return Encoded(vectors, states, batch.mask, batch.mask)

    def start_from(self, other: Self) -> None:
        if self.rnn and other.rnn:
            self.rnn.load_state_dict(other.rnn.state_dict())

    def pack(self) -> Weights:
        """Store the word vectors in 8 bits, with a scale per word."""
        weights: dict[str, Tensor] = self.state_dict(prefix="encoder.")
        vectors = weights[_VECTORS].cpu()
        scales = (vectors.abs().amax(1, True) / 127).clamp(min=1e-4).half()
        rounded = (vectors / scales.float()).round().clamp(-127, 127).to(torch.int8)
        return weights | {_VECTORS: rounded, _SCALES: scales}

    def unpack(self, stored: Weights) -> Weights:
        weights = dict(stored)
        table = {name: weights.pop(name) for name in (_VECTORS, _SCALES) if name in weights}
        require_shapes({_VECTORS: self.vectors, _SCALES: self.vectors[:, :1]}, table)
        return weights | {_VECTORS: table[_VECTORS] * table[_SCALES]}
