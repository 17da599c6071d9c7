"""Reads a whole sentence, with no aspect named: whether it complains, of what, and any harm."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from absa_demo.models.batch import MeaningScores
from absa_demo.models.layers import masked_max, masked_softmax
from absa_demo.schema import HARMS

ACTS = ("complaint", "praise", "specific")  # each is a yes or no of its own


class MeaningHead(nn.Module):
    def __init__(self, state_width: int, width: int) -> None:
        super().__init__()
        self.features = nn.Linear(state_width, width)
        self.salience = nn.Linear(width, 2, bias=False)
        self.acts = nn.Linear(2 * width, len(ACTS))
        self.harm = nn.Linear(2 * width, 1 + len(HARMS))  # the first class is "no harm"
        self.project = nn.Linear(state_width, state_width)
        # Untrained, the vector is the mean state, which is the base's own sentence vector.
        nn.init.zeros_(self.salience.weight)
        nn.init.zeros_(self.project.weight).detach().fill_diagonal_(1)  # `eye_` is slow to import
        nn.init.zeros_(self.project.bias)

    def forward(self, states: Tensor, mask: Tensor) -> MeaningScores:
        """Read word states (B, T, D), where the mask (B, T) is true."""
        features = functional.gelu(self.features(states))  # (B, T, W)
        on_verdict, on_reason = masked_softmax(self.salience(features).mT, mask).chunk(2, dim=1)
        # The maximum lets one clause of a long sentence make it a complaint.
        strongest = masked_max(features, mask)
        summary = torch.cat([(on_verdict @ features)[:, 0], strongest], -1)  # (B, 2W)
        vector = functional.normalize(self.project((on_reason @ states)[:, 0]), dim=-1)
        return MeaningScores(self.acts(summary), self.harm(summary), vector)
