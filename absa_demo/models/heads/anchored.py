"""AS-Capsules for a transformer's states, with attention anchored to telling words."""

from dataclasses import replace

from torch import Tensor, nn
from torch.nn import functional

from absa_demo.models.batch import Scores
from absa_demo.models.heads.as_capsules import ASCapsules
from absa_demo.models.layers import AspectLinear
from absa_demo.models.network import Architecture, Encoded, Sizes

_ANCHOR_WEIGHT = 0.5


class AnchoredCapsules(ASCapsules):
    """AS-Capsules whose attention must rest on words that tell the answer by themselves.

    Every state of a transformer knows the whole sentence, so attention could rest anywhere. In
    training, the answer is therefore also read from the attended words without their context.
    """

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__(architecture, sizes)
        self.detect_alone = AspectLinear(sizes.aspects, sizes.vector_width, 1)
        self.classify_alone = nn.Linear(sizes.vector_width, sizes.polarities)

    def forward(self, encoded: Encoded) -> Scores:
        scores = super().forward(encoded)
        vectors = self.dropout(functional.layer_norm(encoded.vectors, encoded.vectors.shape[-1:]))
        anchor = Scores(
            detection=self.detect_alone(scores.attentions["aspect"] @ vectors).squeeze(-1),
            polarity=self.classify_alone(scores.attentions["sentiment"] @ vectors),
            attentions={},
        )
        return replace(scores, anchor=anchor)

    def loss(self, scores: Scores, targets: Tensor) -> Tensor:
        assert scores.anchor is not None
        return super().loss(scores, targets) + _ANCHOR_WEIGHT * super().loss(scores.anchor, targets)

    def teaching_loss(self, scores: Scores, soft_labels: Tensor) -> Tensor:
        assert scores.anchor is not None
        anchor = super().teaching_loss(scores.anchor, soft_labels)
        return super().teaching_loss(scores, soft_labels) + _ANCHOR_WEIGHT * anchor
