"""The baseline: AS-Capsules at the paper's size, run the plain way, with random weights.

Texts go in file order, 16 at a time and packed, and each capsule makes its own pass of the shared
LSTM. Only the network is timed.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from absa_demo.models.batch import Batch
from absa_demo.text.tokens import word_keys
from absa_demo.text.vocabulary import Vocabulary
from benchmarks.speed.tools import best_seconds

_CAPSULES, _VECTOR_WIDTH, _WIDTH, _BATCH_SIZE = 5, 300, 256, 16


class _PlainCapsules(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.vectors = nn.Embedding(words, _VECTOR_WIDTH)
        self.capsules = nn.Parameter(torch.rand(_CAPSULES, _WIDTH) / _WIDTH)
        self.first, self.shared = (
            nn.LSTM(inputs, _WIDTH, batch_first=True, bidirectional=True)
            for inputs in (_VECTOR_WIDTH, 3 * _WIDTH)
        )
        # For each capsule and attention: eq. 5 and 6. Then eq. 11 and 14, side by side.
        self.from_states = nn.Parameter(torch.rand(_CAPSULES, 3, 2 * _WIDTH, _WIDTH) / _WIDTH)
        self.from_capsule = nn.Parameter(torch.rand(_CAPSULES, 3, _WIDTH, _WIDTH) / _WIDTH)
        self.score = nn.Parameter(torch.rand(_CAPSULES, 3, _WIDTH))
        self.answer = nn.Parameter(torch.rand(_CAPSULES, 6 * _WIDTH, 4))

    def forward(self, batch: Batch) -> Tensor:
        lengths = batch.mask.sum(1).cpu()

        def read(lstm: nn.LSTM, inputs: Tensor) -> Tensor:
            packed = pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False)
            return pad_packed_sequence(lstm(packed)[0], batch_first=True)[0]

        low, answers = read(self.first, self.vectors(batch.ids)), []
        for at, capsule in enumerate(self.capsules):
            high = read(self.shared, torch.cat([low, capsule.expand(*low.shape[:2], -1)], -1))
            parts = zip(self.from_states[at], self.from_capsule[at], self.score[at], strict=True)
            scores = torch.stack([(high @ w + capsule @ u).tanh() @ v for w, u, v in parts], 1)
            weights = scores.masked_fill(~batch.mask[:, None], -torch.inf).softmax(-1)  # (B, 3, T)
            pooled, own = weights @ high, weights[:, :2] @ low
            joined = torch.cat([pooled[:, :2], own, pooled[:, 2:].expand_as(own)], -1)
            answers.append(joined @ self.answer[at])
        return torch.stack(answers)


@torch.inference_mode()
def baseline_rate(texts: Sequence[str], device: str = "cpu") -> float:
    """Return its sentences per second, in the better of two passes."""
    sentences = list(map(word_keys, texts))
    vocabulary = Vocabulary(sorted({word for words in sentences for word in words}), frozenset())
    network = _PlainCapsules(len(vocabulary.words) + 1).to(device)
    inputs = list(map(vocabulary.encode, sentences))
    batches = [inputs[first : first + _BATCH_SIZE] for first in range(0, len(inputs), _BATCH_SIZE)]
    return len(texts) / best_seconds(
        lambda: [network(Batch.of(b, device)).cpu() for b in batches], 2
    )
