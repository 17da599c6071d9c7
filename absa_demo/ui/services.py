"""What a running server holds for all its visitors, and how it clears away what they leave."""

import ctypes
import gc
import logging
import platform
import threading
import time
from pathlib import Path

import gradio as gr
from starlette.requests import Request

from absa_demo.server.storage.disk import Disk, Scratch
from absa_demo.server.storage.registry import SECONDS_IN_MEMORY, Workspaces
from absa_demo.server.store import ModelStore
from absa_demo.server.visitor import Visitor
from absa_demo.training.jobs import TrainingQueue
from absa_demo.ui.gradio_internals import delete_copies, forget_sessions
from absa_demo.ui.hosting import SHARED_HOURS, Hosting

SECRET_HEADER = "x-absa-workspace"  # set by page.js
SWEEP_SECONDS = 60
_COPY_SECONDS = 300  # how long Gradio's copy of an upload or a session is kept


class Services:
    def __init__(self, store: ModelStore, hosting: Hosting) -> None:
        self.store, self.hosting = store, hosting
        self.trainings = TrainingQueue(hosting.training)
        self.scratch = Scratch()
        self.shared = Workspaces(
            self._disk(self.scratch.folder / "workspaces"), keep_seconds=SHARED_HOURS * 3600
        )
        # Those who reach a local server through a proxy are visitors too, and are not kept.
        self.local = Workspaces(self._disk(hosting.folder), None) if hosting.private else None
        self._all = [self.shared, self.local] if self.local else [self.shared]

    def _disk(self, root: Path) -> Disk:
        each, in_all = self.hosting.megabytes_each, self.hosting.megabytes_in_all
        return Disk(root, megabytes_each=each, megabytes_in_all=in_all)

    def workspaces_of(self, request: gr.Request | Request) -> Workspaces:
        return self.local if self.local and self.hosting.is_host(request) else self.shared

    def visitor(
        self, request: gr.Request | Request, secret: object = None, *, is_active: bool = True
    ) -> Visitor:
        """Return the visitor whose secret is given, or else is in the request's header.

        Asking for news does not count as activity, or a forgotten tab would keep data for ever.
        """
        secret = str(secret or request.headers.get(SECRET_HEADER))
        workspaces = self.workspaces_of(request)
        workspace = workspaces.use(secret) if is_active else workspaces.peek(secret)
        return Visitor(workspace, self.store, self.trainings, is_host=self.hosting.is_host(request))

    def delete(self, request: Request) -> None:
        visitor = self.visitor(request, is_active=False)
        visitor.own_models.unload()
        self.workspaces_of(request).delete(visitor.workspace)

    def close(self) -> None:
        for workspaces in self._all:
            workspaces.close()
        self.scratch.close()

    def keep_tidy(self, blocks: gr.Blocks) -> None:
        """Start the thread that deletes old data and frees its memory."""

        def repeat() -> None:
            while True:
                time.sleep(SWEEP_SECONDS)
                try:
                    self._sweep(blocks)
                except OSError:
                    logging.getLogger(__name__).exception("Old data could not be cleared away.")

        # Old sessions are reference cycles. Looking for those is quick only if the libraries'
        # million objects are left out of the search.
        gc.freeze()
        threading.Thread(target=repeat, daemon=True).start()

    def _sweep(self, blocks: gr.Blocks) -> None:
        for workspaces in self._all:
            workspaces.sweep()
        self.store.forget_idle(SECONDS_IN_MEMORY)
        forget_sessions(blocks, _COPY_SECONDS)
        delete_copies(blocks, _COPY_SECONDS)
        gc.collect()
        if platform.libc_ver()[0] == "glibc":  # it keeps what each thread has freed, until asked
            ctypes.CDLL(None).malloc_trim(0)
