"""Work that runs behind the page, and goes on whether or not a browser is watching."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from absa_demo.schema import InputError

# The kinds of task. A visitor has at most one of each.
UPLOADING, ANALYZING, SUGGESTING = "reading reviews", "analyzing", "suggesting aspects"
LOADING, CHOOSING, UPDATING = "loading a model", "choosing sentences", "updating a model"
READING_LABELS, READING_TESTS = "reading labels", "reading tests"
TRAINING, SCORING = "training", "scoring"

# All visitors share these, since parsing a file and running a model over one both take memory.
PARSING_SLOTS, MODEL_SLOTS = threading.Semaphore(2), threading.Semaphore(8)
_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Task:
    doing: str  # in a visitor's words: "Reading march.csv"
    subject: Any = None  # what it works on
    share: float | None = None  # done so far, where that is known
    outcome: str = ""  # what to tell the visitor when it has succeeded
    error: str = ""
    stopping: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)

    @property
    def is_running(self) -> bool:
        return not self.finished.is_set()

    @property
    def report(self) -> tuple[object, ...]:
        """A key that changes whenever the page would show the task differently."""
        return self.is_running, self.doing, self.share, self.outcome, self.error


class Tasks:
    """One workspace's latest task of each kind. A new one stops the last, and runs after it."""

    def __init__(self) -> None:
        self._latest: dict[str, Task] = {}
        self._lock = threading.Lock()

    def get(self, kind: str) -> Task | None:
        return self._latest.get(kind)

    def running(self, kind: str) -> Task | None:
        task = self.get(kind)
        return task if task and task.is_running else None

    def report(self, kind: str) -> tuple[object, ...]:
        return task.report if (task := self.get(kind)) else ()

    @property
    def busy(self) -> bool:
        return any(task.is_running for task in list(self._latest.values()))

    def start(
        self,
        kind: str,
        task: Task,
        work: Callable[[Task], object],
        slots: threading.Semaphore | None = None,
    ) -> Task:
        """Do the work in a thread, once one of the `slots` is free."""
        with self._lock:
            earlier, self._latest[kind] = self.get(kind), task
        if earlier:
            earlier.stopping.set()
        threading.Thread(target=_run, args=(task, work, earlier, slots), daemon=True).start()
        return task

    def clear(self, *kinds: str) -> None:
        """Forget how the last tasks of these kinds ended."""
        with self._lock:
            for kind in kinds:
                if not self.running(kind):
                    self._latest.pop(kind, None)

    def stop_all(self) -> list[Task]:
        """Ask every task to stop, and return them."""
        tasks = list(self._latest.values())
        for task in tasks:
            task.stopping.set()
        return tasks


def _run(
    task: Task,
    work: Callable[[Task], object],
    earlier: Task | None,
    slots: threading.Semaphore | None,
) -> None:
    try:
        if earlier:
            earlier.finished.wait()
        with ExitStack() as held:
            while slots and not task.stopping.is_set():
                if slots.acquire(timeout=0.2):
                    held.callback(slots.release)
                    break
            if not task.stopping.is_set():
                work(task)
    except InputError as error:
        task.error = str(error)
    except Exception:
        # Or the page would wait for ever. The details may name paths, so only the host gets them.
        _log.exception("A task failed.")
        task.error = "That failed on the server, and nothing was changed. Its log says why."
    finally:
        task.finished.set()
