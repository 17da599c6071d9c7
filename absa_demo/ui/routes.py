"""The two requests that workspace.js makes for itself. They are no part of the HTTP API."""

import gradio as gr
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from absa_demo.schema import InputError
from absa_demo.ui.shared.events import Events


def workspace_routes(events: Events, page: gr.Blocks) -> list[Route]:
    def keys(request: Request) -> Response:
        try:
            visitor = events.services.visitor(request, is_active=False)
        except InputError as error:
            return PlainTextResponse(str(error), 400)
        digests = {view.name: view.digest(visitor) for view in events.views}
        return JSONResponse(digests, headers={"Cache-Control": "no-store"})

    async def delete(request: Request) -> Response:
        try:
            await run_in_threadpool(events.services.delete, request)
        except InputError as error:
            return PlainTextResponse(str(error), 400)
        # Gradio copies all that it sends into the session of each tab. Nobody needs those copies.
        page.state_holder.session_data.clear()
        page.state_holder.time_last_used.clear()
        return Response(status_code=204)

    return [Route("/workspace/keys", keys), Route("/workspace", delete, methods=["DELETE"])]
