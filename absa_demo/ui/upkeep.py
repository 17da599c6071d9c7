"""Clears away what visitors leave behind, while the server runs."""

import ctypes
import gc
import logging
import platform
import threading
import time

import gradio as gr

from absa_demo.server.storage.registry import SECONDS_IN_MEMORY
from absa_demo.ui.gradio_internals import delete_copies, forget_sessions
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

    # Python seldom looks for cycles while the libraries' million objects are among the suspects,
    # and departed visitors' sessions are such cycles.
    gc.freeze()
    threading.Thread(target=repeat, daemon=True).start()


def sweep(services: Services, page: gr.Blocks) -> None:
    for workspaces in services.all_workspaces:
        workspaces.sweep()
    services.store.forget_idle(SECONDS_IN_MEMORY)
    forget_sessions(page, COPY_SECONDS)
    delete_copies(page, COPY_SECONDS)
    _release_memory()


def _release_memory() -> None:
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # which keeps what each thread has freed, until asked
        ctypes.CDLL(None).malloc_trim(0)
