import re

from playwright.sync_api import expect

from absa_demo.checkpoint.locate import bundled_configs, model_title
from tests.support.browser import card, choose, open_tab, press, type_review
from tests.support.examples import MARKUP, PIZZA

SCREEN = "The screen is sharp, but the battery dies after two hours."
LAPTOPS_OWN = bundled_configs()["joint-laptops"].threshold


def test_both_models_find_the_food_and_the_service_and_light_the_right_words(page):
    type_review(page, "Cheap wine.")
    expect(card(page, "Price")).to_be_visible()
    choose(page, "Compare with", "joint-restaurants")
    type_review(page, PIZZA)
    for number, model in enumerate(("as-capsules-restaurants", "joint-restaurants"), 1):
        reading = page.locator(f"#reading-{number}")
        expect(reading.locator(".lit")).to_have_text(PIZZA)
        expect(reading.locator("h3")).to_have_text(model_title(model))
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
    left, right = (page.locator(f"#reading-{number} .lit").bounding_box() for number in (1, 2))
    assert left["x"] + left["width"] <= right["x"]  # side by side


def test_a_whole_review_is_mixed_where_its_sentences_disagree(page):
    press(page, "We came for a birthday")
    expect(card(page, "Food")).to_contain_text("mixed")
    expect(page.locator(".sentences > li")).to_have_count(4)


def test_the_threshold_and_the_lenses_redraw(page):
    choose(page, "Highlight", "Service")
    choose(page, "Show", "Topic words")
    expect(page.locator(".heatmap .attention")).to_have_text(["Topic words"])
    expect(page.locator("#reading-1 .word.strong.praise")).to_have_count(0)
    waiter = page.locator("#reading-1 .word", has_text="waiter")
    assert waiter.get_attribute("title").startswith("Service, topic words: 0.")
    page.get_by_label("Threshold").fill("0.8")
    expect(page.get_by_text("threshold 80%")).to_be_visible()


def test_bad_texts_leave_the_page_usable_and_markup_stays_text(page):
    type_review(page, "a " * 25_001)
    expect(page.get_by_role("alert")).to_contain_text("the limit is 50,000")
    expect(page.locator(".card")).to_have_count(0)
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


def test_the_keyboard_analyzes_and_reads_the_weights(page):
    page.get_by_label("Model", exact=True).focus()
    while not page.evaluate("document.activeElement.matches('#review textarea')"):
        page.keyboard.press("Tab")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("Rude waiter.")
    page.keyboard.press("Shift+Enter")
    expect(page.locator("#reading-1 .lit")).to_have_text("Rude waiter.")
    expect(page.locator(".heatmap").get_by_role("row", name="Service").first).to_contain_text(".")
    page.locator(".heatmap").get_by_role("button", name="waiter").press("Enter")
    expect(page.locator("#inside .removal h3")).to_have_text("Without “waiter”")


def test_every_tab_fits_a_phone_and_so_does_the_table_of_a_removed_word(visit):
    page = visit(viewport={"width": 390, "height": 800})
    for title in ("Reviews", "Words", "Train", "Models", "Analyze"):
        expect(open_tab(page, title).get_by_role("button").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.locator("#reading-1 .word", has_text="divine").click()
    table = page.locator(".removal .scroll")
    assert table.evaluate("(box) => box.scrollWidth - box.clientWidth") == 0
    chart = page.locator("#analyze .aspect-chart")
    labels = chart.locator(".rows .aspect > span, .swatch")
    expect(labels).to_have_count(8)
    frame = chart.bounding_box()
    for box in (label.bounding_box() for label in labels.all()):
        assert box["x"] >= frame["x"]
        assert box["y"] + box["height"] <= frame["y"] + frame["height"]


def test_the_threshold_that_is_shown_is_used_and_resets_to_the_models_own(page):
    choose(page, "Compare with", "joint-laptops")
    expect(page.get_by_text(f"threshold {LAPTOPS_OWN:.0%}")).to_be_attached()
    slider = page.get_by_label("Threshold")
    slider.fill("0.4")
    for lowered in ("threshold 40%", f"threshold {0.8 * LAPTOPS_OWN:.0%}"):
        expect(page.get_by_text(lowered)).to_be_attached()
    choose(page, "Model", "joint-laptops")
    expect(slider).to_have_value(f"{LAPTOPS_OWN:g}")
    for key, end in (("Home", 0.01), ("End", 0.99)):
        slider.press(key)
        expect(page.get_by_text(f"threshold {end:.0%}")).to_be_attached()
        expect(slider).to_have_value(str(end))
    press(page, "Reset")
    expect(slider).to_have_value(f"{LAPTOPS_OWN:g}")
    expect(page.get_by_text(f"threshold {LAPTOPS_OWN:.0%}")).to_be_attached()


def test_a_second_model_that_cannot_be_had_leaves_the_first_answer(page):
    choose(page, "Compare with", "accurate-restaurants")
    expect(page.get_by_role("alert")).to_contain_text("most accurate” cannot be compared")
    expect(card(page.locator("#reading-1"), "Food")).to_be_visible()


def test_an_example_replaces_what_was_typed_and_never_sent(page):
    box = page.locator("#review textarea")
    for example in ("The pizza", "Cheap wine"):
        box.fill("Half a thou")
        press(page, example)
        expect(box).to_have_value(re.compile(f"^{example}"))


def test_the_page_picks_a_model_for_each_text_and_a_named_one_is_obeyed(visit, app_with_base):
    page = visit(app_with_base)
    title, picked = page.locator("#reading-1 h3"), page.locator(".picked summary")
    expect(picked).to_contain_text("a review of a restaurant")
    type_review(page, SCREEN)
    expect(picked).to_contain_text("a review of a gadget")
    expect(title).to_have_text(model_title("any-aspect"))
    expect(card(page, "Battery")).to_contain_text("negative")
    expect(page.locator(".meaning")).to_contain_text("This review complains.")

    picked.click()
    choose(page, "Read it for the aspects of", "hotels")
    expect(page.locator(".aspect-chart")).to_contain_text("Bathroom")
    choose(page, "Model", "as-capsules-restaurants")
    expect(title).to_have_text(model_title("as-capsules-restaurants"))
    expect(page.locator(".misfit")).to_contain_text("do not trust")
    press(page, "Pick a model that fits")
    expect(card(page, "Battery")).to_contain_text("negative")
    press(page, "Name your own aspects")
    expect(page.get_by_label("Model", exact=True)).to_have_value("any-aspect")
    expect(page.locator("#analyze-aspects")).to_contain_text("battery")
    expect(page.locator("#reading-1 .lit")).to_have_text(SCREEN)


def test_with_no_model_to_pick_the_default_answers_and_says_why(page):
    type_review(page, SCREEN)
    expect(page.locator(".misfit")).to_contain_text("The small models work without it")
    choose(page, "Model", "joint-laptops")
    expect(card(page, "Battery")).to_contain_text("negative")
