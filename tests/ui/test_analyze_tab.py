import pytest
from playwright.sync_api import expect

from absa_demo.checkpoint.locate import bundled_configs
from tests.support.browser import card, choose, open_tab, press, type_review
from tests.support.examples import MARKUP, PIZZA

LAPTOPS_OWN = bundled_configs()["joint-laptops"].threshold


def test_both_models_find_the_food_and_the_service_and_light_the_right_words(page):
    type_review(page, "Cheap wine.")
    expect(card(page, "Price")).to_be_visible()
    choose(page, "Compare with", "joint-restaurants")
    type_review(page, PIZZA)
    for number, model in enumerate(("as-capsules-restaurants", "joint-restaurants"), 1):
        reading = page.locator(f"#reading-{number}")
        expect(reading.locator(".lit")).to_have_text(PIZZA)
        expect(reading.locator("h3")).to_have_text(model)
        expect(reading.locator(".card")).to_have_count(2)
        expect(card(reading, "Food")).to_contain_text("positive")
        expect(card(reading, "Service")).to_contain_text("negative")
        praised, blamed = (
            set(reading.locator(f".word.strong.{side}").all_text_contents())
            for side in ("praise", "complaint")
        )
        assert praised & {"pizza", "divine"}
        assert blamed & {"waiter", "ignored"}
        assert not praised & {"waiter", "ignored"}
        assert not blamed & {"pizza", "divine"}


def test_a_whole_review_is_mixed_where_its_sentences_disagree(page):
    press(page, "We came for a birthday")
    expect(card(page, "Food")).to_contain_text("mixed")
    expect(page.locator(".sentences > li")).to_have_count(4)


def test_the_threshold_and_the_lenses_redraw(page):
    choose(page, "Highlight", "Service")
    choose(page, "Show", "Topic words")
    expect(page.locator("#reading-1 .word.strong.praise")).to_have_count(0)
    waiter = page.locator("#reading-1 .word", has_text="waiter")
    assert waiter.get_attribute("title").startswith("Service, topic words: 0.")
    expect(page.locator(".heatmap .attention")).to_have_text(["Topic words"])
    page.get_by_label("range slider for Threshold").fill("0.8")
    expect(page.get_by_text("threshold 80%")).to_be_visible()


def test_bad_texts_leave_the_page_usable_and_markup_stays_text(page):
    type_review(page, "a " * 25_001)
    expect(page.get_by_role("alert")).to_contain_text("the limit is 50,000")
    type_review(page, "")
    expect(page.get_by_text("Type a review to analyze.")).to_be_visible()
    type_review(page, f"Great pizza {MARKUP}")
    expect(page.locator("#reading-1 .lit")).to_have_text(f"Great pizza {MARKUP}")
    expect(page.locator("#analyze img")).to_have_count(0)


def test_a_model_brings_its_examples_and_its_aspects_in_plain_words(page):
    choose(page, "Model", "joint-laptops")
    expect(card(page, "Battery: performance")).to_be_visible()
    expect(page.get_by_text("A rough model")).to_be_visible()
    battery = page.locator(".entity[open]", has_text="Battery")
    expect(battery.locator(".aspect > span").first).to_have_text("performance")
    expect(page.locator(".entity .aspect")).to_have_count(81)
    choose(page, "Highlight", "Mouse (all)")
    expect(page.locator(".heatmap [scope=row]").first).to_contain_text("Mouse: ")
    choose(page, "Highlight", "All detected aspects")
    choose(page, "Compare with", "joint-restaurants")
    for own in (f"threshold {LAPTOPS_OWN:.0%}", "threshold 50%"):
        expect(page.get_by_text(own)).to_be_attached()
    choose(page, "Model", "joint-phones-zh")
    expect(page.locator("#reading-1 .word", has_text="屏幕")).to_have_text("屏幕")


def test_the_keyboard_analyzes_reads_the_weights_and_leaves_no_list_open(page):
    page.get_by_label("Model", exact=True).focus()
    while not page.evaluate("document.activeElement.matches('#review textarea')"):
        page.keyboard.press("Tab")
    expect(page.get_by_role("listbox")).to_have_count(0)
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("Rude waiter.")
    page.keyboard.press("Shift+Enter")
    expect(page.locator("#reading-1 .lit")).to_have_text("Rude waiter.")
    expect(page.locator(".heatmap").get_by_role("row", name="Service").first).to_contain_text(".")
    page.locator(".heatmap").get_by_role("button", name="waiter").press("Enter")
    expect(page.locator("#inside .removal h3")).to_have_text("Without “waiter”")


@pytest.mark.parametrize("title", ["Analyze", "Reviews", "Words", "Train", "Models"])
def test_a_tab_fits_a_phone(visit, title):
    page = visit(viewport={"width": 390, "height": 800})
    expect(open_tab(page, title).get_by_role("button").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_phone_shows_the_charts_labels_whole(visit):
    page = visit(viewport={"width": 390, "height": 800})
    chart = page.locator("#analyze .aspect-chart")
    labels = chart.locator(".rows .aspect > span, .swatch")
    expect(labels).to_have_count(8)
    frame = chart.bounding_box()
    for box in (label.bounding_box() for label in labels.all()):
        assert box["x"] >= frame["x"]
        assert box["y"] + box["height"] <= frame["y"] + frame["height"]


def test_the_threshold_resets_to_the_models_own_and_lowering_it_removes_nothing(page):
    failures = []
    page.on("response", lambda response: response.ok or failures.append(response.url))
    choose(page, "Compare with", "joint-laptops")
    expect(page.get_by_text(f"threshold {LAPTOPS_OWN:.0%}")).to_be_attached()
    box = page.get_by_label("number input for Threshold")
    box.clear()
    box.press_sequentially("0.4", delay=150)
    for lowered in ("threshold 40%", f"threshold {0.8 * LAPTOPS_OWN:.0%}"):
        expect(page.get_by_text(lowered)).to_be_attached()
    choose(page, "Model", "joint-laptops")
    expect(box).to_have_value(f"{LAPTOPS_OWN:g}")
    box.fill("0.99")
    expect(page.get_by_text("threshold 99%")).to_be_attached()
    page.get_by_test_id("reset-button").click()
    expect(box).to_have_value(f"{LAPTOPS_OWN:g}")
    expect(page.get_by_text(f"threshold {LAPTOPS_OWN:.0%}")).to_be_attached()
    assert failures == []


def test_a_refused_text_has_no_answer_whatever_is_moved(page):
    type_review(page, "a " * 25_001)
    expect(page.get_by_role("alert")).to_be_visible()
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_label("range slider for Threshold").fill("0.8")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.locator(".card")).to_have_count(0)


def test_a_second_model_that_cannot_be_had_leaves_the_first_answer(page):
    choose(page, "Compare with", "accurate-restaurants")
    expect(page.get_by_role("alert")).to_contain_text("accurate-restaurants cannot be compared")
    expect(card(page.locator("#reading-1"), "Food")).to_be_visible()
