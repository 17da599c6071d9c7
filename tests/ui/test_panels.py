"""What a visitor has opened stays open, whatever else is being drawn."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import choose, open_tab, press


@pytest.fixture
def tab(page):
    tab = open_tab(page, "Reviews")
    press(tab, "Try 150 invented reviews")
    expect(tab.locator("ol.issues").first).to_be_visible()
    expect(tab.locator(".passages")).to_be_visible()
    return tab


def test_a_correction_and_a_reload_leave_the_sentences_open(page, tab):
    tab.locator(".figures").get_by_role("button", name="Ambience").click()
    evidence = tab.locator(".evidence")
    expect(evidence.locator("h3")).to_have_text("Ambience")
    quote = evidence.locator(".passages > li").first
    quote.get_by_text("wrong?").click()
    press(quote, "neutral")
    expect(evidence.get_by_text("checked by you")).to_be_visible()
    expect(evidence.locator("h3")).to_have_text("Ambience")
    page.reload()
    expect(evidence.locator("h3")).to_have_text("Ambience")
    choose(page, "Look closer at", "Price")
    expect(evidence.locator("h3")).to_have_text("Price · complaints")


def test_the_drawer_stays_open_while_its_sentences_are_sorted_out(page, tab):
    tab.locator("ol.issues").first.get_by_role("button", name="reviews").first.click()
    quotes = tab.locator(".drawer li")
    expect(quotes.first).to_be_visible()
    denied = quotes.first.locator(".lit").text_content()
    quotes.first.get_by_text("wrong?").last.click()
    press(quotes.first, "Not an example")
    expect(quotes.first.locator(".lit")).not_to_have_text(denied)
    expect(quotes.first).to_be_visible()
    press(tab, "Close")
    expect(quotes).to_have_count(0)
    page.reload()
    expect(tab.locator("ol.issues").first).to_be_visible()
    expect(quotes).to_have_count(0)


def test_a_correction_leaves_the_word_open(page):
    tab = open_tab(page, "Words")
    press(tab, "Explore 150 invented reviews")
    word = tab.locator("#word-lists button").nth(3)
    title = f"“{word.text_content()}” in its sentences"
    word.click()
    expect(tab.locator(".evidence h3").first).to_have_text(title)
    quote = tab.locator(".passages > li").first
    quote.get_by_text("wrong?").click()
    press(quote, "neutral")
    expect(tab.get_by_text("checked by you")).to_be_visible()
    expect(tab.locator(".evidence h3").first).to_have_text(title)
