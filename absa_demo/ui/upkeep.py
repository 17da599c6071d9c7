"""Clears away what visitors leave behind, while the server runs."""

import ctypes
import gc
import logging
import platform
import threading
import time
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import gradio as gr

from absa_demo.server.storage.registry import SECONDS_IN_MEMORY
from absa_demo.ui.services import Services

KEPT_SESSIONS = 100  # Gradio's copies of a tab's contents, which only save it building them anew
COPY_SECONDS = 300  # that Gradio keeps an upload, a download or a session
SWEEP_SECONDS = 60


def keep_tidy(services: Services, page: gr.Blocks) -> None:
    def repeat() -> None:
        while True:
            time.sleep(SWEEP_SECONDS)
            try:
                sweep(services, page)
            except OSError:
                logging.getLogger(__name__).exception("Old data could not be cleared away.")

    _lighten_sessions(page)
    # Python seldom looks for cycles while the libraries' million objects are among the suspects,
    # and departed visitors' sessions are such cycles.
    gc.freeze()
    threading.Thread(target=repeat, daemon=True).start()


def _lighten_sessions(page: gr.Blocks) -> None:
    """Gradio describes every block anew for each tab, for deep links, which the page has none of.

    That holds up all visitors for a tenth of a second. Shown no blocks, it describes them on use.
    """
    page.state_holder.blocks = SimpleNamespace(default_config=page.default_config, blocks={})  # type: ignore[assignment]


def sweep(services: Services, page: gr.Blocks) -> None:
    for workspaces in services.all_workspaces:
        workspaces.sweep()
    services.store.forget_idle(SECONDS_IN_MEMORY)
    sessions, oldest = page.state_holder, datetime.now() - timedelta(seconds=COPY_SECONDS)
    with sessions.lock:
        for session, used in list(sessions.time_last_used.items()):
            if used < oldest:
                sessions.session_data.pop(session, None)
                sessions.time_last_used.pop(session, None)
    delete_copies(page, COPY_SECONDS)
    _release_memory()


def delete_copies(page: gr.Blocks, seconds: float) -> None:
    """Delete the uploads and downloads that Gradio has held for so long, and their folders.

    Its own `delete_cache` stops for good if a file arrives while it looks through them.
    """
    oldest = time.time() - seconds
    for held in list(page.temp_file_sets):
        for name in held.copy():
            path = Path(name)
            with suppress(FileNotFoundError):
                if path.stat().st_mtime > oldest:
                    continue
                path.unlink()
            held.discard(name)
            with suppress(OSError):
                path.parent.rmdir()


def _release_memory() -> None:
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # which keeps what each thread has freed, until asked
        ctypes.CDLL(None).malloc_trim(0)
