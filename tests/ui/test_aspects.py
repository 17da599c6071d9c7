"""Reviews of anything: the model and the aspects are picked, and the visitor can name others."""

import re

import pytest
from gradio_client import Client
from playwright.sync_api import expect

from tests.support.browser import card, choose, download, drop, open_tab, press, type_review
from tests.support.examples import MARKUP

SCREEN = "The screen is sharp, but the battery dies after two hours."


def retype(scope, label, text):
    box = scope.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")


def test_bank_reviews_are_read_unasked_searched_and_given_other_aspects(
    visit, app_with_base, data, tmp_path
):
    page = visit(app_with_base, viewport={"width": 1280, "height": 800})
    tab = open_tab(page, "Reviews")
    drop(page, "reviews-file", data / "exports" / "bank-apps.csv")
    expect(tab.locator(".account")).to_contain_text("read as reviews of an app", timeout=180_000)
    expect(tab.locator(".summary")).to_contain_text("issues hold", timeout=180_000)
    expect(tab.locator(".working, .sampled")).to_have_count(0, timeout=180_000)
    for part in (tab.locator(".summary"), tab.locator(".search"), tab.locator(".finding").nth(4)):
        expect(part).to_be_in_viewport(ratio=1)
    expect(tab.locator(".finding .name").last).to_have_text("Other complaints")

    retype(tab, "Search by meaning", "I cannot log in")
    found = tab.locator(".found .lead")
    expect(found).to_contain_text("“I cannot log in”")
    hits = tab.locator(".hits q").all_text_contents()
    assert sum(bool(re.search("log|sign|password|access|open", hit, re.I)) for hit in hits) >= 4
    asked = tab.locator(".borderline q").first
    judged = asked.text_content()
    press(tab.locator(".borderline > div").first, "Yes")
    expect(asked).not_to_have_text(judged)
    count = found.text_content().split()[0]
    press(tab, "Keep as an issue")
    kept = tab.locator(".finding", has=page.get_by_text("I cannot log in", exact=True))
    expect(kept.locator(".count")).to_have_text(count)

    press(tab.locator(".sections"), "Aspects")
    expect(tab.get_by_text("This is a first pass")).to_be_visible()
    tab.get_by_text("Edit your").click()
    retype(tab, "Name of crashes and bugs", "crashes")
    tab.get_by_label("Add an aspect").press_sequentially("dark")  # while the results arrive
    renamed = tab.locator("#by-aspect").get_by_role("button", name="Crashes", exact=True)
    expect(renamed).to_be_visible(timeout=180_000)
    expect(tab.get_by_label("Add an aspect")).to_have_value("dark")
    renamed.click()
    row = tab.locator(".aspect-rows li", has=page.get_by_label("Name of crashes", exact=True))
    expect(row).to_contain_text(re.compile(r"\d\d+ reviews"))
    tab.locator("#by-aspect .chosen .link").nth(1).click()
    drawer = tab.locator(".drawer")
    expect(drawer.locator("h3")).to_have_text("Crashes · complaints")
    quotes = drawer.locator(".lit").all_text_contents()[:10]
    telling = "crash|bug|error|freez|stop|work|fail|clos|stuck|glitch"
    assert sum(bool(re.search(telling, quote, re.I)) for quote in quotes) >= 8

    press(tab, "Read them")
    expect(drawer.locator("h3")).to_have_text("Reviews that match no aspect")
    press(drawer, "Close")
    assert "\ncrashes: " in "\n" + download(page, "Download the list", tmp_path).read_text()
    tab.get_by_label("More downloads").click()
    rows = download(page, "Your rows, as CSV", tmp_path).read_text()
    assert "crashes_polarity" in rows.partition("\n")[0]
    expect(open_tab(page, "Words").locator("#word-lists button").first).to_be_visible()


def test_a_wrong_quote_takes_its_near_neighbours_with_it_if_the_visitor_agrees(
    visit, app_with_base, write
):
    waits = [f"We waited {n} minutes for our food." for n in range(40, 48)]
    rude = [f"The waiter at table {n} was rude to us." for n in range(8)]
    dirty = [f"The toilets on floor {n} were filthy." for n in range(8)]
    page = visit(app_with_base)
    tab = open_tab(page, "Reviews")
    drop(page, "reviews-file", write("reviews.txt", "\n".join([*waits, *rude, *dirty])))
    issue, bar = tab.locator(".finding.issue", has_text="We waited"), page.locator(".last-edit")
    expect(issue.locator(".count")).to_have_text("8", timeout=180_000)
    issue.locator(".name").click()
    issue.get_by_role("button", name="wrong?").first.click()
    expect(issue.locator(".count")).to_have_text("7")
    expect(issue.locator("blockquote").first).to_be_visible()  # the row stays open
    expect(bar.locator("li")).to_have_count(7)
    press(bar, "Take them out too")
    expect(issue).to_have_count(0)
    expect(bar).to_contain_text("and 6 more")
    press(bar, "Undo")
    expect(issue.locator(".count")).to_have_text("7")


def test_analyze_takes_named_aspects_which_stay_text_and_are_kept(visit, app_with_base):
    page = visit(app_with_base)
    tab = page.locator("#analyze")
    choose(page, "Model", "any-aspect")
    tab.get_by_text("Edit your").click()
    press(tab.locator(".aspect-editor"), "products")
    type_review(page, SCREEN)
    expect(card(page, "Battery")).to_contain_text("negative")

    retype(tab, "Add an aspect", "price")
    expect(page.get_by_role("alert")).to_contain_text("named twice")
    retype(tab, "Add an aspect", MARKUP)
    expect(tab.get_by_label(f"Name of {MARKUP}")).to_be_visible()
    expect(tab.get_by_label("Add an aspect")).to_have_value("")
    press(tab, "Remove price")
    expect(tab.get_by_label("Name of price")).to_have_count(0)
    press(tab, "Undo the last change")
    expect(tab.get_by_label("Name of price")).to_have_value("price")
    page.reload()
    tab.get_by_text("Edit your").click()
    expect(tab.get_by_label(f"Name of {MARKUP}")).to_have_value(MARKUP)
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_aspects_go_over_http_and_never_name_a_file(app_with_base, write):
    client = Client(app_with_base, verbose=False)
    for aspects in ("screen; battery", ["screen", "battery: charge"]):
        answer = client.predict(SCREEN, aspects=aspects, api_name="/analyze")
        verdicts = {found["aspect"]: found["polarity"] for found in answer["aspects"]}
        assert verdicts == {"screen": "positive", "battery": "negative"}
    path = str(write("aspects.txt", "secret"))
    [answer] = client.predict([SCREEN], aspects=path, api_name="/analyze_batch")
    assert [found["aspect"] for found in answer["aspects"]] == [path]
    with pytest.raises(Exception, match="has fixed aspects"):
        client.predict(SCREEN, "as-capsules-restaurants", "screen", api_name="/analyze")
