"""The server's memory as visitors come and go, and the wait for another list of aspects."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from secrets import token_hex
from statistics import median
from typing import Any

import httpx2
import psutil
from playwright.sync_api import sync_playwright

from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL, DEFAULT_MODEL
from absa_demo.data.reviews.reviews import open_reviews
from absa_demo.ui.services import SECRET_HEADER
from absa_demo.ui.upkeep import SWEEP_SECONDS
from benchmarks.speed.page import running_app
from benchmarks.speed.tools import distinct_texts

_FEW, _MANY, _REVIEWS_EACH = 50, 500, 20
_FOREIGN = "El servicio es muy malo y la comida no es buena."
_REVIEWS, _NEW_ASPECTS = 2000, ("music", "speaker", "alarm", "lights", "gift")


def _come_and_go(url: str, upload_event: str, texts: list[str]) -> None:
    """Analyze a text and a file as the page does, and leave without a word."""
    session, headers = token_hex(6), {SECRET_HEADER: token_hex(32)}
    with httpx2.Client(base_url=f"{url}/gradio_api", headers=headers, timeout=60) as client:

        def send(event: str, *values: Any) -> str:
            sent = {"data": values, "session_hash": session}
            return client.post(f"/run/{event}", json=sent).raise_for_status().text

        def wait_for(text: str, event: str, *values: Any) -> None:
            deadline = time.monotonic() + 60
            while text not in send(event, "", *values):
                assert time.monotonic() < deadline, f"{event} never showed '{text}'"
                time.sleep(0.15)

        send("page_analyze", texts[0], 0.5, "", "", DEFAULT_MODEL)
        [path] = client.post("/upload", files={"files": ("mine.txt", "\n".join(texts))}).json()
        send(upload_event, {"path": path, "meta": {"_type": "gradio.FileData"}})
        wait_for("to analyze", "page_draw_columns")
        send("page_confirm")
        send("page_draw_reviews-run", "")
        wait_for("mine.txt", "page_draw_findings")


def measure_memory(labelled: Path) -> Iterator[str]:
    texts, megabytes = distinct_texts(labelled), {}
    with running_app() as (url, _, process):
        config = httpx2.get(f"{url}/config").json()
        [box] = (
            c["id"] for c in config["components"] if c["props"].get("elem_id") == "reviews-file"
        )
        [event] = (d["api_name"] for d in config["dependencies"] if [box, "upload"] in d["targets"])
        _come_and_go(url, event, [_FOREIGN])  # loads the language identifier, which happens once
        for visitor in range(1, _MANY + 1):
            first = visitor * 5 % (len(texts) - _REVIEWS_EACH)
            _come_and_go(url, event, texts[first : first + _REVIEWS_EACH])
            if visitor in (_FEW, _MANY):
                time.sleep(SWEEP_SECONDS + 2)
                memory = psutil.Process(process).memory_info()
                # Without the pages of mapped files, which the system takes and gives as it likes.
                megabytes[visitor] = (memory.rss - getattr(memory, "shared", 0)) / 1e6
    few, many = megabytes[_FEW], megabytes[_MANY]
    yield f"{few:.0f} MB after {_FEW} visitors, {many:.0f} after {_MANY}: {many / few:.2f} times"


def measure_aspects(reviews: Path) -> Iterator[str]:
    texts = open_reviews(reviews).rows["text"].drop_duplicates()
    with (
        tempfile.TemporaryDirectory() as folder,
        running_app("--model", DEFAULT_MODEL, "--model", ANY_ASPECT_MODEL) as (url, _, _),
        sync_playwright() as playwright,
    ):
        texts.head(_REVIEWS).to_csv(path := Path(folder, "reviews.csv"), index=False)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(600_000)
        page.goto(url)
        page.get_by_role("tab", name="Reviews").click()
        page.locator("#reviews-file input").set_input_files(path)
        page.get_by_role("button", name="Analyze them for").click()
        started = time.perf_counter()
        page.locator("#reviews .passages").wait_for()
        first, times = time.perf_counter() - started, []
        page.get_by_role("button", name="Edit your").click()
        for name in _NEW_ASPECTS:
            page.get_by_label("Add an aspect").fill(name)
            page.wait_for_timeout(2000)
            page.keyboard.press("Enter")
            started = time.perf_counter()
            # This looks at every frame. A locator would look only twice a second.
            count = f".aspect-rows li:has([aria-label='Name of {name}']) strong"
            page.wait_for_function("count => document.querySelector(count)", arg=count)
            times.append(time.perf_counter() - started)
    yield (
        f"{_REVIEWS:,} reviews: {first:.0f} s to the first results; an added aspect's count in a "
        f"median of {median(times):.1f} s, and {max(times):.1f} s at most"
    )
