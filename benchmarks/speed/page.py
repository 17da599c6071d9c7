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
from typing import Any

import httpx2
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from absa_demo.checkpoint.locate import DEFAULT_MODEL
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
  control.click();
})"""


class HttpVisitor:
    """Sends the page's own requests, without a browser. Any refusal ends the run."""

    def __init__(self, client: httpx2.Client, config: dict[str, Any]) -> None:
        self._client, self._config = client, config
        self._secret, self._session = token_hex(32), token_hex(6)

    def _post(self, path: str, data: object, **more: object) -> Any:
        sent = {"data": data, "session_hash": self._session, **more}
        return self._client.post(f"/gradio_api/{path}", json=sent).raise_for_status().json()

    def _component(self, prop: str, value: object) -> int:
        return int(
            next(c["id"] for c in self._config["components"] if c["props"].get(prop) == value)
        )

    def act(self, name: str, **fields: object) -> None:
        sent = {"secret": self._secret, "name": name, "fields": fields}
        channel = self._component("server_fns", ["act"])
        reply = self._post("component_server", sent, component_id=channel, fn_name="act")
        assert "problem" not in reply, reply["problem"]

    def draw(self, view: str) -> str:
        return str(self._post(f"run/draw_{view}", [{"secret": self._secret}])["data"][0]["html"])

    def analyze(self, text: str) -> None:
        self.act("Review", text=text)
        assert "reading-1" in self.draw("answer")

    def upload(self, box: str, name: str, content: str) -> None:
        target = [self._component("elem_id", box), "upload"]
        [event] = (d["api_name"] for d in self._config["dependencies"] if target in d["targets"])
        [path] = self._client.post("/gradio_api/upload", files={"files": (name, content)}).json()
        file = {"path": path, "meta": {"_type": "gradio.FileData"}}
        self._post(f"run/{event}", [{"secret": self._secret}, file])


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


def _time_filters(browser: Browser, url: str, reviews: Path) -> Iterator[str]:
    page = _visit(browser, url, "Reviews")
    page.locator("#reviews-file input").set_input_files(reviews)
    page.locator("#summary .cards").wait_for()
    page.locator("#reviews .working").wait_for(state="detached")
    page.get_by_role("tab", name="Words").click()
    page.get_by_role("button", name="More filters").click()
    switch = page.get_by_label("Only words never seen in training")
    yield _time_clicks("A filter in Words, to the lists and the map", [switch], "#word-lists")
    page.close()


def _analyze_in_turn(
    url: str, config: dict[str, Any], texts: list[str], number: int
) -> list[float]:
    """Press Analyze as the page does, again the moment that it answers."""
    times = []
    with httpx2.Client(base_url=url, timeout=60) as client:
        visitor = HttpVisitor(client, config)
        visitor.act("select_models", first=DEFAULT_MODEL)
        for text in texts[number::_VISITORS][:_REQUESTS_EACH]:
            started = time.perf_counter()
            visitor.analyze(text)
            times.append(time.perf_counter() - started)
    return times


def _time_analysis(browser: Browser, url: str, labelled: Path) -> Iterator[str]:
    chips = _visit(browser, url, "Analyze").locator("#review .chip")
    examples = [chips.nth(1), chips.nth(0)]
    yield _time_clicks("Analyze", examples, "#reading-1 .lit")
    trainer = _visit(browser, url, "Train")
    trainer.locator("#train-files input").set_input_files(labelled)
    trainer.get_by_text("More settings").click()
    trainer.get_by_label("Epochs").fill("100")
    trainer.get_by_role("button", name="Train a model").click()
    trainer.get_by_text("of 100").wait_for()
    yield _time_clicks("Analyze, while another visitor trains", examples, "#reading-1 .lit")
    visit = partial(
        _analyze_in_turn, url, httpx2.get(f"{url}/config").json(), distinct_texts(labelled)
    )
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
