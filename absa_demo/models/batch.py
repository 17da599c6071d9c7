"""What goes into a network, and what comes out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

# Targets are polarity indices, or one of these.
ABSENT, UNJUDGED = -1, -2
# One text: the ids of its words or, for a transformer, three numbers per word piece.
Row = Sequence[int] | Sequence[tuple[int, int, int]]


@dataclass(frozen=True)
class Batch:
    ids: Tensor  # (B, T), or (B, T, 3) for word pieces; padded on the right
    mask: Tensor  # (B, T), true on words

    @classmethod
    def of(cls, rows: Sequence[Row], device: torch.device | str = "cpu") -> "Batch":
        lengths = np.array([len(row) for row in rows])
        mask = np.arange(lengths.max()) < lengths[:, None]
        joined = np.concatenate(rows)
        ids = np.zeros((*mask.shape, *joined.shape[1:]), dtype=np.int64)
        ids[mask] = joined
        return cls(torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device))


@dataclass(frozen=True)
class Scores:
    detection: Tensor  # logits (B, A)
    polarity: Tensor  # logits (B, A, P)
    attentions: dict[str, Tensor]  # each (B, A, T)
    reconstruction: Tensor | None = None  # (B, A), for RNN-Capsule's loss
    anchor: "Scores | None" = None  # from the attended words alone, for the encoder preset's loss


def group_rows(
    order: Iterable[int], lengths: Sequence[int], max_rows: int, max_words: int
) -> Iterator[list[int]]:
    """Cut `order` into batches whose padded size, rows x longest, stays within `max_words`."""
    group: list[int] = []
    longest = 0
    for row in order:
        longest = max(longest, lengths[row])
        if group and (len(group) == max_rows or (len(group) + 1) * longest > max_words):
            yield group
            group, longest = [], lengths[row]
        group.append(row)
    if group:
        yield group
