"""What a running server holds for all its visitors."""

from functools import cached_property
from pathlib import Path

import gradio as gr
from starlette.requests import Request

from absa_demo.server.storage.disk import Disk, Scratch
from absa_demo.server.storage.registry import Workspaces
from absa_demo.server.store import ModelStore
from absa_demo.server.visitor import Visitor
from absa_demo.training.jobs import TrainingQueue
from absa_demo.ui.hosting import SHARED_HOURS, Hosting

SECRET_HEADER = "x-absa-workspace"  # set by page.js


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

    def _disk(self, root: Path) -> Disk:
        each, in_all = self.hosting.megabytes_each, self.hosting.megabytes_in_all
        return Disk(root, megabytes_each=each, megabytes_in_all=in_all)

    @cached_property
    def all_workspaces(self) -> list[Workspaces]:
        return [self.shared, self.local] if self.local else [self.shared]

    def workspaces_of(self, request: gr.Request | Request) -> Workspaces:
        return self.local if self.local and self.hosting.is_host(request) else self.shared

    def visitor(
        self, request: gr.Request | Request, secret: object = None, *, is_active: bool = True
    ) -> Visitor:
        """Return the visitor whose secret is given, or else is in the request's header.

        A page that only asks what is new is not active, so a forgotten tab keeps nothing.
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
        for workspaces in self.all_workspaces:
            workspaces.close()
        self.scratch.close()
