"""Threads that share models take turns, in the order in which they came.

A short text is hundreds of tiny operations, which threads would only slow for each other.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from absa_demo.schema import InputError

_TURN_SECONDS = 0.05  # long work gives way at its first pause after this


class Turns:
    def __init__(self, max_waiting: int | None = None) -> None:
        self._max_waiting, self._waiting = max_waiting, 0
        self._line: deque[object] = deque()  # the first has the turn
        self._moved = threading.Condition()
        self._turn_began = 0.0

    @contextmanager
    def waiting_room(self) -> Iterator[None]:
        """Refuse a request when too many wait, so that a server keeps threads for other models."""
        with self._moved:
            if self._waiting == self._max_waiting:
                raise InputError(
                    "Many people are waiting for this model. Try again, or choose another."
                )
            self._waiting += 1
        try:
            yield
        finally:
            with self._moved:
                self._waiting -= 1

    @contextmanager
    def take(self) -> Iterator[Callable[[], None]]:
        """Wait for a turn. Yield a function for long work to call wherever it can pause."""
        ticket = object()

        def wait() -> None:
            self._line.append(ticket)
            self._moved.wait_for(lambda: self._line[0] is ticket)
            self._turn_began = time.monotonic()

        def leave() -> None:
            self._line.remove(ticket)
            self._moved.notify_all()

        def give_way() -> None:
            if len(self._line) > 1 and time.monotonic() - self._turn_began >= _TURN_SECONDS:
                with self._moved:
                    leave()
                    wait()

        try:
            with self._moved:
                wait()
            yield give_way
        finally:
            with self._moved:
                leave()
