"""What goes into a network, and what comes out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from absa_demo.text.vocabulary import TokenIds

# Targets are polarity indices, or one of these.
ABSENT, UNJUDGED = -1, -2


@dataclass(frozen=True)
class Batch:
    """The fields of `TokenIds`, each (B, T) and padded on the right."""

    ids: Tensor
    mask: Tensor  # false on padding
    words: Tensor | None = None
    punctuation: Tensor | None = None

    @classmethod
    def of(cls, inputs: Sequence[TokenIds], device: torch.device | str = "cpu") -> "Batch":
        ids, _, words, punctuation = zip(*inputs, strict=True)
        lengths = np.array(list(map(len, ids)))
        mask = np.arange(lengths.max()) < lengths[:, None]

        def pad(rows: Sequence[Sequence[int]]) -> Tensor:
            padded = np.zeros(mask.shape, dtype=np.int64)
            padded[mask] = np.fromiter(chain.from_iterable(rows), np.int64)
            return torch.from_numpy(padded).to(device)

        of_pieces = (pad(words), pad(punctuation)) if words[0] else ()
        return cls(pad(ids), torch.from_numpy(mask).to(device), *of_pieces)


class MeaningScores(NamedTuple):
    acts: Tensor  # logits (B, 3), of a complaint, of praise, and of a reason being given
    harm: Tensor  # logits (B, 1 + kinds of harm)
    vector: Tensor  # (B, D), of unit length


@dataclass(frozen=True)
class Scores:
    detection: Tensor  # logits (B, A)
    polarity: Tensor  # logits (B, A, P)
    attentions: dict[str, Tensor]  # each (B, A, T)
    reconstruction: Tensor | None = None  # (B, A), for RNN-Capsule's loss
    anchor: "Scores | None" = None  # from the attended words alone, for the encoder preset's loss
    meaning: MeaningScores | None = None


def group_by_length(
    order: Iterable[int], lengths: Sequence[int] | Mapping[int, int], max_rows: int, max_tokens: int
) -> Iterator[list[int]]:
    """Cut `order` into batches whose padded size, rows x longest, stays within `max_tokens`."""
    group: list[int] = []
    longest = 0
    for row in order:
        longest = max(longest, lengths[row])
        if group and (len(group) == max_rows or (len(group) + 1) * longest > max_tokens):
            yield group
            group, longest = [], lengths[row]
        group.append(row)
    if group:
        yield group
