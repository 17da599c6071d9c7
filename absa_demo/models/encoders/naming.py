"""A transformer encoder that also turns the names of aspects into capsules."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from absa_demo.models.batch import Batch
from absa_demo.models.encoders.transformer import TransformerEncoder
from absa_demo.models.network import Architecture, Sizes
from absa_demo.text.pieces import WordPieces


class NamingEncoder(TransformerEncoder):
    """Sentences are read with the adapter, and names without it.

    So a name keeps the meaning that the base gave it, whether or not training ever used it.
    """

    base_attributes = (*TransformerEncoder.base_attributes, "untuned")

    def __init__(
        self,
        architecture: Architecture,
        sizes: Sizes,
        base_name: str,
        load_base: Callable[[], tuple[Any, WordPieces]],
    ) -> None:
        super().__init__(architecture, sizes, base_name, load_base)
        self.project = nn.Sequential()  # states and capsules must stay comparable
        self.untuned: Any = None

    def _add_adapter(self, transformer: Any, trainable: bool) -> Any:
        # An adapter changes no weight in place, so the two can share the base's.
        shared = {id(weights): weights for weights in transformer.parameters()}
        self.untuned = deepcopy(transformer, shared).requires_grad_(False)
        return super()._add_adapter(transformer, trainable)

    @torch.no_grad()
    def read_names(self, names: Sequence[Sequence[str]]) -> Tensor:
        """Return a unit vector (A, D) for the words of each name: the mean of their states."""
        batch = Batch.of(list(map(self.tokenizer.encode, names)), self.untuned.device)
        encoded = self.encode(partial(self._run, self.untuned), batch)
        return functional.normalize((encoded.states * encoded.attendable[..., None]).sum(1), dim=-1)
