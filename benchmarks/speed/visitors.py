"""The server's memory as visitors come and go, and the wait for another list of aspects."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import httpx2
import psutil
from playwright.sync_api import sync_playwright

from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL, DEFAULT_MODEL
from absa_demo.data.reviews.reviews import open_reviews
from absa_demo.ui.services import SWEEP_SECONDS
from benchmarks.speed.page import HttpVisitor, running_app
from benchmarks.speed.tools import distinct_texts

_FEW, _MANY, _REVIEWS_EACH = 50, 500, 20
_FOREIGN = "El servicio es muy malo y la comida no es buena."
_REVIEWS, _NEW_ASPECTS = 2000, ("music", "speaker", "alarm", "lights", "gift")


def _come_and_go(url: str, config: dict[str, Any], texts: list[str]) -> None:
    """Analyze a text and a file as the page does, and leave without a word."""
    with httpx2.Client(base_url=url, timeout=60) as client:
        visitor, deadline = HttpVisitor(client, config), time.monotonic() + 60
        visitor.analyze(texts[0])
        visitor.upload("reviews-file", "mine.txt", "\n".join(texts))
        while "working" in visitor.draw("reviews-run") or "sections" not in visitor.draw("summary"):
            assert time.monotonic() < deadline, "the findings never came"
            time.sleep(0.15)


def measure_memory(labelled: Path) -> Iterator[str]:
    texts, megabytes = distinct_texts(labelled), {}
    with running_app() as (url, _, process):
        config = httpx2.get(f"{url}/config").json()
        _come_and_go(url, config, [_FOREIGN])  # loads the language identifier, which happens once
        for visitor in range(1, _MANY + 1):
            first = visitor * 5 % (len(texts) - _REVIEWS_EACH)
            _come_and_go(url, config, texts[first : first + _REVIEWS_EACH])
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
        started = time.perf_counter()
        page.locator("#reviews .sections").get_by_role("button", name="Aspects").click()
        first, times = time.perf_counter() - started, []
        page.wait_for_function("!document.querySelector('#reviews .working')")
        page.locator("#reviews-aspects summary").first.click()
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
