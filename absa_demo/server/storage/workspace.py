"""One visitor's workspace: a small state, and the items that it names. See docs/page.md.

An item is a folder that is written once: an upload, a result or a model. It counts only from the
moment that the state names it, and the state is replaced atomically. So a crash loses at most the
last change.
"""

import json
import logging
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from secrets import token_hex
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from absa_demo.checkpoint.config import Base
from absa_demo.schema import InputError
from absa_demo.server.storage.disk import Disk, saving, size_of, write_atomically
from absa_demo.server.storage.state import (
    Scorecard,
    State,
    Upload,
    dump_state,
    items_of,
    load_state,
)
from absa_demo.server.storage.tasks import Tasks

_STATE, _VIEWS, _ITEMS, _CONTENT = "workspace.json", "views.json", "items", "content.json"
_LOCK = "lock"
_MAX_VIEW_BYTES = 1_000_000
_log = logging.getLogger(__name__)
_T = TypeVar("_T")


class Workspace:
    def __init__(self, disk: Disk, name: str) -> None:
        self._disk, self.folder = disk, disk.root / name
        self._lock = threading.RLock()
        self._erased = False
        self._cache: dict[str, tuple[object, Any]] = {}
        self._making: dict[str, threading.Lock] = {}
        self._claim: FileLock | None = None  # keeps other servers out of the folder
        self._views: dict[str, Any] = {}
        self.tasks = Tasks()
        self.awaited: list[Base] = []  # transformers that are being fetched for the visitor
        self.state = State()
        if self.folder.exists():
            self._open()

    def _open(self) -> None:
        """Claim the folder, making it if need be, and read what it holds."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        claim = FileLock(self.folder / _LOCK, thread_local=False)
        try:
            claim.acquire(timeout=0.5)
        except Timeout:
            raise InputError(
                "Another absa-demo server has this workspace open. Stop that one, and reload."
            ) from None
        except OSError:
            pass  # a read-only folder can still be read, and has no other writer
        self._claim = claim
        with suppress(OSError, ValueError, TypeError):
            self._views = dict(json.loads((self.folder / _VIEWS).read_bytes())) | self._views
        try:
            self.state = self._read_state()
        except (OSError, ValueError) as error:
            self._set_aside(error)

    def close(self) -> None:
        """Release the folder for another server. Garbage collection releases it too."""
        if self._claim:
            self._claim.release()

    def _read_state(self) -> State:
        if not (self.folder / _STATE).exists() and not (self.folder / _ITEMS).exists():
            return State()
        state = load_state((self.folder / _STATE).read_bytes())
        present = {path.name for path in (self.folder / _ITEMS).glob("*")}
        if not items_of(state) <= present:
            raise ValueError("one of its files is missing")
        for unfinished in present - items_of(state):
            shutil.rmtree(self.item(unfinished), ignore_errors=True)
        return state

    def _set_aside(self, error: Exception) -> None:
        aside = self.folder.with_name(f"{self.folder.name}-damaged-{time.time_ns()}")
        self.close()
        with saving():
            self.folder.rename(aside)
        self._claim, self._views = None, {}
        self._disk.measure(aside)
        _log.warning("A workspace cannot be opened, and is set aside as %s: %s", aside, error)
        cause = error if isinstance(error, InputError) else "It is damaged."
        self.change(
            notice=f"Your earlier work could not be opened. {cause} It was set aside, not "
            "deleted: the server's log says where. You can start afresh here."
        )

    def item(self, name: str) -> Path:
        return self.folder / _ITEMS / name

    def path(self, upload: Upload) -> Path:
        path = self.item(upload.item) / upload.name
        if not path.is_file() or upload.size not in (None, path.stat().st_size):
            raise InputError(f"The stored copy of {upload.name} is damaged. Upload it again.")
        return path

    def update(self, change: Callable[[State], State]) -> State:
        """Save a change to the latest state, and delete the items that it no longer names."""
        with self._lock, saving():
            if self._erased:
                raise InputError("Your data was deleted.")
            if not self._claim:
                self._disk.require_room(self.folder)
                self._open()
            old, new = self.state, change(self.state)
            dropped = [self.item(name) for name in items_of(old) - items_of(new)]
            added = items_of(new) - items_of(old)
            if not all(self.item(name).exists() for name in added):
                raise InputError("Another file has taken this one's place. Please try again.")
            if added:
                self._disk.require_room(self.folder, -sum(map(size_of, dropped)))
            write_atomically(self.folder / _STATE, dump_state(new))
            self.state = new
            for folder in dropped:
                shutil.rmtree(folder, ignore_errors=True)
            self._disk.measure(self.folder)
            return new

    def change(self, **fields: Any) -> State:
        return self.update(lambda state: replace(state, **fields))

    @contextmanager
    def new_item(self) -> Iterator[Path]:
        """Give an empty folder, which stays only if the state names it by the end of the block."""
        folder = self.item(token_hex(16))
        with self._lock, saving():
            self.change()  # items without a state would look like damage
            folder.mkdir(parents=True)
        try:
            with saving():
                yield folder
        finally:
            with self._lock:
                if self._erased:  # a writer may have made the folders again
                    self._disk.remove(self.folder)
                elif folder.name not in items_of(self.state):
                    shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def receive(self, paths: Sequence[Path]) -> Iterator[tuple[Upload, ...]]:
        """Copy uploads into new items. They cannot be moved: equal uploads share one path."""
        with ExitStack() as stack:
            uploads = []
            for path in dict.fromkeys(paths):
                folder = stack.enter_context(self.new_item())
                try:
                    shutil.copyfile(path, folder / path.name)
                except FileNotFoundError as error:
                    raise InputError(f"{path.name} did not arrive. Upload it again.") from error
                uploads.append(Upload(folder.name, path.name, (folder / path.name).stat().st_size))
            yield tuple(uploads)

    @contextmanager
    def new_scores(self, scores: object) -> Iterator[str]:
        """Store a dataclass in a new item, and give the item's name for a Scorecard."""
        with self.new_item() as item:
            content = TypeAdapter(type(scores)).dump_python(scores, mode="json")
            write_atomically(item / _CONTENT, json.dumps(content).encode())
            yield item.name

    def read_scores(self, card: Scorecard | None, kind: type[_T]) -> _T | None:
        if card is None:
            return None
        try:  # pydantic's own parser refuses the half emoji that a mistake's text may hold
            content = json.loads((self.item(card.item) / _CONTENT).read_bytes())
            return TypeAdapter(kind).validate_python(content)
        except (OSError, ValueError) as error:
            raise InputError("What was saved here is damaged. Please do it again.") from error

    def cached(self, slot: str, key: object, make: Callable[[], _T]) -> _T:
        """Return `make()`, cached. Each slot holds one value, which another key replaces."""
        # Several parts of the page ask at once after a reload, and one making serves them all.
        with self._making.setdefault(slot, threading.Lock()):
            found = self._cache.get(slot)
            if found is None or found[0] != key:
                found = self._cache[slot] = key, make()
        value: _T = found[1]
        return value

    def clear_cache(self) -> None:
        self._cache.clear()

    def add_copy(self, path: Path) -> None:
        """Note a file elsewhere that holds the visitor's data, to delete it with the workspace."""
        with self._lock:
            self._disk.add_copy(self.folder, path)
            if self._erased:
                path.unlink(missing_ok=True)

    def remember(self, view: str, values: Sequence[object]) -> None:
        """Keep the settings of one part of the page."""
        with self._lock:
            content = json.dumps(self._views | {view: list(values)}).encode()
            if len(content) > _MAX_VIEW_BYTES:
                raise InputError("That is too long for the page. Upload it as a file, in Reviews.")
            if self._erased:
                return
            self._views = json.loads(content)
            with suppress(OSError, InputError):  # they hold in memory even if the disk is full
                if not self._claim:
                    self.change()
                write_atomically(self.folder / _VIEWS, content, durable=False)

    def recall(self, view: str) -> list[Any]:
        return list(self._views.get(view, ()))

    def touch(self) -> None:
        """Record a use. The folder's own time says how long the workspace has been idle."""
        with suppress(OSError):
            os.utime(self.folder)

    def erase(self) -> bool:
        """Stop all work and delete all data. Return whether all of it is gone."""
        with self._lock:
            self._erased, self.state = True, State()
            self.tasks.stop_all()
            self.clear_cache()
            self._views = {}
            self.close()
            folders = [self.folder, *self._disk.root.glob(f"{self.folder.name}-damaged-*")]
            removed = [self._disk.remove(folder) for folder in folders]
            return all(removed)
