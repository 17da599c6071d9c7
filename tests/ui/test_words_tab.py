import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from absa_demo.ui.words.charts import MAX_POINTS
from tests.support.browser import choose, click_mark, download, open_tab, press


@pytest.fixture
def tab(page):
    tab = open_tab(page, "Words")
    press(tab, "Explore 150 invented reviews")
    expect(tab.locator("#word-lists button")).to_have_count(40)
    return tab


def test_the_lists_stay_on_the_aspect_that_the_tab_opens_with(page, tab):
    expect(page.get_by_label("Aspect", exact=True)).to_have_value("Food")
    page.wait_for_timeout(1500)  # a stray event would redraw them
    words = tab.locator("#word-lists button").all_text_contents()
    assert "food" in words
    assert not {"prices", "staff"} & set(words)


def test_a_click_on_a_row_or_a_point_shows_the_word_in_its_sentences(page, tab):
    title, row = tab.locator(".evidence h3").first, tab.locator("#word-lists button").nth(23)
    word = row.text_content().removesuffix(" ◆")
    row.click()
    expect(title).to_have_text(f"“{word}” in its sentences")
    assert {text.lower() for text in tab.locator(".word.marked").all_text_contents()} == {word}
    expect(tab.locator(".evidence").first).to_contain_text("How its weight divides")

    points = tab.locator("#word-chart .point")
    expect(points).to_have_count(MAX_POINTS)
    tab.get_by_label("Search").fill("ch")
    expect(points).not_to_have_count(MAX_POINTS)
    points.first.wait_for()
    before = title.text_content()
    click_mark(page, max(points.all(), key=lambda mark: mark.bounding_box()["y"]))
    expect(title).not_to_have_text(before)
    assert "ch" in tab.locator(".word.marked").first.text_content().lower()


def test_the_filters_narrow_the_lists_and_the_lexicon(page, tab, tmp_path):
    tab.get_by_label("Only words never seen in training").check()
    expect(tab.locator("#word-lists button")).to_have_text([re.compile("◆$")] * 40)
    lexicon = pd.read_csv(download(page, "Download these words as a lexicon (CSV)", tmp_path))
    assert set(lexicon["aspect"]) == {"food"}
    assert not lexicon["seen_in_training"].any()

    tab.get_by_label("Only words never seen in training").uncheck()
    choose(page, "Aspect", "Service")
    choose(page, "Kind of word", "Opinion (sentiment attention)")
    choose(page, "Polarity", "▼ negative")
    expect(tab.locator("#word-lists")).to_contain_text("rudest")
    tab.get_by_label("Search").fill("zxqv")
    expect(tab.get_by_text("No word passes these filters.")).to_be_visible()
    tab.get_by_label("Search").clear()
    tab.get_by_label("At most (0: any)").fill("1")
    expect(tab.locator("#word-lists td:nth-child(2)")).to_have_text(["1"] * 40)


def test_two_models_stand_side_by_side_and_reviews_shares_the_run(page, tab):
    choose(page, "Aspect", "Service")
    choose(page, "Compare with", "joint-restaurants")
    names = ["as-capsules-restaurants", "joint-restaurants"]
    expect(tab.locator("#word-lists h4")).to_have_text(names * 2)
    expect(page.get_by_label("Aspect", exact=True)).to_have_value("Service")
    expect(tab.locator(".account")).to_contain_text([f"by {name}. 150 rows" for name in names])
    expect(open_tab(page, "Reviews").get_by_text("150 rows: 150 analyzed")).to_be_visible()
