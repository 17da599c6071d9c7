"""The app: its start, a click in Chromium, and many visitors while one trains."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from secrets import token_hex
from statistics import median, quantiles

import httpx2
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from absa_demo.checkpoint.locate import DEFAULT_MODEL
from absa_demo.ui.services import SECRET_HEADER
from benchmarks.speed.tools import best_seconds, distinct_texts

_APP = Path(__file__).resolve().parents[2] / "app.py"
_VISITORS, _REQUESTS_EACH = 50, 10
_CLICKS = 30
_TIME_A_CLICK = """(control, answer) => new Promise((resolve) => {
  const shown = () => document.querySelector(answer)?.textContent;
  const before = shown(), started = performance.now();
  const look = () => shown() && shown() !== before
    ? setTimeout(() => resolve(performance.now() - started))  // once this frame is painted
    : requestAnimationFrame(look);
  requestAnimationFrame(look);
  control.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));  // an option's click
  control.click();
})"""


def _visit(browser: Browser, url: str, tab: str) -> Page:
    page = browser.new_page()
    page.set_default_timeout(600_000)
    page.goto(url)
    page.get_by_role("tab", name=tab).click()
    return page


def _time_clicks(title: str, controls: list[Locator], answer: str) -> str:
    times = []
    for click in range(_CLICKS):
        control = controls[click % len(controls)]
        times.append(float(control.evaluate(_TIME_A_CLICK, answer)))
        control.page.wait_for_timeout(400)
    return f"{title}: median {median(times):.0f} ms, slowest of {_CLICKS} {max(times):.0f} ms"


@contextmanager
def running_app(*options: str) -> Iterator[tuple[str, float, int]]:
    """Give its address, the seconds that it took to answer, and its process id."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, started = f"http://127.0.0.1:{port}", time.perf_counter()
    command = [sys.executable, str(_APP), "--host", "127.0.0.1", "--port", str(port), *options]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            command, stdout=subprocess.DEVNULL, env=os.environ | {"ABSA_DEMO_WORKSPACES": folder}
        ) as app,
        httpx2.Client() as client,
    ):
        try:
            while app.poll() is None:
                with suppress(httpx2.ConnectError):
                    client.get(url).raise_for_status()
                    break
                time.sleep(0.05)
            yield url, time.perf_counter() - started, app.pid
        finally:
            app.terminate()


def _time_start() -> str:
    importing = [sys.executable, "-c", "import gradio, torch"]
    quiet = os.environ | {"GRADIO_ANALYTICS_ENABLED": "False"}
    imports = best_seconds(lambda: subprocess.run(importing, check=True, env=quiet))
    starts = []
    for _ in range(3):
        with running_app() as (_, seconds, _):
            starts.append(seconds)
    return f"Start: {min(starts):.1f} s, against {imports:.1f} s to import gradio and torch"


def _time_review_filter(page: Page) -> str:
    """Move the first date back and forth, and end with all the reviews."""
    page.locator("#findings .tiles").wait_for()
    times = []
    for click in range(_CLICKS):
        page.locator("#reviews").get_by_label("From", exact=True).click()
        option = page.get_by_role("option").nth(0 if click % 2 else 12)
        times.append(float(option.evaluate(_TIME_A_CLICK, "#findings .tiles")))
        page.wait_for_timeout(1200)
    return f"A filter in Reviews, to the findings: median {median(times):.0f} ms"


def _time_filters(browser: Browser, url: str, reviews: Path) -> Iterator[str]:
    page = _visit(browser, url, "Reviews")
    page.locator("#reviews-file input").set_input_files(reviews)
    page.locator("#reviews").get_by_role("button", name="Analyze").click()
    page.locator("#reviews .passages").wait_for()
    page.get_by_role("button", name="Skip").click()  # or reading for issues would share the time
    yield _time_review_filter(page)
    page.get_by_role("tab", name="Words").click()
    page.locator("#word-chart .point").first.wait_for()
    switch = page.get_by_label("Only words never seen in training")
    yield _time_clicks("A filter in Words, to the lists", [switch], "#word-lists table")
    yield _time_clicks("A filter in Words, to the chart", [switch], "#word-chart .scatterlayer")
    page.close()


def _analyze_in_turn(url: str, texts: list[str], visitor: int) -> list[float]:
    """Press Analyze as the page does, again the moment that it answers. Any error ends the run."""
    times = []
    with httpx2.Client(base_url=url, headers={SECRET_HEADER: token_hex(32)}, timeout=60) as client:
        for text in texts[visitor::_VISITORS][:_REQUESTS_EACH]:
            press = {"data": [text, 0.5, "", "", DEFAULT_MODEL], "session_hash": f"v{visitor}"}
            started = time.perf_counter()
            client.post("/gradio_api/run/page_analyze", json=press).raise_for_status()
            times.append(time.perf_counter() - started)
    return times


def _time_analysis(browser: Browser, url: str, labelled: Path) -> Iterator[str]:
    chips = _visit(browser, url, "Analyze").locator("#analyze .chip")
    examples = [chips.nth(1), chips.nth(0)]
    yield _time_clicks("Analyze", examples, "#reading-1 .lit")
    trainer = _visit(browser, url, "Train")
    trainer.locator("#train-files input").set_input_files(labelled)
    trainer.get_by_role("button", name="More settings").click()
    trainer.get_by_label("Epochs").fill("100")
    trainer.get_by_role("button", name="Train a model").click()
    trainer.get_by_text("of 100").wait_for()
    yield _time_clicks("Analyze, while another visitor trains", examples, "#reading-1 .lit")
    visit = partial(_analyze_in_turn, url, distinct_texts(labelled))
    with ThreadPoolExecutor(_VISITORS) as pool:
        times = [1000 * seconds for each in pool.map(visit, range(_VISITORS)) for seconds in each]
    trainer.get_by_text("of 100").wait_for(timeout=5000)  # it must still be training
    yield (
        f"{_VISITORS} visitors while one trains: {len(times)} answers and no error, median "
        f"{median(times):.0f} ms, 95% within {quantiles(times, n=20)[-1]:.0f} ms"
    )


def measure(labelled: Path, reviews: Path) -> Iterator[str]:
    yield _time_start()
    with running_app() as (url, _, _), sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield from _time_filters(chromium, url, reviews)
        yield from _time_analysis(chromium, url, labelled)
