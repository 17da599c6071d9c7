"""Start a network from another one whose aspects or polarities differ."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from absa_demo.models.heads import build_head
from absa_demo.models.network import Architecture, Network, Sizes

# Of each aspect or polarity that both have: (index in the old network, index in the new).
Matches = Sequence[tuple[int, int]]


def match_names(old: Sequence[str], new: Sequence[str]) -> Matches:
    positions = {name.lower(): index for index, name in enumerate(old)}
    return [(positions[n.lower()], index) for index, n in enumerate(new) if n.lower() in positions]


@torch.no_grad()
def carry_over(
    old: Network, new: Network, architecture: Architecture, aspects: Matches, polarities: Matches
) -> None:
    """Copy every weight but the word vectors. What belongs to a new label keeps its fresh value."""
    new.encoder.start_from(old.encoder)

    # An axis counts aspects if it grows when an aspect is added, so no head has to declare them.
    def shapes(sizes: Sizes) -> dict[str, torch.Size]:
        with torch.device("meta"):
            head = build_head(architecture, sizes)
        return {name: weights.shape for name, weights in head.named_parameters()}

    sizes = Sizes(aspects=1, polarities=1, vector_width=1)
    base = shapes(sizes)
    probes = [
        (shapes(replace(sizes, aspects=2)), aspects),
        (shapes(replace(sizes, polarities=2)), polarities),
    ]
    for name, weights in new.head.named_parameters():
        axes: list[Matches] = [[(i, i) for i in range(length)] for length in weights.shape]
        for grown, matches in probes:
            for axis, length in enumerate(grown[name]):
                if length != base[name][axis]:
                    axes[axis] = matches
        if all(axes):
            source, target = (
                torch.meshgrid([torch.tensor(pairs)[:, side] for pairs in axes], indexing="ij")
                for side in (0, 1)
            )
            weights[target] = old.head.get_parameter(name).cpu()[source]
