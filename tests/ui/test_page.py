"""Views and actions, on a small page of their own."""

import threading
from pathlib import Path

import gradio as gr
import pytest
from markupsafe import Markup
from playwright.sync_api import expect

from absa_demo import InputError
from absa_demo.server.store import ModelStore
from absa_demo.ui.hosting import Hosting
from absa_demo.ui.routes import workspace_routes
from absa_demo.ui.services import Services
from absa_demo.ui.shared.choices import Choices
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import action, download
from tests.support.browser import press
from tests.support.examples import MARKUP, TINY

HTML = """
<p class="card">{said}</p><p id="news">{news}</p>
<button {slow}>Slow</button><button {quick}>Quick</button><button {refuse}>Refuse</button>
<button {crash}>Crash</button><button {invalid}>Invalid</button><button {file}>File</button>
<input name="said" aria-label="Typed" value="{said}" {typed}>
<details id="fold"><summary>Fold</summary>Inside</details>
"""
news, released = [], threading.Event()


class Said(Choices):
    said: str = "nothing"


def slow(visitor):
    released.wait(60)
    Said.change(visitor, said="slow")


def refuse(visitor, *_):
    raise InputError(f"Not {MARKUP}")


def crash(visitor):
    raise OSError("/a/private/path")


def write_file(visitor, folder: Path, name: str):
    (folder / name).write_text("Mine.")
    return folder / name


def draw(visitor):
    said = Said.of(visitor)
    return Markup(HTML).format(
        said=said.said,
        news=len(news),
        quick=said.set(said="quick"),
        typed=said.set(),
        invalid=said.set(offset=-1),
        file=download("write_file", name="café.txt"),
        **{name: action(name) for name in ("slow", "refuse", "crash")},
    )


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    services = Services(ModelStore([str(TINY)]), Hosting(folder=tmp_path_factory.mktemp("page")))
    yield services
    services.close()


@pytest.fixture(scope="module")
def app(services):
    with gr.Blocks(analytics_enabled=False) as blocks:
        page = Page(services)
        page.view("all", draw, lambda visitor: (Said.of(visitor), len(news)))
        page.choices(Said)
        page.actions(slow, refuse, crash)
        page.downloads(write_file)
        page.on([gr.Button("Gradio's own").click], refuse)
    routes = {"routes": workspace_routes(page, blocks)}
    blocks.launch(
        server_name="127.0.0.1",
        theme=gr.themes.Base(font=["sans-serif"], font_mono=["monospace"]),
        app_kwargs=routes,
        prevent_thread_lock=True,
        quiet=True,
        _frontend=False,
    )
    yield blocks.local_url.rstrip("/")
    blocks.close(verbose=False)


def test_every_refusal_is_shown_as_text_and_ends_at_the_next_action(page):
    for button, message in (
        ("Refuse", f"Not {MARKUP}"),
        ("Crash", "That failed on the server. Its log says why."),
        ("Gradio's own", f"Not {MARKUP}"),
        (
            "Invalid",
            "That offset value cannot be used. Input should be greater than or equal to 0.",
        ),
    ):
        press(page, button)
        expect(page.get_by_role("alert")).to_have_text(message)
    press(page, "Quick")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.route("**/gradio_api/**", lambda sent: sent.abort())
    press(page, "Refuse")
    expect(page.get_by_role("alert")).to_contain_text("The server did not take that")


def test_a_slow_action_does_not_undo_a_later_one(page):
    press(page, "Slow")
    press(page, "Quick")
    released.set()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    expect(page.locator(".card")).to_have_text("quick")
    page.reload()
    expect(page.locator(".card")).to_have_text("quick")


def test_a_redraw_waits_for_typing_and_leaves_a_fold_open(page):
    page.get_by_text("Fold").click()
    box, before = page.get_by_label("Typed"), page.locator("#news").text_content()
    box.fill(MARKUP[:9])
    with page.expect_response("**/run/**"):
        news.append("a result has arrived")
        page.evaluate("absa.askSoon()")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    expect(page.locator("#news")).to_have_text(before)
    box.press_sequentially(MARKUP[9:])
    box.press("Enter")
    expect(page.locator(".card")).to_have_text(MARKUP)
    expect(page.locator("#news")).to_have_text(str(len(news)))
    expect(page.get_by_text("Inside")).to_have_attribute("open", "")


def test_a_download_leaves_no_copy(page, services):
    with page.expect_download() as started:
        press(page, "File")
    assert started.value.suggested_filename == "café.txt"
    assert started.value.path().read_text() == "Mine."
    assert not list(services.shared.disk.root.rglob("*.txt"))
