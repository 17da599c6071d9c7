import threading

import pytest
import torch
from playwright.sync_api import expect

from absa_demo.checkpoint.locate import bundled_configs
from tests.support.browser import card, choose, open_tab, press, type_review
from tests.support.examples import ADAPTER, BASE_ID, PIZZA
from tests.support.server import running_app


def test_a_model_has_one_title_and_its_card_says_which_model_was_taught(page):
    title = "Restaurants, fast (AS-Capsules)"
    expect(page.get_by_label("Model", exact=True).locator("option").nth(1)).to_have_text(title)
    expect(page.locator("#reading-1 h3")).to_have_text(title)
    taught = open_tab(page, "Models").locator("summary", has_text="taught on model-labelled text")
    expect(taught).to_have_count(
        sum(bool(c.provenance.teacher) for c in bundled_configs().values())
    )
    expect(taught.filter(has_text=title)).to_contain_text("as-capsules-restaurants")


def test_another_language_is_noted_and_a_missing_base_stops_nothing_else(page):
    type_review(page, "La comida estaba deliciosa, pero el camarero fue muy antipático.")
    expect(page.get_by_text("This looks like Spanish")).to_be_visible()
    choose(page, "Model", "multilingual-restaurants")
    chosen = page.get_by_label("Model", exact=True).locator(":checked")
    expect(chosen).to_have_text("Restaurants, many languages · downloads 480 MB once")
    expect(page.get_by_role("alert")).to_contain_text("The small models work without it")
    choose(page, "Model", "joint-restaurants")
    type_review(page, PIZZA)
    expect(card(page, "Food")).to_contain_text("positive")


def test_a_base_is_fetched_in_sight_and_then_every_tab_works(visit, hub, offer_base, monkeypatch):
    offer_base()
    seen, answer = threading.Event(), hub.answer
    monkeypatch.setattr(hub, "answer", lambda *request: seen.wait(60) and answer(*request))
    with running_app("--model", "joint-restaurants", "--model", ADAPTER) as url:
        page = visit(url)
        choose(page, "Model", ADAPTER.name)
        expect(page.locator("#fetching")).to_contain_text(BASE_ID)
        seen.set()
        expect(page.locator("#reading-1 h3")).to_have_text(ADAPTER.name)
        expect(page.locator("#fetching progress")).to_have_count(0)
        type_review(page, "Parking was awful.")
        expect(card(page, "Parking")).to_contain_text("negative")
        words = open_tab(page, "Words")
        press(words, "Explore 150 invented reviews")
        expect(words.locator("#word-lists button").first).to_be_visible()
        reviews = open_tab(page, "Reviews")
        press(reviews.locator(".sections"), "Aspects")
        expect(reviews.locator("#by-aspect")).to_contain_text("Parking")


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_without_a_gpu_the_train_tab_offers_no_transformer(page):
    tab = open_tab(page, "Train")
    press(tab, "Use the invented sample")
    options = tab.get_by_label("Full-size system").locator("option")
    expect(options.filter(has_text="End-to-end CNN")).to_have_count(1)
    expect(options.filter(has_text="transformer")).to_have_count(0)
