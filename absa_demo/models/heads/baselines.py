"""The neural systems that the two papers compare themselves with."""

import torch
from torch import Tensor, nn

from absa_demo.models.batch import UNJUDGED, Scores
from absa_demo.models.layers import (
    AspectLinear,
    detection_losses,
    masked_max,
    masked_softmax,
    polarity_losses,
    uniform_parameter,
)
from absa_demo.models.network import Architecture, Encoded, Head, Sizes
from absa_demo.models.recurrence import BiRNN

_KERNELS = (3, 4, 5)
_CERTAIN = 20.0  # a logit whose sigmoid is 1 in 32 bits


class _Baseline(Head):
    """A representation for each aspect, then that aspect's own two linear outputs."""

    def __init__(self, architecture: Architecture, sizes: Sizes, features: int = 0) -> None:
        super().__init__()
        features = features or 2 * architecture.width
        self.aspects = sizes.aspects
        self.dropout = nn.Dropout(architecture.dropout)
        self.detect = AspectLinear(sizes.aspects, features, 1) if self.detects else None
        self.classify = AspectLinear(sizes.aspects, features, sizes.polarities)

    def represent(self, encoded: Encoded) -> tuple[Tensor, dict[str, Tensor]]:
        """(B, A, features), or (B, 1, features) if all aspects share it, and the attentions."""
        return masked_max(encoded.states, encoded.mask)[:, None], {}

    def forward(self, encoded: Encoded) -> Scores:
        features, attentions = self.represent(encoded)
        features = self.dropout(features).expand(-1, self.aspects, -1)
        given = features.new_full(features.shape[:2], _CERTAIN)
        detection = self.detect(features).squeeze(-1) if self.detect else given
        return Scores(detection, self.classify(features), attentions)

    def loss(self, scores: Scores, targets: Tensor) -> Tensor:
        losses = polarity_losses(scores, targets)
        if self.detects:
            losses = losses + detection_losses(scores, targets)
        return losses.sum(1).mean()


class BiLSTM(_Baseline):
    """Pooled states."""


class AELSTM(_Baseline):
    """The aspect's embedding joined to every word vector (Wang et al., 2016)."""

    reads_states = False

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__(architecture, sizes)
        width = architecture.width
        self.embeddings = uniform_parameter(sizes.aspects, width, bound=1.0)
        self.rnn = BiRNN(architecture.cell, sizes.vector_width + width, width)

    def represent(self, encoded: Encoded) -> tuple[Tensor, dict[str, Tensor]]:
        states = self.rnn.per_aspect(encoded.vectors, self.embeddings, encoded.mask)
        return masked_max(states, encoded.mask), {}


class JoinedAttention(nn.Module):
    """Attention over each state joined to the aspect's embedding, and the states that it pools."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.from_states = nn.Linear(2 * width, width)
        self.from_aspects = nn.Linear(width, width, bias=False)
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor, embeddings: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """states (B, T, A or 1, H), embeddings (A, E) -> (B, A, H) and (B, A, T)."""
        hidden = torch.tanh(self.from_states(states) + self.from_aspects(embeddings))
        weights = masked_softmax(self.score(hidden).squeeze(-1).transpose(1, 2), mask)
        return torch.einsum("bat,btah->bah", weights, states), weights


class ATLSTM(_Baseline):
    """A plain LSTM with attention (Wang et al., 2016)."""

    attentions = ("aspect",)

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__(architecture, sizes)
        self.embeddings = uniform_parameter(sizes.aspects, architecture.width, bound=1.0)
        self.attend = JoinedAttention(architecture.width)

    def represent(self, encoded: Encoded) -> tuple[Tensor, dict[str, Tensor]]:
        pooled, weights = self.attend(encoded.states[:, :, None], self.embeddings, encoded.mask)
        return pooled, {"aspect": weights}


class ATAELSTM(AELSTM):
    """The embedding and the attention together. It is told the aspect, and detects nothing."""

    attentions = ("sentiment",)
    detects = False

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__(architecture, sizes)
        self.attend = JoinedAttention(architecture.width)

    def represent(self, encoded: Encoded) -> tuple[Tensor, dict[str, Tensor]]:
        states = self.rnn.per_aspect(encoded.vectors, self.embeddings, encoded.mask)
        pooled, weights = self.attend(states, self.embeddings, encoded.mask)
        return pooled, {"sentiment": weights}


class EndToEndLSTM(_Baseline):
    """Per aspect, one softmax over "absent" and the polarities (Schmitt et al., 2018).

    That softmax factors into "is it there?" and "which polarity?", and its cross-entropy into the
    two losses that every baseline sums.
    """

    def forward(self, encoded: Encoded) -> Scores:
        scores = super().forward(encoded)
        absent = scores.detection
        return Scores(scores.polarity.logsumexp(-1) - absent, scores.polarity, {})


class EndToEndCNN(EndToEndLSTM):
    """The same outputs on the convolutions of Kim, 2014. `width` is the filters per size."""

    reads_states = False

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__(architecture, sizes, len(_KERNELS) * architecture.width)
        self.filters = nn.ModuleList(
            nn.Conv1d(sizes.vector_width, architecture.width, size, padding=size // 2)
            for size in _KERNELS
        )

    def represent(self, encoded: Encoded) -> tuple[Tensor, dict[str, Tensor]]:
        mask = encoded.mask
        words = (encoded.vectors * mask[..., None]).transpose(1, 2)  # (B, D, T), zero past the end
        maps = torch.cat([convolve(words)[..., : mask.size(1)] for convolve in self.filters], 1)
        return masked_max(maps.transpose(1, 2), mask).relu()[:, None], {}


class RNNCapsule(Head):
    """A capsule per aspect, which attends, fires and rebuilds the text (Wang et al., 2018)."""

    attentions = ("aspect",)
    judges = False

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__()
        self.dropout = nn.Dropout(architecture.dropout)
        self.attend = AspectLinear(sizes.aspects, 2 * architecture.width, 1, bias=False)
        self.detect = AspectLinear(sizes.aspects, 2 * architecture.width, 1)

    def forward(self, encoded: Encoded) -> Scores:
        states, mask = encoded.states, encoded.mask
        weights = masked_softmax(self.attend.spread(states).squeeze(-1).transpose(1, 2), mask)
        capsules = weights @ states  # (B, A, H)
        detection = self.detect(self.dropout(capsules)).squeeze(-1)
        text = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        likeness = detection.sigmoid() * torch.einsum("bah,bh->ba", capsules, text)
        return Scores(
            detection, torch.zeros_like(detection)[..., None], {"aspect": weights}, likeness
        )

    def loss(self, scores: Scores, targets: Tensor) -> Tensor:
        assert scores.reconstruction is not None
        signs = torch.where(targets >= 0, -1, 1) * (targets != UNJUDGED)
        rebuilding = (1 + (signs * scores.reconstruction).sum(1)).relu()
        # The original's hinge on probabilities suits one active capsule, and texts have several.
        return (detection_losses(scores, targets).sum(1) + rebuilding).mean()
