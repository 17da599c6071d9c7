"""All that we take from Gradio beyond its public interface, and why.

tests/ui/test_gradio_internals.py fails when a new Gradio changes any of it.
"""

import time
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import gradio as gr


class BlocksWithDefaults(gr.Blocks):
    """Lets plain HTTP leave out an endpoint's last arguments, as docs/api.md promises.

    Gradio fills in defaults only in its own clients.
    """

    async def preprocess_data(
        self, block_fn: Any, inputs: list[Any], *rest: Any, **named: Any
    ) -> Any:
        if block_fn.api_name in ("analyze", "analyze_batch") and inputs:
            inputs = [*inputs, *[""] * (len(block_fn.inputs) - len(inputs))]
        return await super().preprocess_data(block_fn, inputs, *rest, **named)


def forget_sessions(blocks: gr.Blocks, seconds: float) -> None:
    """Drop the sessions that have been idle for `seconds`.

    A session is Gradio's copy of all that one browser tab has sent and shown, users' text included.
    The page never reads it, and Gradio has no call that deletes it.
    """
    sessions, oldest = blocks.state_holder, datetime.now() - timedelta(seconds=seconds)
    with sessions.lock:
        for session, used in list(sessions.time_last_used.items()):
            if used <= oldest:
                sessions.session_data.pop(session, None)
                sessions.time_last_used.pop(session, None)


def delete_copies(blocks: gr.Blocks, seconds: float) -> None:
    """Delete the uploads that Gradio has held for `seconds`, and their folders.

    Its own `delete_cache` stops for good if a file arrives while it looks through them.
    """
    oldest = time.time() - seconds
    for held in list(blocks.temp_file_sets):
        for name in held.copy():
            path = Path(name)
            with suppress(FileNotFoundError):
                if path.stat().st_mtime > oldest:
                    continue
                path.unlink()
            held.discard(name)
            with suppress(OSError):
                path.parent.rmdir()
