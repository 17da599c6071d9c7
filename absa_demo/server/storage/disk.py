"""The server's folders: the one for all workspaces, with its caps, and a temporary one."""

import os
import shutil
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from filelock import FileLock

from absa_demo.data.files.source import MEGABYTE
from absa_demo.schema import InputError

_BLOCK = 4096  # the least that a file or a folder takes
_SCRATCH_PREFIX = "absa-demo-server-"


@contextmanager
def saving() -> Iterator[None]:
    """Turn a full or read-only disk into a message, which names no path."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"This could not be saved on the server's disk ({error.strerror or 'unknown cause'}). "
            "Your earlier work is as it was."
        ) from error


def size_of(folder: Path) -> int:
    """Return the bytes that a folder takes. Other threads may delete from it meanwhile."""
    total = 0
    for parent, _, names in os.walk(folder):
        total += _BLOCK
        for name in names:
            try:
                total += max(_BLOCK, Path(parent, name).stat().st_size)
            except FileNotFoundError:
                continue
    return total


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Replace a file whole or not at all. With `durable`, a power cut cannot undo it."""
    staged = path.with_suffix(".new")
    with staged.open("wb") as file:
        file.write(content)
        if durable:
            file.flush()
            os.fsync(file.fileno())
    staged.replace(path)


class Disk:
    def __init__(self, root: Path, *, megabytes_each: int, megabytes_in_all: int) -> None:
        self.root = root
        self.megabytes_each, self.megabytes_in_all = megabytes_each, megabytes_in_all
        try:
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Workspaces cannot be kept in {root} ({error.strerror}). "
                "Name another folder in ABSA_DEMO_WORKSPACES."
            ) from error
        # Files elsewhere that hold a workspace's data. They outlast its time in memory.
        self._copies: defaultdict[Path, set[Path]] = defaultdict(set)
        self._sizes = {folder: size_of(folder) for folder in root.iterdir()}
        self._lock = threading.Lock()

    def measure(self, folder: Path) -> None:
        size = size_of(folder)
        with self._lock:
            self._sizes[folder] = size

    def require_room(self, folder: Path, change: int = 0) -> None:
        """Refuse if a workspace's folder, with `change` bytes more, would be past either cap."""
        size = size_of(folder) + change
        with self._lock:
            others = sum(self._sizes.values()) - self._sizes.get(folder, 0)
        if size > self.megabytes_each * MEGABYTE:
            raise InputError(
                f"There is no room for this: you may keep {self.megabytes_each:,} MB here. "
                "Remove a model, or use a smaller file."
            )
        if others + size > self.megabytes_in_all * MEGABYTE:
            raise InputError("This server's storage is full. Try again later.")

    def add_copy(self, folder: Path, copy: Path) -> None:
        """Note a file elsewhere that is to be removed with a workspace's folder."""
        with self._lock:
            self._copies[folder].add(copy)

    def forget_missing_copies(self) -> None:
        with self._lock:
            for folder in [
                f for f, each in self._copies.items() if not any(map(Path.exists, each))
            ]:
                del self._copies[folder]

    def remove(self, folder: Path) -> bool:
        """Delete all that can be deleted of a folder and its copies. Return whether all is gone."""
        shutil.rmtree(folder, ignore_errors=True)
        with self._lock:
            self._sizes.pop(folder, None)
            copies = list(self._copies.get(folder, ()))
        for copy in copies:
            with suppress(OSError):
                copy.unlink()
        return not any(map(Path.exists, [folder, *copies]))


class Scratch:
    """A server's temporary folder. Making one clears away those that dead servers left.

    Each has a lock beside it, which the system frees however its server ends.
    """

    def __init__(self) -> None:
        parent = Path(tempfile.gettempdir())
        for folder in parent.glob(f"{_SCRATCH_PREFIX}*/"):
            with suppress(OSError):  # its server is alive, or is another user's
                _remove(folder, _lock(folder))
        self.folder = parent / f"{_SCRATCH_PREFIX}{token_hex(8)}"
        with saving():
            self._lock = _lock(self.folder)
            self.folder.mkdir(mode=0o700)

    def close(self) -> None:
        _remove(self.folder, self._lock)


def _lock(folder: Path) -> FileLock:
    lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
    lock.acquire(blocking=False)
    return lock


def _remove(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)
