"""Work outlives a dropped connection, a reload and the server, and belongs to one browser."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from secrets import token_hex
from threading import Barrier

import httpx2
import psutil
from playwright.sync_api import expect

from tests.support.browser import (
    card,
    choose,
    delete_my_data,
    download,
    drop,
    open_tab,
    press,
    type_review,
    upload,
)
from tests.support.examples import TINY, files_of, zipped
from tests.support.proxy import Proxy
from tests.support.server import free_port, running_app, wait_until

REVIEWS = "branch,review\nQuay,The zorblat waiter was slow.\nMill,The pizza was delicious.\n"


def analyze_reviews(page, write):
    tab = open_tab(page, "Reviews")
    drop(page, "reviews-file", write("march.csv", REVIEWS))
    expect(tab.locator("#findings")).to_contain_text("zorblat")
    return tab


def test_a_training_goes_on_through_a_cut_connection(app, visit):
    with closing(Proxy(app)) as proxy:
        page = visit(proxy.url)
        tab = open_tab(page, "Train")
        press(tab, "Use the invented sample")
        tab.get_by_text("More settings").click()
        tab.get_by_label("Epochs").fill("200")
        press(tab, "Train a model")
        bar = tab.locator(".working")
        expect(bar).to_contain_text("of 200")
        proxy.cut()
        expect(page.get_by_text("The server cannot be reached")).to_be_visible()
        page.wait_for_timeout(2000)
        before = bar.text_content()
        proxy.mend()
        expect(bar).not_to_have_text(before)
        expect(page.get_by_text("The server cannot be reached")).to_be_hidden()
        press(tab, "Stop")
        expect(tab.locator("#train-outcome")).to_contain_text("my-model is ready")
        open_tab(page, "Analyze")
        expect(page.locator("#reading-1 h3")).to_have_text("my-model")
        page.close()


def test_an_analysis_goes_on_through_a_reload(page, write):
    tab = open_tab(page, "Reviews")
    lines = (f"Table {number} had a rude waiter. " * 4 for number in range(6000))
    drop(page, "reviews-file", write("many.txt", "\n".join(lines)))
    expect(tab.locator(".working")).to_contain_text("left")
    page.reload()
    expect(tab.locator(".summary")).to_contain_text("of 6,000 reviews")


def test_a_reload_shows_what_was_shown(page, write):
    choose(page, "Compare with", "joint-restaurants")
    type_review(page, "Cheap wine.")
    expect(card(page, "Price")).to_have_count(2)
    analyze_reviews(page, write)
    words = open_tab(page, "Words")
    words.get_by_label("Search").fill("zorb")
    choose(page, "Aspect", "Service")
    listed = [re.compile("zorblat")] * 5  # three lists for each model, but only one finds it rare
    expect(words.locator("#word-lists button")).to_have_text(listed)

    page.reload()
    expect(words.get_by_label("Search")).to_have_value("zorb")
    expect(words.locator("#word-lists button")).to_have_text(listed)
    open_tab(page, "Analyze")
    expect(page.locator("#review textarea")).to_have_value("Cheap wine.")
    expect(card(page, "Price")).to_have_count(2)


def test_two_tabs_share_the_work_and_another_browser_sees_none(page, visit, write):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    second = visit(beside=page)
    analyze_reviews(page, write)
    expect(open_tab(second, "Reviews").locator("#findings")).to_contain_text("zorblat")
    choose(second, "Model", "joint-restaurants")
    expect(page.locator("#reviews .account")).to_contain_text("(joint model)")

    other = open_tab(visit(), "Words")
    expect(other.get_by_role("button", name="Explore 150 invented reviews")).to_be_visible()
    secret = page.evaluate("localStorage['absa-demo-workspace']")
    assert len(secret) == 64
    assert addresses
    assert not any(secret in address for address in addresses)


def test_delete_my_data_leaves_no_copy(app, page, write, server_files, tmp_path):
    def copies():
        paths = [path for path in server_files.rglob("*") if path.is_file()]
        return [path for path in paths if b"quuxified" in path.read_bytes()]

    with page.expect_request(lambda sent: "quuxified" in (sent.post_data or "")) as asked:
        type_review(page, "A quuxified pizza.")
    session = asked.value.post_data_json["session_hash"]
    expect(page.locator("#reading-1 .lit")).to_contain_text("quuxified")
    tab = open_tab(page, "Reviews")
    drop(page, "reviews-file", write("secret.csv", REVIEWS.replace("zorblat", "quuxified")))
    download(page, "Excel", tmp_path)
    expect(page.get_by_text("kept on this computer until you delete them")).to_be_visible()
    assert len(copies()) >= 4  # the upload and its copy, the results, and the Analyze tab's text

    delete_my_data(page)
    assert copies() == []
    # Gradio would write what it holds of a session to a file, and answer with the file's name.
    assert httpx2.get(f"{app}/gradio_api/deep_link", params={"session_hash": session}).is_error
    expect(tab.locator(".welcome")).to_be_visible()


def test_six_visitors_upload_the_same_file_at_once(app, server_files):
    content, together = REVIEWS.replace("zorblat", "sextuple"), Barrier(6)
    config = httpx2.get(f"{app}/config").json()
    [box] = (c["id"] for c in config["components"] if c["props"].get("elem_id") == "reviews-file")
    [event] = (d["api_name"] for d in config["dependencies"] if [box, "upload"] in d["targets"])

    def send(_):
        with httpx2.Client(base_url=f"{app}/gradio_api", timeout=60) as client:
            [path] = client.post("/upload", files={"files": ("same.csv", content)}).json()
            together.wait()
            file = {"path": path, "meta": {"_type": "gradio.FileData"}}
            sent = {"data": [{"secret": token_hex(32)}, file]}
            client.post(f"/run/{event}", json=sent).raise_for_status()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(send, range(6)))
    states = server_files / "workspaces"
    wait_until(
        lambda: sum("same.csv" in p.read_text() for p in states.glob("*/workspace.json")) == 6
    )


def test_work_outlives_the_server_and_a_damaged_workspace_is_set_aside(visit, write, tmp_path):
    folder = tmp_path / "workspaces"
    settings = {"port": free_port(), "ABSA_DEMO_WORKSPACES": str(folder)}
    with running_app("--model", "as-capsules-restaurants", **settings) as url:
        page, unlucky = visit(url), visit(url)
        type_review(unlucky, "Cheap wine.")
        expect(card(unlucky, "Price")).to_be_visible()
        [damaged] = folder.iterdir()
        models = open_tab(page, "Models")
        upload(page, "Upload a zip", write("mine.zip", zipped(files_of(TINY))))
        expect(models.locator("#model-loaded")).to_contain_text("mine is loaded")
        choose(page, "Model", "as-capsules-restaurants")
        tab = analyze_reviews(page, write)
    (damaged / "workspace.json").write_text('{"format": "absa')

    with running_app("--model", "as-capsules-restaurants", **settings):
        page.reload()
        expect(tab.locator("#findings")).to_contain_text("zorblat")
        choose(page, "Model", "mine")
        expect(tab.locator(".account")).to_contain_text("by mine")
        expect(unlucky.get_by_role("alert")).to_contain_text("It was set aside")
        assert len(list(folder.glob(f"{damaged.name}-damaged-*/views.json"))) == 1
        page.close()
        unlucky.close()


def test_a_start_clears_the_uploads_that_a_killed_server_left(tmp_path):
    settings = {"TMPDIR": str(tmp_path), "ABSA_DEMO_WORKSPACES": str(tmp_path / "workspaces")}
    before = set(psutil.Process().children())
    with running_app("--model", TINY, **settings) as url:
        httpx2.post(f"{url}/gradio_api/upload", files={"files": ("left.csv", REVIEWS)})
        [server] = set(psutil.Process().children()) - before
        server.kill()
    assert len(list(tmp_path.rglob("left.csv"))) == 1
    with running_app("--model", TINY, **settings):
        assert list(tmp_path.rglob("left.csv")) == []
    assert list(tmp_path.glob("absa-demo-*")) == []
