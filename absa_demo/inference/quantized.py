"""A faster runtime for transformers on a CPU: ONNX Runtime, in 8-bit integers."""

import os
import random
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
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
from absa_demo.models.encoders.transformer import Layers, TransformerEncoder
from absa_demo.models.network import Encoded
from absa_demo.text.vocabulary import TokenIds

MAX_MOVE = 0.05  # a model runs exactly if rounding moves one of its probabilities by more
_LEAST_WIDTH = 128  # of a transformer; in a narrower one, rounding costs more time than it saves
_TRIAL_SENTENCES, _TRIAL_STRINGS = 24, 12
_TRIAL_WORDS = range(8, 13)  # of similar length, so that padding is little
_TOKENS_AT_ONCE = 200  # more would be no faster, and would leave the processor's cache

_rounded: WeakKeyDictionary[TransformerEncoder, Layers | None] = WeakKeyDictionary()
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

    least_batch_tokens = 3000  # enough groups of texts to keep the cores busy

    @property
    def cost(self) -> float:
        return super().cost - self._encoder.cpu_cost / 2

    @property
    def _encoder(self) -> TransformerEncoder:
        assert isinstance(self.network.encoder, TransformerEncoder)
        return self.network.encoder

    def prepare(self) -> None:
        """Round an encoder once. It takes about a second, so only memory keeps the result."""
        super().prepare()
        if self._encoder not in _rounded:
            with _preparing:
                if self._encoder not in _rounded:
                    is_gelu = self._encoder.transformer.config.hidden_act == "gelu"
                    layers, move = self.round_layers() if is_gelu else (None, 0)
                    _rounded[self._encoder] = layers if move <= MAX_MOVE else None

    @torch.inference_mode()
    def round_layers(self) -> tuple[Layers, float]:
        """Return the layers in 8 bits, and the most that they move a probability in a trial."""
        encoder = self._encoder
        batch = Batch.of(list(map(encoder.tokenizer.encode, self._trial_sentences())))
        exact = _RecordedLayers(encoder.transformer)
        expected = self._probabilities(encoder.encode(exact, batch))
        rounded = _RoundedLayers(encoder.transformer, exact.inputs())
        moves = self._probabilities(encoder.encode(rounded, batch)) - expected
        return rounded, moves.abs().max().item()

    def _trial_sentences(self) -> list[list[str]]:
        """Return some of the sample's, and strings of training words, in the model's language."""
        reviews = sample_reviews().frame["review"]
        sentences = (each.keys for text in reviews for each in self.config.read_words(text))
        english = islice(
            (keys for keys in sentences if len(keys) in _TRIAL_WORDS), _TRIAL_SENTENCES
        )
        chooser, words = random.Random(0), sorted(self.vocabulary.training_words)
        return [*english, *(chooser.choices(words, k=5) for _ in range(_TRIAL_STRINGS) if words)]

    def _probabilities(self, encoded: Encoded) -> Tensor:
        """Return those of each aspect, of each aspect with each polarity, and of complaining."""
        scores, (of_detection, of_polarity) = self.network.head(encoded), self.config.temperatures
        detection = (scores.detection / of_detection).sigmoid()
        pairs = detection[..., None] * (scores.polarity / of_polarity).softmax(-1)
        acts = [scores.meaning.acts.sigmoid()] if scores.meaning else []
        return torch.cat([detection, pairs.flatten(1), *acts], 1)

    def _run_encoder(self, inputs: Sequence[TokenIds]) -> Encoded:
        if layers := _rounded[self._encoder]:
            return self._encoder.encode(layers, Batch.of(inputs))
        return super()._run_encoder(inputs)


class _RecordedLayers:
    """Runs the layers exactly, and keeps what each linear one is given, to steer the rounding."""

    def __init__(self, transformer: Any) -> None:
        self._transformer = transformer
        self._inputs: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def __call__(self, ids: Tensor, visible: Tensor) -> tuple[Tensor, Tensor]:
        def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            self._inputs[layer].append(inputs[0][visible])

        with ExitStack() as hooks:
            for layer in self._transformer.modules():
                if isinstance(layer, nn.Linear):
                    hooks.enter_context(layer.register_forward_pre_hook(record))
            states = self._transformer(ids, visible.long(), output_hidden_states=True).hidden_states
        return states[0], states[-1]

    def inputs(self) -> dict[nn.Module, Any]:
        return {layer: torch.cat(inputs).numpy() for layer, inputs in self._inputs.items()}


class _RoundedLayers:
    def __init__(self, transformer: Any, typical: Mapping[nn.Module, Any]) -> None:
        import onnxruntime  # the small models never need these

        from absa_demo.inference.quantized_graph import build_graph, has_position_bias

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a core for each group of texts wastes less
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.execution_order = onnxruntime.ExecutionOrder.PRIORITY_BASED  # as they were added
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a plan for every shape
        graph = build_graph(transformer, typical)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._transformer, self._has_bias = transformer, has_position_bias(transformer)

    def __call__(self, ids: Tensor, visible: Tensor) -> tuple[Tensor, Tensor]:
        """Texts meet only others of their length: even masked padding can change a rounding."""
        first = self._transformer.embeddings(input_ids=ids)
        states, lengths = first.numpy(), visible.sum(1).numpy()
        last, groups = np.zeros_like(states), []
        for length in np.unique(lengths[lengths > 2]).tolist():  # more than the two marks
            rows, bias = np.flatnonzero(lengths == length), self._bias(first[:1, :length])
            parts = np.array_split(rows, min(len(rows), 1 + len(rows) * length // _TOKENS_AT_ONCE))
            groups += [(part, length, bias) for part in parts]

        def run(rows: NDArray[np.intp], length: int, bias: dict[str, Any]) -> None:
            [words] = self._session.run(None, {"states": states[rows, :length]} | bias)
            last[rows, 1 : length - 1] = words.reshape(len(rows), length - 2, -1)

        groups.sort(key=lambda group: -len(group[0]) * group[1])  # so that the cores end together
        with ThreadPoolExecutor(torch.get_num_threads()) as cores:
            for job in [cores.submit(run, *group) for group in groups]:
                job.result()
        return first, torch.from_numpy(last)

    def _bias(self, states: Tensor) -> dict[str, Any]:
        if not self._has_bias:
            return {}
        return {"bias": self._transformer.encoder.compute_position_bias(states).numpy()}
