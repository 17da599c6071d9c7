"""The requests that page.js makes outside Gradio's events. They are no part of the HTTP API."""

import shutil
import threading
from collections.abc import Awaitable, Callable
from secrets import token_hex
from urllib.parse import quote

import gradio as gr
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from absa_demo.schema import InputError
from absa_demo.server.storage.disk import saving
from absa_demo.ui.gradio_internals import forget_sessions
from absa_demo.ui.shared.page import Page, message_for

_WRITERS = 4  # downloads that are written at once, among all visitors


def workspace_routes(page: Page, blocks: gr.Blocks) -> list[Route]:
    services, writers = page.services, threading.Semaphore(_WRITERS)

    def keys(request: Request) -> Response:
        visitor = services.visitor(request, is_active=False)
        return JSONResponse(page.keys(visitor), headers={"Cache-Control": "no-store"})

    def download(request: Request) -> Response:
        """Gradio's own downloads stay on the server. These are deleted as soon as they are sent."""
        visitor, sent = services.visitor(request), request.state.sent
        if not writers.acquire(timeout=5):
            raise InputError("The server is busy with other downloads. Please try again.")
        folder = services.scratch.folder / token_hex(16)
        try:
            with saving():
                folder.mkdir()
                path = page.write_download(visitor, folder, sent)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        finally:
            writers.release()
        tidy = BackgroundTask(shutil.rmtree, folder, ignore_errors=True)
        return FileResponse(path, headers={"X-File-Name": quote(path.name)}, background=tidy)

    def delete(request: Request) -> Response:
        services.delete(request)
        forget_sessions(blocks, seconds=0)
        return Response(status_code=204)

    return [
        Route("/workspace/keys", _endpoint(keys)),
        Route("/workspace/download", _endpoint(download), methods=["POST"]),
        Route("/workspace", _endpoint(delete), methods=["DELETE"]),
        # Gradio would write a whole session, with its secret, to a file that anyone can fetch.
        Route("/gradio_api/deep_link", Response(status_code=404)),
    ]


def _endpoint(answer: Callable[[Request], Response]) -> Callable[[Request], Awaitable[Response]]:
    """Run `answer` in a thread, and turn any error into a message for the visitor."""

    async def endpoint(request: Request) -> Response:
        try:
            request.state.sent = await request.json() if request.method == "POST" else None
            return await run_in_threadpool(answer, request)
        except Exception as error:
            return PlainTextResponse(message_for(error), 400)

    return endpoint
