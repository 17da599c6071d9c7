"""The Reviews tab in Chromium: from a dropped file to its findings, and a filter."""

import shutil
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.speed.page import running_app

_CLICKS = 10
_TIME_A_FILTER = """(box) => new Promise((resolve) => {
  const parts = ["#reviews-filter", "#summary", "#findings"];
  const shown = (part) => document.querySelector(part).textContent;
  const before = parts.map(shown), started = performance.now();
  const look = () => parts.every((part, at) => shown(part) !== before[at])
    ? setTimeout(() => resolve(performance.now() - started))  // once this frame is painted
    : requestAnimationFrame(look);
  requestAnimationFrame(look);
  box.click();
})"""


def measure_reviews(csv: Path) -> tuple[float, float, float]:
    """Return the seconds to the first findings and to the last, and a filter's milliseconds.

    The file needs ratings. The model is loaded beforehand, by a run over the sample.
    """
    with running_app() as (url, _, _), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(3_600_000)
        page.goto(url)
        page.get_by_role("tab", name="Reviews").click()
        page.get_by_role("button", name="Try 150").click()
        page.locator(".summary", has_text="of 150 reviews").wait_for()

        started = time.perf_counter()
        page.locator("#reviews-file input").set_input_files(csv)
        page.locator(".summary").filter(has_not_text="of 150 reviews").wait_for()
        first = time.perf_counter() - started
        page.wait_for_function("!document.querySelector('#reviews :is(.working, .sampled)')")
        last = time.perf_counter() - started

        page.locator("#reviews-ratings summary").click()
        boxes, times = page.locator("#reviews-ratings input").all(), []
        for click in range(_CLICKS):
            times.append(float(boxes[click % len(boxes)].evaluate(_TIME_A_FILTER)))
            page.wait_for_timeout(400)
        return first, last, median(times)
