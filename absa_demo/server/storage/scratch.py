"""A server's temporary folder, and the clearing of those that dead servers have left."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from filelock import FileLock

from absa_demo.server.storage.disk import saving

_PREFIX = "absa-demo-server-"


class Scratch:
    """A folder with a lock beside it. The system frees the lock however the server ends."""

    def __init__(self) -> None:
        parent = Path(tempfile.gettempdir())
        for folder in parent.glob(f"{_PREFIX}*/"):
            with suppress(OSError):  # its server is alive, or is another user's
                _remove(folder, _lock(folder))
        self.folder = parent / f"{_PREFIX}{token_hex(8)}"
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
