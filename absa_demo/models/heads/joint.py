"""The joint model with a shared sentiment prediction layer (Li et al., CCL 2020)."""

import torch
from torch import Tensor, nn

from absa_demo.models.batch import Scores
from absa_demo.models.layers import (
    AspectLinear,
    detection_losses,
    masked_softmax,
    polarity_losses,
    tanh_,
    teaching_losses,
)
from absa_demo.models.network import Architecture, Encoded, Head, Sizes

HIDDEN_WIDTH = 32


class AspectAttention(nn.Module):
    """The paper's f: additive attention with separate parameters for each aspect."""

    def __init__(self, aspects: int, inputs: int, width: int) -> None:
        super().__init__()
        self.project = AspectLinear(aspects, inputs, width)
        self.score = AspectLinear(aspects, width, 1, bias=False)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        """values (B, T, D), mask (B, T) -> (B, A, T)."""
        hidden = tanh_(self.project.spread(values))  # (B, T, A, width)
        return masked_softmax(self.score(hidden).squeeze(-1).transpose(1, 2), mask)


def sentiment_attention(values: Tensor, queries: Tensor, mask: Tensor) -> Tensor:
    """The paper's g, with no parameters: values (B, T, D), queries (B, A, D) -> (B, A, T)."""
    return masked_softmax(queries @ values.transpose(1, 2), mask)


class Joint(Head):
    # The plain names go to the two that a reader can use: attention over the word vectors finds
    # what is talked about, and attention over the states finds what is said of it.
    attentions = ("aspect", "sentiment", "aspect_states", "sentiment_vectors")

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__()
        aspects, state_width = sizes.aspects, 2 * architecture.width
        inner, joined = architecture.attention_width, sizes.vector_width + state_width
        self.polarity_weight, self.l2 = architecture.polarity_weight, architecture.l2
        self.dropout = nn.Dropout(architecture.dropout)
        self.attend_vectors = AspectAttention(aspects, sizes.vector_width, inner)
        self.attend_states = AspectAttention(aspects, state_width, inner)
        self.detect = nn.Sequential(
            AspectLinear(aspects, joined, HIDDEN_WIDTH),
            nn.ReLU(),
            AspectLinear(aspects, HIDDEN_WIDTH, 1),
        )
        self.classify = nn.Sequential(
            self.sentiment_layer(aspects, joined, HIDDEN_WIDTH),
            nn.ReLU(),
            self.sentiment_layer(aspects, HIDDEN_WIDTH, sizes.polarities),
        )

    @staticmethod
    def sentiment_layer(aspects: int, inputs: int, outputs: int) -> nn.Module:
        return nn.Linear(inputs, outputs)

    def forward(self, encoded: Encoded) -> Scores:
        vectors, states, mask = encoded.vectors, self.dropout(encoded.states), encoded.mask

        on_vectors = self.attend_vectors(vectors, mask)
        on_states = self.attend_states(states, mask)
        aspect_vectors, aspect_states = on_vectors @ vectors, on_states @ states  # (B, A, D or H)

        feeling_on_vectors = sentiment_attention(vectors, aspect_vectors, mask)
        feeling_on_states = sentiment_attention(states, aspect_states, mask)
        feeling = torch.cat([feeling_on_vectors @ vectors, feeling_on_states @ states], -1)

        return Scores(
            detection=self.detect(torch.cat([aspect_vectors, aspect_states], -1)).squeeze(-1),
            polarity=self.classify(feeling),
            attentions={
                "aspect": on_vectors,
                "sentiment": feeling_on_states,
                "aspect_states": on_states,
                "sentiment_vectors": feeling_on_vectors,
            },
        )

    def loss(self, scores: Scores, targets: Tensor) -> Tensor:
        polarity = self.polarity_weight * polarity_losses(scores, targets)
        loss = (detection_losses(scores, targets) + polarity).sum(1).mean()
        if self.l2:
            # The word vectors are left out, or the penalty would erase what they were taught.
            loss = loss + self.l2 * sum(weights.square().sum() for weights in self.parameters())
        return loss

    def teaching_loss(self, scores: Scores, soft_labels: Tensor) -> Tensor:
        detection, polarity = teaching_losses(scores, soft_labels)
        return (detection + self.polarity_weight * polarity).sum(1).mean()


class UnsharedJoint(Joint):
    """The paper's "w/o Share": each aspect has its own sentiment layer."""

    @staticmethod
    def sentiment_layer(aspects: int, inputs: int, outputs: int) -> nn.Module:
        return AspectLinear(aspects, inputs, outputs)
