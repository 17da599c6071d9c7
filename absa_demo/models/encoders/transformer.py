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
_LORA_SCALE = 2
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
                self.transformer = self._add_adapter(transformer, trainable)
                self._is_tuning, self.is_ready = trainable, True

    def _add_adapter(self, transformer: Any, trainable: bool) -> Any:
        """Return the base with LoRA: as layers to train, or else merged into its weights."""
        linear = {name: m for name, m in transformer.named_modules() if isinstance(m, nn.Linear)}
        self._require_fit(transformer.config.hidden_size, linear)
        if trainable:
            import peft  # takes a second, which a prediction need not pay

            alpha = _LORA_SCALE * self.rank
            lora = peft.LoraConfig(r=self.rank, lora_alpha=alpha, target_modules=list(linear))
            tuned = peft.get_peft_model(transformer, lora)
            if self.adapter:
                peft.set_peft_model_state_dict(tuned, self.adapter)
            return tuned
        for name, layer in linear.items() if self.adapter else ():
            down, up = (self.adapter[key] for key in _lora_keys(name))
            layer.weight = nn.Parameter(layer.weight.addmm(up, down, alpha=_LORA_SCALE))
        return transformer.eval().requires_grad_(False)

    def _require_fit(self, width: int, linear: dict[str, nn.Linear]) -> None:
        refusal = f"The checkpoint cannot use its base, {self._base_name}"
        shapes: dict[str, tuple[int, ...]] = {}
        if width != self.width:
            raise InputError(f"{refusal}: their widths differ.")
        for name, layer in linear.items():
            down, up = _lora_keys(name)
            shapes |= {down: (self.rank, layer.in_features), up: (layer.out_features, self.rank)}
        if self.adapter and shapes != {key: each.shape for key, each in self.adapter.items()}:
            raise InputError(f"{refusal}: the adapter's tensors do not fit it.")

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
        first, last = zip(*(self._read(run_layers, *each) for each in windows), strict=True)

        # A word is the mean of its pieces. `owns` is (B, T, S), for T words.
        positions = torch.arange(int(owners.max()) + 1, device=owners.device)
        owns = (owners[:, None] == positions[:, None]) & batch.mask[:, None]
        shares, mask = owns / owns.sum(-1, keepdim=True).clamp(min=1), owns.any(-1)
        with torch.autocast(owners.device.type, enabled=False):
            vectors, states = (shares @ torch.cat(each, 1).float() for each in (first, last))
        # A transformer sums a sentence up in its full stop, and attention would settle there.
        words = mask & ~(owns & is_punctuation.bool()[:, None]).any(-1)
        attendable = torch.where(words.any(1, keepdim=True), words, mask)
        return Encoded(vectors, self.project(states), mask, attendable)

    def _read(self, run_layers: Layers, pieces: Tensor, mask: Tensor) -> list[Tensor]:
        """Return the states of the first layer and of the last: (B, S) -> each (B, S, D)."""
        opening, closing = self.tokenizer.marks
        ends = mask.sum(1, keepdim=True) + 1
        ids = functional.pad(pieces, (1, 1), value=opening).scatter(1, ends, closing)
        visible = torch.arange(ids.size(1), device=ids.device) <= ends
        return [states[:, 1:-1] for states in run_layers(ids, visible)]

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


def _lora_keys(layer: str) -> list[str]:
    """Return what peft, and so a checkpoint, calls the two matrices of a layer's adapter."""
    return [f"base_model.model.{layer}.lora_{half}.weight" for half in "AB"]
