"""AS-Capsules (Wang, Sun, Huang and Zhu, WWW 2019). Equation numbers are the paper's."""

import torch
from torch import Tensor, nn

from absa_demo.models.batch import Scores
from absa_demo.models.layers import (
    AspectLinear,
    detection_losses,
    masked_softmax,
    polarity_losses,
    tanh_,
    uniform_parameter,
)
from absa_demo.models.network import Architecture, Encoded, Head, Sizes
from absa_demo.models.recurrence import BiRNN


class CapsuleAttention(nn.Module):
    """Additive attention with separate parameters for each capsule (eq. 5-6)."""

    def __init__(self, aspects: int, width: int) -> None:
        super().__init__()
        self.from_states = AspectLinear(aspects, 2 * width, width, bias=False)
        self.from_capsules = AspectLinear(aspects, width, width, bias=False)
        self.score = AspectLinear(aspects, width, 1, bias=False)

    def forward(self, states: Tensor, capsules: Tensor, mask: Tensor) -> Tensor:
        """Weigh the words: states (B, T, A, H), capsules (A, E), mask (B, T) -> (B, A, T)."""
        words = states.permute(2, 0, 1, 3).flatten(1, 2)  # (A, B * T, H), as they lie in memory
        bias = self.from_capsules(capsules)[:, None]
        hidden = tanh_(torch.baddbmm(bias, words, self.from_states.weight.mT))
        scores = (self.score.weight @ hidden.mT).view(-1, *mask.shape)
        return masked_softmax(scores.transpose(0, 1), mask)


class ASCapsules(Head):
    """One capsule per aspect, all computed at once."""

    attentions = ("aspect", "sentiment", "shared")

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__()
        aspects, width = sizes.aspects, architecture.width
        self.capsules = uniform_parameter(aspects, width, bound=width**-0.5)
        self.shared_rnn = BiRNN(architecture.cell, 3 * width, width)
        self.attend = nn.ModuleDict(
            {name: CapsuleAttention(aspects, width) for name in self.attentions}
        )
        self.dropout = nn.Dropout(architecture.dropout)
        self.detect = AspectLinear(aspects, 6 * width, 1)
        self.classify = AspectLinear(aspects, 6 * width, sizes.polarities)

    def forward(self, encoded: Encoded) -> Scores:
        low, mask = encoded.states, encoded.mask  # H1, eq. 2
        high = self.shared_rnn.per_aspect(low, self.capsules, mask)  # H2 (B, T, A, H), eq. 3
        weights = {
            name: attend(high, self.capsules, encoded.attendable)
            for name, attend in self.attend.items()
        }
        # Eq. 7, 8 and 12, in one pass over H2.
        together = torch.einsum("nbat,btah->abnh", torch.stack(list(weights.values())), high)
        pooled = dict(zip(weights, together.permute(2, 1, 0, 3), strict=True))

        def represent(name: str) -> Tensor:  # eq. 9-10 and 13
            return torch.cat([pooled[name], weights[name] @ low, pooled["shared"]], -1)

        return Scores(
            detection=self.detect(self.dropout(represent("aspect"))).squeeze(-1),  # eq. 11
            polarity=self.classify(self.dropout(represent("sentiment"))),  # eq. 14
            attentions=weights,
        )

    def loss(self, scores: Scores, targets: Tensor) -> Tensor:
        detection = detection_losses(scores, targets).mean(1)  # eq. 15
        active = (targets >= 0).sum(1).clamp(min=1)
        polarity = polarity_losses(scores, targets).sum(1) / active  # eq. 16
        return (detection + polarity).mean()  # eq. 17
