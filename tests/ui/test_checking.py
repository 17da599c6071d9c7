"""Checking sentences by keyboard, and correcting quotes."""

import pandas as pd
from playwright.sync_api import expect

from absa_demo.checkpoint.locate import model_title
from tests.support.browser import card, choose, download, drop, open_tab, press, type_review

TITLE = model_title("any-aspect")


def test_thirty_checks_of_hotel_reviews_outlast_a_reload_and_reach_the_export(
    visit, app_with_base, data, tmp_path
):
    page = visit(app_with_base)
    choose(page, "Model", "any-aspect")
    tab = open_tab(page, "Reviews")
    drop(page, "reviews-file", data / "exports" / "hotel-booking.csv")
    expect(tab.locator(".account")).to_contain_text(f"by {TITLE}")
    tab = open_tab(page, "Train")
    page.get_by_label("Check some of my reviews").check()
    sentence, first = tab.locator(".check mark"), tab.locator(".verdict").first
    expect(sentence).to_be_visible(timeout=180_000)
    skipped = sentence.text_content()
    page.keyboard.press("s")
    expect(sentence).not_to_have_text(skipped)
    page.keyboard.press("u")
    expect(sentence).to_have_text(skipped)

    aspect, changed = first.get_attribute("data-judges"), {}
    for number in range(1, 31):
        if number % 3 == 0:
            page.keyboard.press("1")
            changed[sentence.text_content()] = first.locator(".state:visible").get_attribute(
                "data-label"
            )
        page.keyboard.press("Enter")
        expect(tab.locator(".tally")).to_contain_text(f"{number} sentence")
    page.reload()
    expect(tab.locator(".tally")).to_contain_text("30 sentences checked")
    press(tab, "Update the model")
    expect(tab.locator("#update-status")).to_contain_text("learned from 24 sentences")
    expect(tab.locator("#check-scores td:first-child")).to_have_text(
        [f"Before: {TITLE}", "After: my-any-aspect"]
    )
    expect(tab.locator("#check-scores")).to_contain_text("of 6)")
    labels = pd.read_csv(download(page, "Download my labels", tmp_path)).set_index(
        ["aspect", "text"]
    )
    assert {text: labels["polarity"][aspect, text] for text in changed} == changed

    tab = open_tab(page, "Reviews")
    expect(tab.locator(".account")).to_contain_text("by my-any-aspect")
    expect(tab.locator(".working")).to_be_visible()
    expect(tab.locator(".working")).to_have_count(0, timeout=180_000)
    tab.get_by_label("More downloads").click()
    export = pd.read_csv(download(page, "Your rows, as CSV", tmp_path), dtype=str).fillna("")
    checked = export[export["checked_by_user"] != ""]
    reviews = checked["title_review"] + "\n" + checked["pos_review"] + "\n" + checked["neg_review"]
    for text, label in changed.items():
        verdicts = checked[f"{aspect}_polarity"][reviews.str.contains(text, regex=False)]
        assert len(verdicts)
        assert label not in ("positive", "negative") or {label, "mixed"} & set(verdicts)
    press(open_tab(page, "Train"), f"Go back to {TITLE}")
    expect(open_tab(page, "Reviews").locator(".account")).to_contain_text(f"by {TITLE}")


def test_a_verdict_and_a_quote_can_be_corrected(page):
    type_review(page, "The soup was wonderful.")
    food = card(page, "Food")
    expect(food).to_contain_text("wonderful")
    food.get_by_text("wrong?").click()
    press(food, "negative")
    expect(food).to_contain_text("checked by you")
    expect(food.locator(".badge")).to_contain_text("negative")

    tab = open_tab(page, "Words")
    press(tab, "Explore 150 invented reviews")
    word = tab.locator("#word-lists button").nth(3)
    title = f"“{word.text_content().removesuffix(' ◆')}” in its sentences"
    word.click()
    expect(tab.locator(".evidence h3").first).to_have_text(title)
    quote = tab.locator(".passages > li").first
    quote.get_by_text("wrong?").click()
    quote.get_by_role("button", name="neutral").or_(
        quote.get_by_role("button", name="negative")
    ).first.click()
    expect(tab.get_by_text("checked by you")).to_be_visible()
    expect(tab.locator(".evidence h3").first).to_have_text(title)  # the word stays open
    tab = open_tab(page, "Train")
    page.get_by_label("Check some of my reviews").check()
    expect(tab.locator(".tally")).to_contain_text("2 sentences checked")
