"""A pretrained transformer as the encoder, tuned with LoRA, under anchored AS-Capsules."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from absa_demo.models.batch import Batch, Scores
from absa_demo.models.heads.as_capsules import ASCapsules
from absa_demo.models.layers import AspectLinear
from absa_demo.models.network import Architecture, Encoded, Encoder, Sizes

_WINDOW = 254  # pieces that the transformer reads at once. A longer text takes several windows.
_ANCHOR_WEIGHT = 0.5


class TransformerEncoder(Encoder):
    """Word pieces in, words out. It runs only once a transformer is attached."""

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__()
        self.rank, self.width = architecture.rank, sizes.vector_width
        self.project = nn.Sequential(
            nn.Dropout(architecture.dropout),
            nn.Linear(sizes.vector_width, 2 * architecture.width),
        )
        self.adapter: dict[str, Tensor] = {}  # LoRA's weights, as a checkpoint stores them
        self.transformer: Any = None
        self._in_bfloat16 = False
        self.pieces: Any = None  # splits words for it, and knows the marks around a text

    def __getstate__(self) -> dict[str, Any]:
        """Another process attaches a transformer of its own."""
        detached = {"_modules": {"project": self.project}, "transformer": None, "pieces": None}
        return self.__dict__ | detached

    @property
    def pretrained(self) -> list[nn.Parameter]:
        return [weights for weights in self.transformer.parameters() if weights.requires_grad]

    def attach(self, transformer: Any, pieces: Any, trainable: bool) -> None:
        import peft  # takes seconds, which the small models must not pay

        if transformer.config.hidden_size != self.width:
            raise ValueError("their widths differ.")
        transformer.to(next(self.project.parameters()).device)
        layers = [name for name, m in transformer.named_modules() if isinstance(m, nn.Linear)]
        lora = peft.LoraConfig(r=self.rank, lora_alpha=2 * self.rank, target_modules=layers)
        tuned = peft.get_peft_model(transformer, lora)
        if self.adapter:
            if _shapes(self.adapter) != _shapes(_adapter_of(tuned)):
                raise ValueError("the adapter's tensors do not fit it.")
            peft.set_peft_model_state_dict(tuned, self.adapter)
        self.transformer = (
            tuned if trainable else tuned.merge_and_unload().eval().requires_grad_(False)
        )
        self.pieces = pieces

    def use_bfloat16(self) -> None:
        """Round the frozen weights once, which autocast would do at every step."""
        for layer in self.transformer.modules():
            if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
                layer.bfloat16()
        self._in_bfloat16 = True

    def release(self) -> None:
        """After training: keep the adapter, and let go of the transformer."""
        self.adapter, self.transformer, self.pieces = _adapter_of(self.transformer), None, None

    def forward(self, batch: Batch) -> Encoded:
        pieces, owners, is_punctuation = batch.ids.unbind(-1)  # each (B, S)
        windows = zip(
            *(torch.split(each, _WINDOW, 1) for each in (pieces, batch.mask)), strict=True
        )
        layers = torch.cat([self._read(*window) for window in windows], 1)  # (B, S, 2 * D)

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

    def _read(self, pieces: Tensor, mask: Tensor) -> Tensor:
        """The first layer beside the last: (B, S) -> (B, S, 2 * D)."""
        opening, closing = self.pieces.marks
        ends = mask.sum(1, keepdim=True) + 1
        ids = functional.pad(pieces, (1, 1), value=opening).scatter(1, ends, closing)
        visible = torch.arange(ids.size(1), device=ids.device) <= ends
        with (
            torch.autocast(ids.device.type, torch.bfloat16) if self._in_bfloat16 else nullcontext()
        ):
            layers = self.transformer(ids, visible.long(), output_hidden_states=True).hidden_states
        return torch.cat([layers[0], layers[-1]], -1)[:, 1:-1].float()


def _adapter_of(tuned: Any) -> dict[str, Tensor]:
    import peft

    # Left to decide about the embeddings, peft would ask the Hub.
    return dict(peft.get_peft_model_state_dict(tuned, save_embedding_layers=False))


def _shapes(weights: dict[str, Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in weights.items()}


class AnchoredCapsules(ASCapsules):
    """AS-Capsules whose attention must rest on words that tell the answer by themselves.

    Every state of a transformer knows the whole sentence, so attention could rest anywhere. In
    training, the answer is therefore also read from the attended words without their context.
    """

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__(architecture, sizes)
        self.detect_alone = AspectLinear(sizes.aspects, sizes.vector_width, 1)
        self.classify_alone = nn.Linear(sizes.vector_width, sizes.polarities)

    def forward(self, encoded: Encoded) -> Scores:
        scores = super().forward(encoded)
        vectors = self.dropout(functional.layer_norm(encoded.vectors, encoded.vectors.shape[-1:]))
        anchor = Scores(
            detection=self.detect_alone(scores.attentions["aspect"] @ vectors).squeeze(-1),
            polarity=self.classify_alone(scores.attentions["sentiment"] @ vectors),
            attentions={},
        )
        return replace(scores, anchor=anchor)

    def loss(self, scores: Scores, targets: Tensor) -> Tensor:
        assert scores.anchor is not None
        return super().loss(scores, targets) + _ANCHOR_WEIGHT * super().loss(scores.anchor, targets)

    def teaching_loss(self, scores: Scores, lessons: Tensor) -> Tensor:
        assert scores.anchor is not None
        anchor = super().teaching_loss(scores.anchor, lessons)
        return super().teaching_loss(scores, lessons) + _ANCHOR_WEIGHT * anchor
