"""How long the page takes from a click to the drawn answer, in Chromium.

python -m benchmarks.page_latency --data DATA

It times the Words tab's filters on 10,000 reviews, and the Analyze tab with and without another
visitor's training.
"""

import argparse
import shutil
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from absa_demo.engine.locate import DEFAULT_MODEL
from absa_demo.engine.store import ModelStore
from absa_demo.ui.context import Services
from absa_demo.ui.hosting import Hosting
from absa_demo.ui.server import start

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


def _visit(browser: Browser, url: str, tab: str) -> Page:
    page = browser.new_page()
    page.set_default_timeout(600_000)
    page.goto(url)
    page.get_by_role("tab", name=tab).click()
    return page


def _time_clicks(title: str, controls: list[Locator], answer: str) -> float:
    times = []
    for click in range(_CLICKS):
        control = controls[click % len(controls)]
        times.append(float(control.evaluate(_TIME_A_CLICK, answer)))
        control.page.wait_for_timeout(400)
    print(f"{title}: median {median(times):.0f} ms, slowest of {_CLICKS} {max(times):.0f} ms")
    return median(times)


def time_filters(browser: Browser, url: str, reviews: Path) -> None:
    page = _visit(browser, url, "Reviews")
    page.locator("#reviews-file input").set_input_files(reviews)
    page.locator("#reviews").get_by_role("button", name="Analyze").click()
    page.locator("#reviews .passages").wait_for()
    page.get_by_role("tab", name="Words").click()
    page.locator("#word-chart .point").first.wait_for()
    switch = page.get_by_label("Only words never seen in training")
    _time_clicks("A filter in Words, to the lists", [switch], "#word-lists table")
    _time_clicks("A filter in Words, to the chart", [switch], "#word-chart .scatterlayer")
    page.close()


def time_analysis(browser: Browser, url: str, labelled: Path) -> None:
    chips = _visit(browser, url, "Analyze").locator("#analyze .chip")
    examples = [chips.nth(1), chips.nth(0)]
    idle = _time_clicks("Analyze", examples, "#reading-1 .lit")
    trainer = _visit(browser, url, "Train")
    trainer.locator("#train-files input").set_input_files(labelled)
    trainer.get_by_role("button", name="More settings").click()
    trainer.get_by_label("Epochs").fill("100")
    trainer.get_by_role("button", name="Train a model").click()
    trainer.get_by_text("of 100").wait_for()
    busy = _time_clicks("Analyze, while another visitor trains", examples, "#reading-1 .lit")
    print(f"Training makes an answer take {busy / idle:.2f} times as long.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    data = parser.parse_args().data
    services = Services(ModelStore([DEFAULT_MODEL]), Hosting())
    address = str(start(services, "127.0.0.1", None).local_url)
    try:
        with sync_playwright() as playwright:
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            time_filters(chromium, address, data / "exports/zomato-8bit.csv")
            time_analysis(chromium, address, data / "restaurants-2014/train.xml")
    finally:
        services.visitors.close()
