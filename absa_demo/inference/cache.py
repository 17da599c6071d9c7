"""Keeps encoded sentences, so that other aspects can be read from them without the transformer."""

import random
import threading
import weakref
from array import array
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from torch.nn.utils.rnn import pad_sequence

from absa_demo.data.files.source import MEGABYTE
from absa_demo.models.network import Encoded, Encoder
from absa_demo.schema import InputError
from absa_demo.text.vocabulary import TokenIds

_ENTRY_BYTES = 1500  # what Python and torch need for an entry, beside its numbers
_BYTES_PER_CHARACTER = 40  # of a text, for its words and their offsets
_T = TypeVar("_T")


class SentenceCache:
    """The sentences that one model has encoded, up to `megabytes`. Threads may share it.

    A word takes about 1 KB, on the model's device. Using the cache with another model empties
    it, and a copy starts empty.
    """

    def __init__(self, megabytes: float = 256) -> None:
        if not megabytes > 0:
            raise InputError(f"A cache needs more than 0 megabytes, not {megabytes}.")
        self.megabytes = megabytes
        self.used_bytes = 0
        self._values: dict[Hashable, Any] = {}
        self._sizes: list[tuple[Hashable, int]] = []
        self._encoder: weakref.ref[Encoder] | None = None
        # Nothing is computed under this lock, so its holder never waits for a device.
        self._chooser, self._lock = random.Random(0), threading.RLock()

    def __reduce__(self) -> tuple[type, tuple[float]]:
        return SentenceCache, (self.megabytes,)

    def clear(self) -> None:
        with self._lock:
            self._values, self._sizes, self.used_bytes = {}, [], 0

    def _find(self, encoder: Encoder, keys: Sequence[Hashable]) -> dict[Hashable, Any]:
        with self._lock:
            if self._encoder is None or self._encoder() is not encoder:
                self.clear()
                self._encoder = weakref.ref(encoder)
            return {key: self._values[key] for key in keys if key in self._values}

    def _add(self, encoder: Encoder, key: Hashable, value: object, size: int) -> None:
        with self._lock:
            if self._find(encoder, [key]):  # another thread was quicker
                return
            self._values[key] = value
            self._sizes.append((key, _ENTRY_BYTES + size))
            self.used_bytes += _ENTRY_BYTES + size
            # At random: dropping the oldest would keep nothing of use from too large a file.
            while self._sizes and self.used_bytes > self.megabytes * MEGABYTE:
                dropped, size = self._sizes.pop(self._chooser.randrange(len(self._sizes)))
                del self._values[dropped]
                self.used_bytes -= size

    def remember(self, encoder: Encoder, kind: str, text: str, make: Callable[[], _T]) -> _T:
        """Not public. Return what `make` gives for a text, such as its words.

        That is quicker to make again than a sentence's states, so it only takes room that is free.
        """
        found: dict[Hashable, _T] = self._find(encoder, [key := (kind, text)])
        if not found:
            found[key], size = make(), _BYTES_PER_CHARACTER * len(text)
            if self.used_bytes + _ENTRY_BYTES + size <= self.megabytes * MEGABYTE:
                self._add(encoder, key, found[key], size)
        return found[key]

    def encode(
        self,
        encoder: Encoder,
        inputs: Sequence[TokenIds],
        run: Callable[[Sequence[TokenIds]], Encoded],
    ) -> Encoded:
        """Not public. Return the sentences' states, and `run` the encoder only on the new ones."""
        keys = [array("i", [*tokens.ids, *tokens.words]).tobytes() for tokens in inputs]
        found = self._find(encoder, keys)
        if new := {k: tokens for k, tokens in zip(keys, inputs, strict=True) if k not in found}:
            encoded = run(list(new.values()))
            for row, (key, tokens) in enumerate(new.items()):
                words = slice(tokens.words[-1] + 1)
                found[key] = (
                    encoded.states[row, words].half(),
                    encoded.attendable[row, words].clone(),
                )
                self._add(encoder, key, found[key], len(key) + found[key][0].nbytes)
        states, attendable = (
            pad_sequence([found[key][part] for key in keys], batch_first=True) for part in (0, 1)
        )
        # Named capsules read only the states, and only where they may attend.
        states = states.float()
        return Encoded(vectors=states, states=states, mask=attendable, attendable=attendable)


def remembered(
    cache: SentenceCache | None, encoder: Encoder, kind: str, text: str, make: Callable[[], _T]
) -> _T:
    """Return what `make` gives for a text, from the cache if there is one."""
    return make() if cache is None else cache.remember(encoder, kind, text, make)
