"""Capsules that are computed from the aspects' names. See docs/any-aspect.md.

As in AS-Capsules, each aspect has a capsule, an aspect attention and a sentiment attention. As in
the joint model, all aspects share the layers, so a new aspect needs a capsule and nothing else.
"""

from copy import deepcopy
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from absa_demo.models.batch import Scores
from absa_demo.models.heads.meaning import ACTS, MeaningHead
from absa_demo.models.layers import masked_softmax
from absa_demo.models.network import Architecture, Encoded, Head, Sizes

SHARPNESS = 20.0  # of the aspect attention, since cosines lie close together
MATCH_GAIN, NEARNESS_GAIN = 12.0, 10.0  # these few weights must move further than the others
_DISTANCES = 16  # words that are further apart count as equally far


def _length(vectors: Tensor) -> Tensor:
    """Dividing products by it is quicker than making unit vectors. Padding has no length."""
    lengths: Tensor = torch.linalg.vector_norm(vectors, dim=-1)
    return lengths.clamp(min=1e-4)


class NamedCapsules(Head):
    """Reads word states (B, T, D) with a unit vector per aspect, which is its name's meaning."""

    attentions = ("aspect", "sentiment")
    capsules: Tensor  # (A, D)
    biases: Tensor  # (A), zeros for aspects that are known by name alone

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__()
        width = architecture.width
        self.register_buffer("capsules", torch.zeros(sizes.aspects, sizes.vector_width))
        self.register_buffer("biases", torch.zeros(sizes.aspects))
        self.features = nn.Linear(sizes.vector_width, width)
        self.salience = nn.Linear(width, 2, bias=False)
        self.match = nn.Parameter(torch.tensor([0.35, 0.35, 0.3, -0.35]))
        self.evidence = nn.Linear(2 * width, 1, bias=False)
        self.query = nn.Linear(width, width, bias=False)
        # On the meta device, where checkpoints are built, `linspace` takes a second of imports.
        self.nearness = nn.Parameter(torch.linspace(0.3, 0, _DISTANCES, device="cpu"))
        self.classify = nn.Linear(2 * width, sizes.polarities)
        # Untrained, it detects by cosine alone, which is already a fair baseline.
        nn.init.zeros_(self.salience.weight)
        nn.init.zeros_(self.evidence.weight)
        self.meaning = None
        if architecture.meaning_width:
            self.meaning = MeaningHead(sizes.vector_width, architecture.meaning_width)

    def with_capsules(self, capsules: Tensor) -> Self:
        """Return a copy of this head for other aspects."""
        head = deepcopy(self)
        head.capsules, head.biases = capsules, capsules.new_zeros(len(capsules))
        return head

    def forward(self, encoded: Encoded) -> Scores:
        states, mask, capsules = encoded.states, encoded.attendable, self.capsules
        features = functional.gelu(self.features(states))  # (B, T, W)
        is_topic, is_opinion = self.salience(features)[:, None].unbind(-1)  # each (B, 1, T)

        # Which words are about the aspect?
        products = (states @ capsules.T).mT  # (B, A, T)
        similarity = products / _length(states)[:, None]
        aspect = masked_softmax(SHARPNESS * similarity + is_topic, mask)
        topic = aspect @ features  # (B, A, W)

        # Is it mentioned? The attended words and the whole sentence are compared with the name.
        evenly = (mask.to(states.dtype) / mask.sum(1, keepdim=True))[:, None]  # (B, 1, T)
        cosines = [
            (aspect * products).sum(-1) / _length(aspect @ states),
            (evenly * products).sum(-1) / _length(evenly @ states),
            (aspect * similarity).sum(-1),
        ]
        match = torch.stack(cosines, -1) @ self.match[:-1] + self.match[-1]
        evidence = self.evidence(torch.cat([topic, (evenly @ features).expand_as(topic)], -1))
        detection = MATCH_GAIN * match + evidence.squeeze(-1) + self.biases
        meaning = None if self.meaning is None else self.meaning(states, mask)
        if meaning is not None:  # "Great book!" gives no reason, so it is not about the author
            specific = meaning.acts[:, ACTS.index("specific"), None]
            detection = detection + functional.logsigmoid(specific.detach())

        # Which words judge it? Opinion words that suit the topic, and stand near it.
        positions = torch.arange(states.size(1), device=states.device)
        distances = (positions[:, None] - positions).abs().clamp(max=_DISTANCES - 1)  # (T, T)
        near = NEARNESS_GAIN * aspect @ self.nearness[distances]
        suits = self.query(topic) @ features.mT / features.size(-1) ** 0.5
        sentiment = masked_softmax(is_opinion + suits + near, mask)
        polarity = self.classify(torch.cat([sentiment @ features, topic], -1))

        attentions = {"aspect": aspect, "sentiment": sentiment}
        return Scores(detection, polarity, attentions, meaning=meaning)
