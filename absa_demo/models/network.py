"""Every model is one encoder and one head."""

import threading
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import ClassVar, Self

import torch
from torch import Tensor, nn

from absa_demo.models.batch import Batch, Scores
from absa_demo.models.layers import teaching_losses
from absa_demo.models.recurrence import Cell
from absa_demo.text.vocabulary import Tokenizer

Weights = dict[str, Tensor]
_MPS_LOCK = threading.RLock()


@dataclass(frozen=True)
class Architecture:
    """What it takes to build a network, beside the sizes that come from the data."""

    head: str
    width: int  # of one direction of an RNN
    dropout: float
    cell: Cell = "lstm"
    attention_width: int = 32  # the joint model's only
    polarity_weight: float = 1.0  # its eta
    l2: float = 0.0  # its lambda
    rank: int = 0  # of a transformer's LoRA adapter
    meaning_width: int = 0  # of the layer that reads complaints; 0 if the model has none


@dataclass(frozen=True)
class Sizes:
    aspects: int
    polarities: int
    vector_width: int


@dataclass(frozen=True)
class Encoded:
    vectors: Tensor  # (B, T, D), after dropout
    states: Tensor  # (B, T, 2 * width); the vectors again if the head reads no states
    mask: Tensor  # (B, T)
    attendable: Tensor  # (B, T), the words that a capsule's attention may rest on


class Encoder(nn.Module):
    """Turns a Batch into Encoded words. It brings its tokenizer, and says how it is stored."""

    tokenizer: Tokenizer  # there once `prepare` has run
    cpu_cost: ClassVar[float] = 0  # what it adds to `Analyzer.cost` on a CPU
    units_per_token: int = 0  # what it adds to the size of a batch, beside the head's share
    is_ready: bool = True  # false while `prepare` has something to load

    @property
    def pretrained(self) -> list[nn.Parameter]:
        """The weights that tune what was learned elsewhere, at a learning rate of their own."""
        raise NotImplementedError

    def prepare(self, trainable: bool = False) -> None:
        """Load whatever a checkpoint does not hold."""

    def use_bfloat16(self) -> None:
        """Round the frozen weights once, which autocast would do at every step."""

    def start_from(self, other: Self) -> None:
        """Copy what another encoder has learned, but for its word vectors."""
        raise NotImplementedError

    def pack(self) -> Weights:
        """Return the weights to store, under their names in a checkpoint."""
        raise NotImplementedError

    def unpack(self, stored: Weights) -> Weights:
        """Turn all of a checkpoint's weights into the network's state, or raise ValueError."""
        raise NotImplementedError


class Head(nn.Module):
    """Turns an encoding into Scores, and owns its loss."""

    attentions: ClassVar[tuple[str, ...]] = ()
    detects: ClassVar[bool] = True  # if not, it takes every aspect as given
    judges: ClassVar[bool] = True  # if not, its polarity axis has length 1
    reads_states: ClassVar[bool] = True

    def loss(self, scores: Scores, targets: Tensor) -> Tensor:
        """Return the mean loss over the batch, for targets (B, A)."""
        raise NotImplementedError

    def teaching_loss(self, scores: Scores, soft_labels: Tensor) -> Tensor:
        """Return the same for a teacher's probabilities (B, A, P). Rows of zeros are skipped."""
        detection, polarity = teaching_losses(scores, soft_labels)
        mentioned = soft_labels.sum((1, 2)).clamp(min=1)
        return (detection.mean(1) + polarity.sum(1) / mentioned).mean()


class Network(nn.Module):
    def __init__(self, encoder: Encoder, head: Head) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def forward(self, batch: Batch) -> Scores:
        scores: Scores = self.head(self.encoder(batch))
        return scores


def exclusive(device: torch.device) -> AbstractContextManager[object]:
    """Return what to hold while using a device. Two threads on MPS can abort the process.

    Take it before any other lock, and never while holding one.
    """
    return _MPS_LOCK if device.type == "mps" else nullcontext()


def require_shapes(expected: Weights, found: Weights) -> None:
    """Raise a ValueError that names the tensors that are missing, extra or misshapen."""
    problems = [f"{name} is missing" for name in expected if name not in found]
    for name, tensor in found.items():
        if name not in expected:
            problems.append(f"{name} is unexpected")
        elif tensor.shape != (shape := expected[name].shape):
            problems.append(f"{name} has shape {tuple(tensor.shape)}, not {tuple(shape)}")
    if problems:
        raise ValueError(f"{'; '.join(problems[:5])}.")
