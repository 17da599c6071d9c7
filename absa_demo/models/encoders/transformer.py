"""A pretrained transformer as the encoder, tuned with LoRA."""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from absa_demo.models.batch import Batch
from absa_demo.models.network import Architecture, Encoded, Encoder, Sizes, Weights
from absa_demo.schema import InputError
from absa_demo.text.pieces import WordPieces

_WINDOW = 254  # pieces that the transformer reads at once. A longer text takes several windows.
_ADAPTER = "adapter."
_loading = threading.Lock()

# From ids and which of them are visible, each (B, S), to the first layer's states and the last's.
Layers = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]


class TransformerEncoder(Encoder):
    """Word pieces in, words out. Its base, the pretrained transformer, is loaded at first use."""

    tokenizer: WordPieces
    cpu_cost = 20
    is_ready = False
    base_attributes: ClassVar[tuple[str, ...]] = ("transformer", "tokenizer")

    def __init__(
        self,
        architecture: Architecture,
        sizes: Sizes,
        base_name: str,
        load_base: Callable[[], tuple[Any, WordPieces]],
    ) -> None:
        super().__init__()
        self.rank, self.width = architecture.rank, sizes.vector_width
        self.units_per_token = 2 * self.width  # for its hidden states
        self.project = nn.Sequential(
            nn.Dropout(architecture.dropout),
            nn.Linear(sizes.vector_width, 2 * architecture.width),
        )
        self.adapter: Weights = {}  # LoRA's weights, as a checkpoint stores them
        self.transformer: Any = None
        self._base_name, self._load_base = base_name, load_base
        self._is_tuning = self._in_bfloat16 = False

    def __getstate__(self) -> dict[str, Any]:
        """Leave the base behind: another process loads its own."""
        unloaded = dict.fromkeys(self.base_attributes)
        modules = {name: layer for name, layer in self._modules.items() if name not in unloaded}
        return self.__dict__ | unloaded | {"_modules": modules, "is_ready": False}

    @property
    def pretrained(self) -> list[nn.Parameter]:
        return [weights for weights in self.transformer.parameters() if weights.requires_grad]

    def prepare(self, trainable: bool = False) -> None:
        if self.is_ready:
            return
        with _loading:
            if not self.is_ready:
                transformer, self.tokenizer = self._load_base()
                tuned = self._add_adapter(transformer)
                self.transformer = (
                    tuned if trainable else tuned.merge_and_unload().eval().requires_grad_(False)
                )
                self._is_tuning, self.is_ready = trainable, True

    def _add_adapter(self, transformer: Any) -> Any:
        import peft  # takes seconds, which the small models must not pay

        refusal = f"The checkpoint cannot use its base, {self._base_name}"
        if transformer.config.hidden_size != self.width:
            raise InputError(f"{refusal}: their widths differ.")
        layers = [name for name, m in transformer.named_modules() if isinstance(m, nn.Linear)]
        lora = peft.LoraConfig(r=self.rank, lora_alpha=2 * self.rank, target_modules=layers)
        tuned = peft.get_peft_model(transformer, lora)
        if self.adapter:
            if _shapes(self.adapter) != _shapes(_adapter_of(tuned)):
                raise InputError(f"{refusal}: the adapter's tensors do not fit it.")
            peft.set_peft_model_state_dict(tuned, self.adapter)
        return tuned

    def use_bfloat16(self) -> None:
        for layer in self.transformer.modules():
            if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
                layer.bfloat16()
        self._in_bfloat16 = True

    def start_from(self, other: Self) -> None:
        self.adapter = other.adapter
        self.project.load_state_dict(other.project.state_dict())

    def pack(self) -> Weights:
        """Store the adapter, and nothing of the base."""
        adapter = _adapter_of(self.transformer) if self._is_tuning else self.adapter
        own: Weights = self.project.state_dict(prefix="encoder.project.")
        return own | {_ADAPTER + name: tensor for name, tensor in adapter.items()}

    def unpack(self, stored: Weights) -> Weights:
        # Only the base knows the adapter's shapes, so they are checked in `prepare`.
        weights = dict(stored)
        names = [name for name in weights if name.startswith(_ADAPTER)]
        if not names:
            raise ValueError("the adapter is missing.")
        self.adapter = {name.removeprefix(_ADAPTER): weights.pop(name) for name in names}
        return weights

    def forward(self, batch: Batch) -> Encoded:
        return self.encode(partial(self._run, self.transformer), batch)

    def encode(self, run_layers: Layers, batch: Batch) -> Encoded:
        """Do what `forward` does, with another way to run the transformer's layers."""
        owners, is_punctuation = batch.words, batch.punctuation  # (B, S), for S pieces
        assert owners is not None
        assert is_punctuation is not None
        windows = zip(
            *(torch.split(each, _WINDOW, 1) for each in (batch.ids, batch.mask)), strict=True
        )
        layers = torch.cat([self._read(run_layers, *each) for each in windows], 1)  # (B, S, 2D)

        def by_word(values: Tensor) -> Tensor:  # sums: (B, S, N) -> (B, T, N)
            sums = values.new_zeros(len(values), int(owners.max()) + 1, values.size(-1))
            index = owners[..., None].expand_as(values)
            return sums.scatter_add(1, index, values * batch.mask[..., None])

        counts = by_word(torch.ones_like(layers[..., :1]))
        vectors, states = (by_word(layers) / counts.clamp(min=1)).chunk(2, -1)
        mask = counts[..., 0] > 0
        # A transformer sums a sentence up in its full stop, and attention would settle there.
        words = mask & (by_word(is_punctuation[..., None])[..., 0] == 0)
        attendable = torch.where(words.any(1, keepdim=True), words, mask)
        return Encoded(vectors, self.project(states), mask, attendable)

    def _read(self, run_layers: Layers, pieces: Tensor, mask: Tensor) -> Tensor:
        """Return the first layer beside the last: (B, S) -> (B, S, 2 * D)."""
        opening, closing = self.tokenizer.marks
        ends = mask.sum(1, keepdim=True) + 1
        ids = functional.pad(pieces, (1, 1), value=opening).scatter(1, ends, closing)
        visible = torch.arange(ids.size(1), device=ids.device) <= ends
        return torch.cat(run_layers(ids, visible), -1)[:, 1:-1].float()

    def _run(self, transformer: Any, ids: Tensor, visible: Tensor) -> tuple[Tensor, Tensor]:
        with (
            torch.autocast(ids.device.type, torch.bfloat16) if self._in_bfloat16 else nullcontext()
        ):
            layers = transformer(ids, visible.long(), output_hidden_states=True).hidden_states
        return layers[0], layers[-1]


def _adapter_of(tuned: Any) -> Weights:
    import peft

    # Left to decide about the embeddings, peft would ask the Hub.
    return dict(peft.get_peft_model_state_dict(tuned, save_embedding_layers=False))


def _shapes(weights: Weights) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in weights.items()}
