"""The layers that all models share. One masking rule: padding never reaches a word's result."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from absa_demo.models.batch import UNJUDGED, Scores

Cell = Literal["lstm", "gru"]


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Softmax over the words: scores (B, A, T), mask (B, T)."""
    return scores.masked_fill(~mask[:, None], -torch.inf).softmax(-1)


def masked_max(values: Tensor, mask: Tensor) -> Tensor:
    """Pool over the words: values (B, T, ...), mask (B, T) -> (B, ...)."""
    padding = ~mask.view(*mask.shape, *[1] * (values.dim() - 2))
    return values.masked_fill(padding, -torch.inf).amax(1)


def uniform_parameter(*shape: int, bound: float) -> nn.Parameter:
    return nn.Parameter(torch.empty(shape).uniform_(-bound, bound))


def detection_losses(scores: Scores, targets: Tensor) -> Tensor:
    """Binary cross-entropy (B, A), zero for unjudged aspects."""
    losses = functional.binary_cross_entropy_with_logits(
        scores.detection, (targets >= 0).to(scores.detection.dtype), reduction="none"
    )
    return losses * (targets != UNJUDGED)


def polarity_losses(scores: Scores, targets: Tensor) -> Tensor:
    """Cross-entropy (B, A), zero for aspects that the text does not mention."""
    picked = scores.polarity.log_softmax(-1).gather(-1, targets.clamp(min=0)[..., None])
    return -picked.squeeze(-1) * (targets >= 0)


class AspectLinear(nn.Module):
    """A linear layer with separate parameters for each aspect."""

    def __init__(self, aspects: int, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__()
        self.weight = uniform_parameter(aspects, outputs, inputs, bound=inputs**-0.5)
        self.bias = uniform_parameter(aspects, outputs, bound=inputs**-0.5) if bias else None

    def forward(self, inputs: Tensor) -> Tensor:
        """(..., A, inputs) -> (..., A, outputs)."""
        return self._add_bias(torch.einsum("...ai,aoi->...ao", inputs, self.weight))

    def spread(self, inputs: Tensor) -> Tensor:
        """Give every aspect the same input: (..., inputs) -> (..., A, outputs)."""
        outputs = functional.linear(inputs, self.weight.flatten(0, 1))
        return self._add_bias(torch.unflatten(outputs, -1, self.weight.shape[:2]))

    def _add_bias(self, outputs: Tensor) -> Tensor:
        return outputs if self.bias is None else outputs + self.bias


class BiRNN(nn.Module):
    """A bidirectional LSTM or GRU over right-padded rows.

    Reversing each row within its length keeps padding out of both directions without packed
    sequences, which shut out the CPU's fused kernels.
    """

    def __init__(self, cell: Cell, inputs: int, width: int) -> None:
        super().__init__()
        rnn = {"lstm": nn.LSTM, "gru": nn.GRU}[cell]
        self.rightward = rnn(inputs, width, batch_first=True)
        self.leftward = rnn(inputs, width, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """inputs (B, T, I), mask (B, T) -> (B, T, 2 * width)."""
        rows, steps = mask.shape
        positions = torch.arange(steps, device=mask.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        index = (mirrored + steps * torch.arange(rows, device=mask.device)[:, None]).flatten()

        def reverse(sequence: Tensor) -> Tensor:
            return sequence.flatten(0, 1).index_select(0, index).view(rows, steps, -1)

        leftward = reverse(self.leftward(reverse(inputs))[0])
        return torch.cat([self.rightward(inputs)[0], leftward], -1)

    def per_aspect(self, inputs: Tensor, embeddings: Tensor, mask: Tensor) -> Tensor:
        """Read each text joined to each embedding: (B, T, I), (A, E) -> (B, T, A, 2 * width)."""
        aspects, (texts, steps) = len(embeddings), mask.shape
        repeated = embeddings[:, None, None].expand(-1, texts, steps, -1)
        joined = torch.cat([inputs.expand(aspects, -1, -1, -1), repeated], -1)  # (A, B, T, I + E)
        states: Tensor = self(joined.flatten(0, 1), mask.repeat(aspects, 1))
        return states.view(aspects, texts, steps, -1).permute(1, 2, 0, 3)
