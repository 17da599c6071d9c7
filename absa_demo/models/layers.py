"""The layers that all models share. One masking rule: padding never reaches a word's result."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from absa_demo.models.batch import UNJUDGED, Scores


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Softmax over the words: scores (B, A, T), mask (B, T)."""
    return scores.masked_fill(~mask[:, None], -torch.inf).softmax(-1)


def masked_max(values: Tensor, mask: Tensor) -> Tensor:
    """Pool over the words: values (B, T, ...), mask (B, T) -> (B, ...)."""
    padding = ~mask.view(*mask.shape, *[1] * (values.dim() - 2))
    return values.masked_fill(padding, -torch.inf).amax(1)


def tanh_(values: Tensor) -> Tensor:
    """In place. To predict on a CPU it goes by the sigmoid, whose kernel can be far faster."""
    if values.requires_grad or not values.is_cpu or values.dtype != torch.float32:
        return values.tanh_()
    return values.mul_(2).sigmoid_().mul_(2).sub_(1)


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


def teaching_losses(scores: Scores, soft_labels: Tensor) -> tuple[Tensor, Tensor]:
    """Both losses (B, A) against a teacher's probabilities (B, A, P), zero for rows of zeros."""
    detection = functional.binary_cross_entropy_with_logits(
        scores.detection.float(), soft_labels.sum(-1).clamp(max=1), reduction="none"
    )
    polarity = -(soft_labels * scores.polarity.float().log_softmax(-1)).sum(-1)
    return detection * soft_labels.any((1, 2))[:, None], polarity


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
