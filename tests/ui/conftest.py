"""One app and one Chromium for all the page's tests. Each test is a new visitor."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.server import running_app

NO_OTHER_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
NO_GPU = "--disable-gpu"  # or Chromium imitates one, on the processor
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def server_files(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="package")
def app(server_files):
    folders = {"TMPDIR": str(server_files), "GRADIO_TEMP_DIR": str(server_files / "gradio")}
    folders["ABSA_DEMO_WORKSPACES"] = str(server_files / "workspaces")
    with running_app(HF_TOKEN="hf_host", **folders) as url:
        yield url


@pytest.fixture(scope="package")
def app_with_base(base_cache):
    models = ("--model", "as-capsules-restaurants", "--model", "any-aspect")
    with running_app(*models, HF_HUB_CACHE=base_cache) as url:
        yield url


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        # The system's Chromium if there is one, and otherwise Playwright's own.
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        if not path and not Path(playwright.chromium.executable_path).exists():
            pytest.skip("needs Chromium: run `playwright install chromium`")
        yield playwright.chromium.launch(executable_path=path, args=[NO_OTHER_HOSTS, NO_GPU])


@pytest.fixture(scope="package")
def spare_contexts():
    """Contexts that earlier tests used. Their caches hold Gradio's scripts, which load slowly."""
    return []


@pytest.fixture
def visit(app, browser, spare_contexts):
    """Opens the page, and fails the test on any script error, dialog or request to elsewhere."""
    contexts, faults = [], []

    def visit(url=app, beside=None, viewport=None, color_scheme="light"):
        """With `beside`, it is another tab of that page's browser, and otherwise a new visitor."""
        if not beside:
            contexts.append(spare_contexts.pop() if spare_contexts else browser.new_context())
        page = (beside.context if beside else contexts[-1]).new_page()
        if not beside:
            forget = {"origin": url, "storageTypes": "local_storage"}
            page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", forget)
        page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        page.emulate_media(color_scheme=color_scheme, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on(
            "request",
            lambda sent: sent.url.startswith((url, "blob:", "data:")) or faults.append(sent.url),
        )
        page.goto(url)
        page.locator(".card").first.wait_for()
        return page

    yield visit
    for context in contexts:
        for page in context.pages:
            page.close()
        context.clear_permissions()
    spare_contexts += contexts
    assert faults == []


@pytest.fixture
def page(visit):
    return visit()
