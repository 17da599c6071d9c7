"""Keeps encoded sentences, so that other aspects can be read from them without the transformer."""

import random
import threading
import weakref
from array import array
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from absa_demo.checkpoint.config import Checkpoint
from absa_demo.data.files.source import MEGABYTE
from absa_demo.inference.quantized import fastest_runtime
from absa_demo.inference.runtime import TorchRuntime
from absa_demo.models.batch import Scores
from absa_demo.models.network import Encoded, Encoder
from absa_demo.schema import InputError
from absa_demo.text.vocabulary import TokenIds

_ENTRY_BYTES = 1500  # what Python and torch need for an entry, beside its numbers
_DERIVED_BYTES_PER_CHARACTER, _DERIVED_SHARE = 40, 0.25
_T = TypeVar("_T")


class _Entry(NamedTuple):
    states: Tensor  # (T, D), in 16 bits
    attendable: Tensor  # (T)

    def size(self, key: bytes) -> int:
        return self.states.nbytes + self.attendable.nbytes + len(key) + _ENTRY_BYTES


class SentenceCache:
    """The sentences that one model has encoded, up to `megabytes`. Threads may share it.

    A word takes about 0.9 KB. Using it with another model empties it, and a copy starts empty.
    """

    def __init__(self, megabytes: float = 256) -> None:
        if not megabytes > 0:
            raise InputError(f"A cache needs more than 0 megabytes, not {megabytes}.")
        self.megabytes = megabytes
        self.used_bytes = 0
        self._entries: dict[bytes, _Entry] = {}
        self._keys: list[bytes] = []
        self._derived: dict[tuple[str, str], Any] = {}
        self._derived_bytes = 0
        self._encoder: weakref.ref[Encoder] | None = None
        self._chooser, self._lock = random.Random(0), threading.RLock()

    def __len__(self) -> int:
        return len(self._entries)

    def __reduce__(self) -> tuple[type, tuple[float]]:
        return SentenceCache, (self.megabytes,)

    def clear(self) -> None:
        with self._lock:
            self._entries, self._keys, self.used_bytes = {}, [], 0
            self._derived, self._derived_bytes = {}, 0

    def _belong_to(self, encoder: Encoder) -> None:
        if self._encoder is None or self._encoder() is not encoder:
            self.clear()
            self._encoder = weakref.ref(encoder)

    def derive(self, encoder: Encoder, kind: str, text: str, make: Callable[[], _T]) -> _T:
        """Not public. Keep what else no list of aspects changes, such as a text's words."""
        with self._lock:
            self._belong_to(encoder)
            if (kind, text) not in self._derived:
                size = _ENTRY_BYTES + _DERIVED_BYTES_PER_CHARACTER * len(text)
                if self._derived_bytes + size > _DERIVED_SHARE * self.megabytes * MEGABYTE:
                    return make()
                self._derived[kind, text] = make()
                self._derived_bytes += size
            found: _T = self._derived[kind, text]
            return found

    def encode(self, runtime: TorchRuntime, inputs: Sequence[TokenIds]) -> Encoded:
        """Not public. Return the sentences' states, and run the encoder only on the new ones."""
        keys = [array("i", [*tokens.ids, *tokens.words]).tobytes() for tokens in inputs]
        with self._lock:
            self._belong_to(runtime.network.encoder)
            found = {key: self._entries[key] for key in keys if key in self._entries}
            if new := {k: tokens for k, tokens in zip(keys, inputs, strict=True) if k not in found}:
                encoded = runtime.encode(list(new.values()))
                for row, key in enumerate(new):
                    found[key] = _entry(encoded, row)
                    self._add(key, found[key])
        return _stack([found[key] for key in keys], runtime.device)

    def _add(self, key: bytes, entry: _Entry) -> None:
        self._entries[key] = entry
        self._keys.append(key)
        self.used_bytes += entry.size(key)
        # At random: dropping the oldest would keep nothing of use from a file that does not fit.
        while self._keys and self.used_bytes + self._derived_bytes > self.megabytes * MEGABYTE:
            dropped = self._keys.pop(self._chooser.randrange(len(self._keys)))
            self.used_bytes -= self._entries.pop(dropped).size(dropped)


def derived(
    cache: SentenceCache | None,
    checkpoint: Checkpoint,
    kind: str,
    text: str,
    make: Callable[[], _T],
) -> _T:
    """Return what `make` gives for a text, from the cache if there is one."""
    return make() if cache is None else cache.derive(checkpoint.network.encoder, kind, text, make)


def _entry(encoded: Encoded, row: int) -> _Entry:
    words = encoded.mask[row]
    return _Entry(encoded.states[row, words].half().cpu(), encoded.attendable[row, words].cpu())


def _stack(entries: list[_Entry], device: torch.device) -> Encoded:
    states = pad_sequence([each.states for each in entries], batch_first=True).to(device).float()
    attendable = pad_sequence([each.attendable for each in entries], batch_first=True).to(device)
    # Named capsules read only the states, and only where they may attend.
    return Encoded(vectors=states, states=states, mask=attendable, attendable=attendable)


class CachingRuntime(TorchRuntime):
    """Runs the head on states from a cache."""

    def __init__(self, checkpoint: Checkpoint, device: torch.device, cache: SentenceCache) -> None:
        super().__init__(checkpoint, device)
        self.cache, self._filling = cache, fastest_runtime(checkpoint, device)
        self._batch_tokens = self._filling._batch_tokens

    @property
    def cost(self) -> float:
        return self._filling.cost

    def prepare(self) -> None:
        self._filling.prepare()

    def encode(self, inputs: Sequence[TokenIds]) -> Encoded:
        return self.cache.encode(self._filling, inputs)

    def _forward(self, inputs: list[TokenIds]) -> Scores:
        scores: Scores = self.network.head(self.encode(inputs))
        return scores
