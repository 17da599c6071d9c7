"""The middle step of a prediction: from the words of sentences to their scores."""

import threading
from array import array
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from absa_demo.checkpoint.config import Checkpoint
from absa_demo.inference.cache import SentenceCache
from absa_demo.models.batch import Batch, MeaningScores, group_by_length
from absa_demo.models.network import Encoded, exclusive
from absa_demo.schema import HARMS, InputError, Meaning
from absa_demo.text.vocabulary import TokenIds

# A batch's tokens x the width of their states: on a CPU few enough to stay in its cache.
_CPU_BATCH_UNITS, _GPU_BATCH_UNITS = 900_000, 50_000_000
_LARGE_BLOCK_BYTES = 32_000_000
_FEW_ASPECTS = 5  # a small model with so many has a cost of 1
_GPU_GAIN = 4  # assumed, not measured. It makes the chunks of a file large enough to fill a batch.
_placing = threading.Lock()  # several runtimes may share a network


class BatchResult(NamedTuple):
    indices: list[int]  # which of the sentences these are
    probabilities: NDArray[np.float32]  # (B, A), calibrated
    sentiments: NDArray[np.float32]  # (B, A, P), calibrated
    attentions: NDArray[np.float32]  # (B, A, attentions, T), padded on the right
    meanings: Sequence[Meaning | None]


class TorchRuntime:
    """Runs a network in batches, on any device. It is the reference for the 8-bit runtime."""

    least_batch_tokens = 1000

    def __init__(
        self, checkpoint: Checkpoint, device: torch.device, cache: SentenceCache | None = None
    ) -> None:
        self.config, self.device, self._cache = checkpoint.config, device, cache
        self.vocabulary = checkpoint.vocabulary
        self.network, self._is_placed = checkpoint.network.eval(), False
        units = _GPU_BATCH_UNITS if device.type == "cuda" else _CPU_BATCH_UNITS
        of_head = len(self.config.aspects) * self.config.architecture.width
        per_token = of_head + self.network.encoder.units_per_token
        self._batch_tokens = max(units // per_token, self.least_batch_tokens)

    @property
    def cost(self) -> float:
        """Roughly how many times longer a text takes than with a small model of five aspects."""
        encoder_cost = self.network.encoder.cpu_cost if self.device.type == "cpu" else 0
        cost = max(1, len(self.config.aspects) / _FEW_ASPECTS) + encoder_cost
        return cost / _GPU_GAIN if self.device.type == "cuda" else cost

    def prepare(self) -> None:
        """Download and load whatever is still missing. Later calls return at once."""
        if not self._is_placed:
            self.network.encoder.prepare()
            with exclusive(self.device), _placing:
                self.network.to(self.device)
            # Once it has freed so large a block, glibc keeps a batch's memory for the next one.
            # Asking the system for it each time took a fifth of a small model's time.
            np.empty(_LARGE_BLOCK_BYTES, np.uint8)
            self._is_placed = True

    def run(self, sentences: Sequence[Sequence[str]]) -> Iterator[BatchResult]:
        """Score each sentence once, in any order, and yield after each batch."""
        self.prepare()
        for inputs in self._tokenized(sentences):
            yield from self._run_all(inputs)

    def _tokenized(self, sentences: Sequence[Sequence[str]]) -> Iterator[dict[int, TokenIds]]:
        """Yield sentences by their index. While a GPU runs some, a thread tokenizes the next."""

        def tokenize(indices: Iterable[int]) -> dict[int, TokenIds]:
            return {
                index: self.network.encoder.tokenizer.encode(sentences[index]) for index in indices
            }

        if self.device.type != "cuda":
            yield tokenize(range(len(sentences)))
            return
        lengths = list(map(len, sentences))
        order = sorted(range(len(lengths)), key=lengths.__getitem__)
        with ThreadPoolExecutor(1) as thread:
            yield from thread.map(
                tokenize, group_by_length(order, lengths, len(order), self._batch_tokens)
            )

    def _run_all(self, inputs: dict[int, TokenIds]) -> Iterator[BatchResult]:
        lengths = {index: len(tokens.ids) for index, tokens in inputs.items()}
        order, done = sorted(inputs, key=lengths.__getitem__), 0
        while done < len(order):
            for group in group_by_length(order[done:], lengths, len(order), self._batch_tokens):
                try:
                    with exclusive(self.device):
                        result = self._run_batch(group, [inputs[index] for index in group])
                except torch.OutOfMemoryError as error:
                    self._halve_batches(len(group), lengths[group[-1]], error)
                    break
                done += len(group)
                yield result

    def _halve_batches(self, sentences: int, longest: int, error: Exception) -> None:
        if sentences == 1:
            raise InputError(
                f"There is too little free memory on {self.device} for even one sentence. "
                "Close what else uses it, or run on the CPU: --device cpu."
            ) from error
        self._batch_tokens = sentences * longest // 2

    def encode(self, inputs: Sequence[TokenIds]) -> Encoded:
        """Run the encoder alone, on one batch."""
        if self._cache is None:
            return self._run_encoder(inputs)
        return self._cache.encode(self.network.encoder, inputs, self._run_encoder)

    def _run_encoder(self, inputs: Sequence[TokenIds]) -> Encoded:
        encoded: Encoded = self.network.encoder(Batch.of(inputs, self.device))
        return encoded

    @torch.inference_mode()
    def _run_batch(self, indices: list[int], inputs: list[TokenIds]) -> BatchResult:
        on_gpu = self.device.type == "cuda"
        with torch.autocast("cuda", torch.float16) if on_gpu else nullcontext():
            scores = self.network.head(self.encode(inputs))
        detection_temperature, polarity_temperature = self.config.temperatures
        named = [scores.attentions[name] for name in self.network.head.attentions]
        probabilities, sentiments, attentions, *meaning = _copy_back(
            (scores.detection.float() / detection_temperature).sigmoid(),
            (scores.polarity.float() / polarity_temperature).softmax(-1),
            torch.stack(named, 2).float() if named else scores.detection.new_empty(len(inputs), 0),
            *(_meaning_probabilities(scores.meaning) if scores.meaning else ()),
        )
        # A sentence without one known word is evidence of nothing, whatever the biases say.
        unknown = [not tokens.has_known_word for tokens in inputs]
        for each in (probabilities, *meaning[:2]):
            each[unknown] = 0
        meanings = _meanings(*meaning) if meaning else [None] * len(inputs)
        return BatchResult(indices, probabilities, sentiments, attentions, meanings)


def _meaning_probabilities(scores: MeaningScores) -> tuple[Tensor, Tensor, Tensor]:
    acts, harm, vector = (each.float() for each in scores)
    return acts.sigmoid(), harm.softmax(-1)[:, 1:], vector


def _meanings(
    acts: NDArray[np.float32], harms: NDArray[np.float32], vectors: NDArray[np.float32]
) -> Sequence[Meaning | None]:
    return [
        Meaning(
            complaint,
            praise,
            specific,
            harm=HARMS[harm.argmax()] if harm.sum() >= 0.5 else None,
            vector=array("f", vector.tobytes()),
        )
        for (complaint, praise, specific), harm, vector in zip(
            acts.tolist(), harms, vectors, strict=True
        )
    ]


def _copy_back(*tensors: Tensor) -> list[NDArray[np.float32]]:
    """Return the tensors as arrays, in one copy, since each copy waits for the device."""
    joined = torch.cat([tensor.flatten() for tensor in tensors]).cpu()
    parts = torch.split(joined, [tensor.numel() for tensor in tensors])
    return [part.view(tensor.shape).numpy() for part, tensor in zip(parts, tensors, strict=True)]
