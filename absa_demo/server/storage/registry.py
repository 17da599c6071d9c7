"""All the workspaces of a server: found by their secrets, and put away when idle."""

import re
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from weakref import WeakValueDictionary

from absa_demo.schema import InputError
from absa_demo.server.storage.disk import Disk
from absa_demo.server.storage.workspace import Workspace

MAX_IN_MEMORY = 24  # beside those with work running
_CLOSING_SECONDS = 5
SECONDS_IN_MEMORY = 600
_SECRET = re.compile(r"[0-9a-f]{64}")


class Workspaces:
    def __init__(self, disk: Disk, keep_seconds: float | None) -> None:
        """With no `keep_seconds`, a workspace stays until its visitor deletes it."""
        self.disk, self.keep_seconds = disk, keep_seconds
        # Whoever still works on a workspace keeps it alive, so a folder never has two writers.
        self._alive: WeakValueDictionary[str, Workspace] = WeakValueDictionary()
        self._recent: OrderedDict[Workspace, float] = OrderedDict()  # with the time of last use
        self._lock = threading.RLock()

    def peek(self, secret: str | None) -> Workspace:
        """Return a secret's workspace, without counting that as a use of it."""
        if not _SECRET.fullmatch(secret or ""):
            raise InputError("This works only from the page. For programs, see the HTTP API.")
        # The folder's name can reach a log, and must not give the secret away.
        name = sha256(str(secret).encode()).hexdigest()[:32]
        with self._lock:
            workspace = self._alive.get(name)
            if workspace is None:
                workspace = self._alive[name] = Workspace(self.disk, name)
            return workspace

    def use(self, secret: str | None) -> Workspace:
        with self._lock:
            workspace = self.peek(secret)
            self._recent[workspace] = time.monotonic()
            self._recent.move_to_end(workspace)
            if len(self._recent) > MAX_IN_MEMORY:
                self._put_away(next(iter(self._recent)))
        workspace.touch()
        return workspace

    def delete(self, workspace: Workspace) -> None:
        with self._lock:
            self._alive.pop(workspace.folder.name, None)
            self._recent.pop(workspace, None)
            if not workspace.erase():
                raise InputError(
                    "Not all of your data could be deleted: the server's disk refused. "
                    "Try again, or ask its host to delete it."
                )

    def sweep(self) -> None:
        """Let idle workspaces leave memory, and delete those that have been kept long enough."""
        with self._lock:
            for workspace in list(self._alive.values()):
                if workspace.tasks.busy:
                    workspace.touch()
            for workspace, used in list(self._recent.items()):
                if time.monotonic() - used > SECONDS_IN_MEMORY:
                    self._put_away(workspace)
            for folder in filter(self._has_expired, list(self.disk.root.iterdir())):
                if expired := self._alive.get(folder.name):
                    with suppress(InputError):  # the next sweep tries again
                        self.delete(expired)
                self.disk.remove(folder)
            self.disk.forget_missing_copies()

    def _put_away(self, workspace: Workspace) -> None:
        del self._recent[workspace]
        if not workspace.tasks.busy:
            workspace.clear_cache()  # which is in a cycle with it, and would be freed late

    def _has_expired(self, folder: Path) -> bool:
        if self.keep_seconds is None or not folder.exists():
            return False
        return time.time() - folder.stat().st_mtime > self.keep_seconds

    def close(self) -> None:
        """Stop all work. Only workspaces that are kept without a limit outlive the server."""
        tasks = [task for each in list(self._alive.values()) for task in each.tasks.stop_all()]
        # They save how far they came, and Python aborts if it ends with a thread inside torch.
        deadline = time.monotonic() + _CLOSING_SECONDS
        for task in tasks:
            task.finished.wait(deadline - time.monotonic())
        for workspace in list(self._alive.values()):
            workspace.close()
        if self.keep_seconds is not None:
            self.disk.remove(self.disk.root)
