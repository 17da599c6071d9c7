"""Starting the page, at localhost or on a Space."""

import os
import signal
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.request import getproxies

import gradio as gr

from absa_demo.checkpoint.locate import bundled_models
from absa_demo.data.files.source import MAX_FILE_BYTES
from absa_demo.report.cards import TEMPLATES
from absa_demo.schema import InputError
from absa_demo.server.store import ModelStore
from absa_demo.ui.hosting import Hosting
from absa_demo.ui.layout import build_page
from absa_demo.ui.routes import workspace_routes
from absa_demo.ui.services import Services

MAX_QUEUED_EVENTS = 200
KEPT_SESSIONS = 100  # Gradio's copies of a browser tab's contents; the page never reads them


def _style_sheets() -> str:
    """Return the style sheets of the report's cards, of the page, and then of each tab."""
    folder = Path(__file__).parent
    sheets = [folder / "style.css", *sorted(folder.glob("*/*.css"))]
    cards = (TEMPLATES / "cards.css").read_text("utf-8")
    cards = cards.replace("@container", "@media")  # Gradio drops container queries
    return cards + "".join(sheet.read_text("utf-8") for sheet in sheets)


def start(services: Services, host: str, port: int | None) -> gr.Blocks:
    """Serve in the background."""
    page, blocks = build_page(services)
    blocks.queue(max_size=MAX_QUEUED_EVENTS)
    theme = gr.themes.Base(
        primary_hue="emerald",
        neutral_hue="slate",
        # Fonts that the visitor has, so that the page fetches nothing from elsewhere.
        font=[
            gr.themes.Font(name) for name in ("Inter", "ui-sans-serif", "system-ui", "sans-serif")
        ],
        font_mono=[gr.themes.Font(name) for name in ("ui-monospace", "monospace")],
    )
    os.environ.pop("GRADIO_DEBUG", None)  # or `launch` would never return
    _bypass_proxy(host)
    try:
        blocks.launch(
            server_name=f"[{host}]" if ":" in host else host,
            server_port=port,
            share=services.hosting.share,  # left to Gradio, a hosted notebook gets a public link
            theme=theme,
            css=_style_sheets(),
            max_file_size=MAX_FILE_BYTES,
            footer_links=["api", "settings"],
            run_history=False,
            ssr_mode=False,
            enable_monitoring=False,
            prevent_thread_lock=True,
            state_session_capacity=KEPT_SESSIONS,
            app_kwargs={"routes": workspace_routes(page, blocks)},
            _frontend=False,  # skips a self-check that gives up after 3 s, as on a busy machine
        )
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port or 'from 7860'}. Try another --port."
        ) from error
    services.keep_tidy(blocks)
    return blocks


def _bypass_proxy(host: str) -> None:
    """Gradio starts by a request to itself, which a company's proxy could not deliver."""
    if proxies := getproxies():
        proxies["no"] = ",".join(filter(None, [proxies.get("no"), "localhost", host]))
        # All of them, since one such variable hides the system's own settings.
        os.environ.update({f"{scheme}_proxy": value for scheme, value in proxies.items()})


def _register_with_zero_gpu() -> None:
    """ZeroGPU starts no app without a GPU function.

    Ours is never called: these models answer on the CPU sooner than a GPU is handed over, and
    so visitors keep their few GPU minutes a day.
    """
    import spaces

    spaces.GPU(lambda: None)


def _keep_temporary_files_in(folder: Path) -> None:
    """Uploads and the trainings' files hold visitors' data, so they end with the server."""
    tempfile.tempdir = os.environ["TMPDIR"] = str(folder)
    os.environ["GRADIO_TEMP_DIR"] = str(folder / "gradio")


def launch(
    models: Sequence[str] | None, host: str | None, port: int | None, device: str | None
) -> None:
    """Serve until interrupted."""
    host = (host or os.environ.get("GRADIO_SERVER_NAME", "127.0.0.1")).strip("[]")
    hosting = Hosting.from_environment(host)
    if hosting.zero_gpu:
        _register_with_zero_gpu()
        device = "cpu"
    listed = os.environ.get("ABSA_DEMO_MODELS", "").split(",")
    names = models or [name.strip() for name in listed if name.strip()] or list(bundled_models())
    services = Services(ModelStore(names, device), hosting)
    _keep_temporary_files_in(services.scratch.folder)
    for problem in services.store.problems:
        print(problem, file=sys.stderr)
    # A model's thread takes the GIL between any two operations, and would wait 5 ms each time.
    sys.setswitchinterval(0.0005)
    # A flag, since an exception is lost if the signal lands in a finalizer. Each signal ends the
    # trainings and deletes the shared workspaces.
    signals: list[int] = []
    for kind in {signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
        signal.signal(kind, lambda number, _: signals.append(number))
    try:
        blocks = start(services, host, port)
        while not signals:
            time.sleep(0.1)
        blocks.close(verbose=False)
    finally:
        services.close()
