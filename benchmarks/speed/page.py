"""The Reviews tab in Chromium: from a dropped file to its findings, a filter and a search."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any

import httpx2

from benchmarks.speed.report import write_reviews
from benchmarks.speed.tools import ROOT, row

_REVIEWS = 10_000
_STEP_MS, _RUN_MS = 180_000, 1_800_000  # the longest waits
_IS_DONE = """document.querySelector("#summary .lead")
  && !document.querySelector("#reviews :is(.working, .sampled)")"""
_QUERIES = ("waiting for a table", "cold food", "rude manager", "too oily", "no parking")
_TIME_A_CLICK = """(control, parts) => new Promise((resolve, reject) => {
  const shown = (part) => document.querySelector(part).textContent;
  const before = parts.map(shown), started = performance.now();
  const look = () => parts.every((part, at) => shown(part) !== before[at])
    ? setTimeout(() => resolve(performance.now() - started))  // once this frame is painted
    : requestAnimationFrame(look);
  requestAnimationFrame(look);
  setTimeout(reject, 60000, new Error("The click did not redraw the tab."));
  control.click();
})"""


@contextmanager
def _running_app(workspaces: Path) -> Iterator[str]:
    """Give its address, once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "absa_demo", "serve", "--host=127.0.0.1", f"--port={port}"]
    variables = os.environ | {"ABSA_DEMO_WORKSPACES": str(workspaces)}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=ROOT, env=variables) as app:
        try:
            while app.poll() is None:
                with suppress(httpx2.ConnectError):
                    httpx2.get(url, timeout=_STEP_MS / 1000).raise_for_status()
                    break
                time.sleep(0.2)
            yield url
        finally:
            app.terminate()


def _new_visitor(browser: Any, url: str) -> Any:
    page = browser.new_page()
    page.set_default_timeout(_STEP_MS)
    page.goto(url)
    page.get_by_role("tab", name="Reviews").click()
    page.get_by_role("button", name="Try 150").wait_for()
    return page


def measure(data: Path, scratch: Path) -> Iterator[str]:
    from playwright.sync_api import sync_playwright  # a GPU machine may lack it

    reviews = write_reviews(data, _REVIEWS, scratch / "page.csv")
    with _running_app(scratch / "workspaces") as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with _new_visitor(browser, url) as earlier:  # whose run loads the model
            earlier.get_by_role("button", name="Try 150").click()
            earlier.wait_for_function(_IS_DONE, polling=200, timeout=_RUN_MS)

        page, started = _new_visitor(browser, url), time.perf_counter()
        page.locator("#reviews-file input").set_input_files(reviews)
        page.locator("#summary .lead").wait_for(timeout=_RUN_MS)
        first = time.perf_counter() - started
        page.wait_for_function(_IS_DONE, polling=200, timeout=_RUN_MS)
        whole = time.perf_counter() - started
        work = f"First findings in the page, for {_REVIEWS:,} reviews"
        yield row(work, f"{first / whole:.0%} of the run", f"{first:.0f} s of {whole:.0f} s")

        page.locator("#reviews-ratings summary").click()
        times = []
        for stars in "12345" * 2:  # tick each, and then untick each
            page.wait_for_timeout(500)
            box = page.locator(f"#reviews-ratings label:has(span:text-is('{stars}')) input")
            times.append(box.evaluate(_TIME_A_CLICK, ["#reviews-filter", "#summary", "#findings"]))
        spread = f"{len(times)} clicks, from {min(times):.0f} to {max(times):.0f} ms"
        yield row("A filter, until all of Reviews is drawn", f"{median(times):.0f} ms", spread)

        times, button = [], page.locator("form.search button.link")
        for query in _QUERIES:
            page.get_by_label("Search by meaning").fill(query)
            page.wait_for_timeout(500)
            times.append(button.evaluate(_TIME_A_CLICK, ["#findings"]))
        spread = f"{len(times)} queries, from {min(times):.0f} to {max(times):.0f} ms"
        yield row("A search, until it is drawn", f"{median(times):.0f} ms", spread)
