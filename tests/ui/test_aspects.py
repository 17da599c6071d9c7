"""Reviews of anything, for aspects that the visitor names."""

import re

import pytest
from gradio_client import Client
from playwright.sync_api import expect

from tests.support.browser import card, choose, download, drop, open_tab, press, type_review
from tests.support.examples import MARKUP

SCREEN = "The screen is sharp, but the battery dies after two hours."


def retype(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def test_bank_reviews_get_an_offer_and_a_renamed_aspect_its_complaints(
    visit, app_with_base, data, tmp_path
):
    page = visit(app_with_base)
    tab = open_tab(page, "Reviews")
    drop(page, "reviews-file", data / "exports" / "bank-apps.csv")
    expect(tab.get_by_text("These look like reviews of an app")).to_be_visible()
    press(tab, "Analyze them for")
    expect(tab.locator(".account").last).to_contain_text("by any-aspect", timeout=180_000)
    expect(tab.get_by_text("This is a first pass")).to_be_visible()
    expect(tab.locator(".misfit")).to_have_count(0)

    press(page, "Edit your")
    retype(page, "Name of crashes and bugs", "crashes")
    row = page.locator(".aspect-rows li", has=page.get_by_label("Name of crashes", exact=True))
    expect(row).to_contain_text(re.compile(r"\d\d+ reviews"))
    choose(page, "Look closer at", "Crashes")
    evidence = tab.locator(".evidence").first
    expect(evidence.locator("h3")).to_have_text("Crashes · complaints")
    quotes = evidence.locator(".lit").all_text_contents()[:10]
    telling = "crash|bug|error|freez|stop|work|fail|clos|stuck|glitch"
    assert sum(bool(re.search(telling, quote, re.I)) for quote in quotes) >= 8

    press(tab, "Read them")
    expect(evidence.locator("h3")).to_have_text("Reviews that match no aspect")
    assert "\ncrashes: " in "\n" + download(page, "Download the list", tmp_path).read_text()
    assert "crashes_polarity" in download(page, "CSV", tmp_path).read_text().partition("\n")[0]
    expect(open_tab(page, "Words").locator("#word-lists button").first).to_be_visible()


def test_analyze_takes_named_aspects_which_stay_text_and_are_kept(visit, app_with_base):
    page = visit(app_with_base)
    type_review(page, SCREEN)
    press(page, "Analyze it for")
    expect(card(page, "Battery")).to_contain_text("negative")
    page.locator("#analyze").get_by_role("button", name="hotels").click()
    expect(page.locator("#reading-1 .lit")).not_to_have_text(SCREEN)

    press(page, "Edit your")
    retype(page, "Add an aspect", "price")
    expect(page.get_by_role("alert")).to_contain_text("named twice")
    retype(page, "Add an aspect", MARKUP)
    expect(page.get_by_label(f"Name of {MARKUP}")).to_be_visible()
    expect(page.get_by_label("Add an aspect")).to_have_value("")
    press(page, "Remove price")
    expect(page.get_by_label("Name of price")).to_have_count(0)
    press(page, "Undo the last change")
    expect(page.get_by_label("Name of price")).to_have_value("price")
    page.reload()
    press(page, "Edit your")
    expect(page.get_by_label(f"Name of {MARKUP}")).to_have_value(MARKUP)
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


def test_with_no_network_the_page_says_what_it_lacks_and_the_small_models_go_on(page):
    type_review(page, SCREEN)
    press(page, "Analyze it for")
    expect(page.get_by_role("alert")).to_contain_text("The small models work without it")
    choose(page, "Model", "joint-laptops")
    expect(page.locator("#reading-1 .lit")).to_have_text(SCREEN)
