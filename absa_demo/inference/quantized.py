"""A faster runtime for transformers on a CPU: ONNX Runtime, in 8-bit integers."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from absa_demo.checkpoint.config import Checkpoint
from absa_demo.data.sample import sample_reviews
from absa_demo.inference.cache import SentenceCache
from absa_demo.inference.runtime import TorchRuntime
from absa_demo.models.batch import Batch
from absa_demo.models.encoders.transformer import TransformerEncoder
from absa_demo.models.network import Encoded
from absa_demo.text.tokens import word_keys
from absa_demo.text.vocabulary import TokenIds

_LEAST_WIDTH = 128  # of a transformer; in a narrower one, rounding costs more time than it saves
_TYPICAL_TEXTS = 10
_TOKENS_AT_ONCE = 160  # so that what lies between two products stays in the processor's cache

_prepared: WeakKeyDictionary[TransformerEncoder, "_Layers"] = WeakKeyDictionary()
_preparing = threading.Lock()


def fastest_runtime(
    checkpoint: Checkpoint, device: torch.device, cache: SentenceCache | None = None
) -> TorchRuntime:
    """Return the quantized runtime where it helps, unless the user asks for the reference."""
    config = checkpoint.config
    helps = device.type == "cpu" and config.base and config.vector_width >= _LEAST_WIDTH
    is_wanted = os.environ.get("ABSA_DEMO_RUNTIME") != "torch"
    return (QuantizedRuntime if helps and is_wanted else TorchRuntime)(checkpoint, device, cache)


class QuantizedRuntime(TorchRuntime):
    """Runs a transformer's layers in ONNX Runtime, and all else in torch."""

    least_batch_tokens = 4000  # enough groups of texts to keep the cores busy

    @property
    def cost(self) -> float:
        return super().cost - self._encoder.cpu_cost / 2

    @property
    def _encoder(self) -> TransformerEncoder:
        assert isinstance(self.network.encoder, TransformerEncoder)
        return self.network.encoder

    def prepare(self) -> None:
        """Build the graph once for an encoder. It takes seconds, so only memory keeps it."""
        super().prepare()
        if self._encoder not in _prepared:
            with _preparing:
                _prepared[self._encoder] = _prepared.get(self._encoder) or _Layers(self._encoder)

    def _run_encoder(self, inputs: Sequence[TokenIds]) -> Encoded:
        return self._encoder.encode(_prepared[self._encoder], Batch.of(inputs))


class _Layers:
    def __init__(self, encoder: TransformerEncoder) -> None:
        import onnxruntime  # the small models never need these

        from absa_demo.inference.quantized_graph import build_graph, has_position_bias

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a core for each group of texts wastes less
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a plan for every shape
        graph = build_graph(encoder.transformer, _typical_inputs(encoder))
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._transformer = encoder.transformer
        self._has_bias = has_position_bias(encoder.transformer)

    def __call__(self, ids: Tensor, visible: Tensor) -> tuple[Tensor, Tensor]:
        """Texts meet only others of their length: even masked padding can change a rounding."""
        first = self._transformer.embeddings(input_ids=ids)
        states, lengths = first.numpy(), visible.sum(1).numpy()
        last, jobs = np.zeros_like(states), []

        def run(rows: NDArray[np.intp], length: int, bias: dict[str, Any]) -> None:
            [last[rows, :length]] = self._session.run(
                None, {"states": states[rows, :length]} | bias
            )

        with ThreadPoolExecutor(torch.get_num_threads()) as cores:
            for length in np.unique(lengths)[::-1]:
                rows, bias = np.flatnonzero(lengths == length), self._bias(first[:1, :length])
                groups = min(len(rows), 1 + len(rows) * length // _TOKENS_AT_ONCE)
                jobs += [cores.submit(run, g, length, bias) for g in np.array_split(rows, groups)]
        for job in jobs:
            job.result()
        return first, torch.from_numpy(last)

    def _bias(self, states: Tensor) -> dict[str, Any]:
        if not self._has_bias:
            return {}
        return {"bias": self._transformer.encoder.compute_position_bias(states).numpy()}


@torch.inference_mode()
def _typical_inputs(encoder: TransformerEncoder) -> dict[nn.Module, Any]:
    """Return what each linear layer is given for a few texts. They only steer the rounding."""
    texts = sample_reviews().frame["review"][:_TYPICAL_TEXTS]
    seen: dict[nn.Module, list[Tensor]] = {
        layer: [] for layer in encoder.transformer.modules() if type(layer) is nn.Linear
    }
    hooks = [
        layer.register_forward_pre_hook(lambda layer, inputs: seen[layer].append(inputs[0][0]))
        for layer in seen
    ]
    try:
        for text in texts:
            encoder(Batch.of([encoder.tokenizer.encode(word_keys(text))]))
    finally:
        for hook in hooks:
            hook.remove()
    return {layer: torch.cat(inputs).numpy() for layer, inputs in seen.items()}
