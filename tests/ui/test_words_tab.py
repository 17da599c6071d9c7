import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from absa_demo.checkpoint.locate import model_title
from absa_demo.ui.words.word_map import MAX_POINTS
from tests.support.browser import choose, download, open_tab, press

TITLE = model_title("as-capsules-restaurants")


@pytest.fixture
def tab(page):
    choose(page, "Model", "as-capsules-restaurants")
    tab = open_tab(page, "Words")
    press(tab, "Explore 150 invented reviews")
    expect(tab.locator("#word-lists button")).to_have_count(60)
    return tab


def test_the_tab_opens_on_its_lists_and_its_map_with_three_controls(page, tab):
    expect(tab.locator("select, input").filter(visible=True)).to_have_count(3)
    for part in ("#word-lists button", "#word-chart .plot"):
        expect(tab.locator(part).first).to_be_in_viewport()
    expect(page.get_by_label("Aspect", exact=True)).to_have_value("food")
    words = tab.locator("#word-lists button").all_text_contents()
    assert "food" in words
    assert not {"prices", "staff"} & set(words)
    expect(tab.locator("#word-lists h3").first).to_have_text("Rare finds")
    assert "food" not in words[:20]

    # No word stands left of a count of 1, and no label leaves the plot or touches its foot.
    boxes = """(all) => all.map((each) => each.getBoundingClientRect().toJSON())"""
    lines, points, labels = (
        tab.locator(f"#word-chart {part}").evaluate_all(boxes)
        for part in (".grid", ".point > :not(title)", ".name:visible")
    )
    once, foot = lines[0], max((line for line in lines if line["width"]), key=lambda b: b["y"])
    assert min(box["x"] + box["width"] / 2 for box in points) >= once["x"] - 1
    assert len(labels) > 5
    for box in labels:
        assert foot["left"] < box["left"] < box["right"] < foot["right"]
        assert box["bottom"] < foot["y"]


def test_a_click_on_a_row_or_a_point_shows_the_word_in_its_sentences(page, tab):
    title, row = tab.locator(".evidence h3").first, tab.locator("#word-lists button").nth(23)
    word = row.text_content().removesuffix(" ◆")
    row.click()
    expect(title).to_have_text(f"“{word}” in its sentences")
    assert {text.lower() for text in tab.locator(".word.marked").all_text_contents()} == {word}
    for part in ("How its weight divides", "Which groups use it", "In meaning", TITLE):
        expect(tab.locator(".evidence").first).to_contain_text(part)

    points = tab.locator("#word-chart .point")
    expect(points).to_have_count(MAX_POINTS)
    tab.get_by_label("Search").fill("ch")
    expect(points).not_to_have_count(MAX_POINTS)
    points.first.wait_for()
    expect(title).to_contain_text("ch")
    before = title.text_content()
    max(points.all(), key=lambda mark: mark.bounding_box()["y"]).locator("circle, path").click()
    expect(title).not_to_have_text(before)
    assert "ch" in tab.locator(".word.marked").first.text_content().lower()


def test_the_filters_narrow_the_lists_and_the_lexicon(page, tab, tmp_path):
    press(tab, "More filters")
    tab.get_by_label("Only words never seen in training").check()
    expect(tab.locator("#word-lists button")).to_have_text([re.compile("◆$")] * 60)
    lexicon = pd.read_csv(download(page, "Download these words as a lexicon (CSV)", tmp_path))
    assert set(lexicon["aspect"]) == {"food"}
    assert not lexicon["seen_in_training"].any()

    press(tab.locator(".filtered", has_text="never seen in training"), "Clear")
    choose(page, "Aspect", "Service")
    choose(page, "Show", "Opinion words")
    choose(page, "Polarity", "▼ negative")
    expect(tab.locator("#word-lists")).to_contain_text("rudest")
    tab.get_by_label("Search").fill("zxqv")
    expect(tab.get_by_text("No word passes these filters.")).to_be_visible()
    tab.get_by_label("Search").clear()
    tab.get_by_label("Occurs at most").fill("1")
    expect(tab.locator("#word-lists td:nth-child(2)")).to_have_text(["1"] * 60)

    tab.get_by_label("Occurs at most").clear()
    choose(page, "Polarity", "Any")
    tab.get_by_label("Search").fill("waiters")
    tab.get_by_label("Merge plurals and misspellings").check()
    expect(tab.locator("#word-lists button")).to_have_text(["waiter +1"] * 3)
    expect(tab.get_by_text("Counted with it: waiters.")).to_be_visible()


def test_two_models_stand_side_by_side_and_reviews_shares_the_run(page, tab):
    choose(page, "Aspect", "Service")
    choose(page, "Compare with", "joint-restaurants")
    titles = [TITLE, model_title("joint-restaurants")]
    expect(tab.locator("#word-lists h4")).to_have_text(titles * 3)
    expect(page.get_by_label("Aspect", exact=True)).to_have_value("service")
    expect(tab.locator(".account")).to_contain_text("“{}” and “{}”".format(*titles))
    tab.locator(".pair.always > div").nth(1).get_by_role("button").first.click()
    expect(tab.locator(".word-detail")).to_contain_text(f"As “{titles[1]}” reads it.")
    expect(open_tab(page, "Reviews")).to_contain_text("150 reviews")


def test_the_lists_follow_the_controls_after_a_reload_which_shows_no_invitation(page, tab):
    press(tab, "More filters")
    tab.get_by_label("Occurs at least").fill("2")
    tab.get_by_label("Search").fill("r")
    expect(tab.locator("#word-lists button").filter(has_not_text="r")).to_have_count(0)
    page.add_init_script(
        """new MutationObserver(() => (window.invited ||= !!document.querySelector(
        "#words .invitation")))
        .observe(document, {childList: true, subtree: true})"""
    )
    page.reload()
    expect(tab.get_by_label("Search")).to_have_value("r")
    expect(tab.locator(".filtered")).to_contain_text("at least 2 times")
    choose(page, "Aspect", "Service")
    expect(tab.locator("#word-lists")).to_contain_text("waiter")
    assert page.evaluate("window.invited") is False
