import shutil

from playwright.sync_api import expect

from absa_demo import train
from absa_demo.checkpoint.locate import bundled_models
from tests.support.browser import choose, open_tab, press, type_review, upload
from tests.support.examples import TINY, as_xml, parking_and_soup, zipped


def test_the_cards_and_the_papers_tables_are_shown(page):
    tab = open_tab(page, "Models")
    expect(tab.locator("details.model")).to_have_count(len(bundled_models()))
    expect(tab.locator("#papers-table")).to_contain_text("paper: 85.0")
    expect(tab.locator("#papers-chart .series:has(.point)")).to_have_count(2)
    expect(tab.locator("#sharing-gains .series:has(.point)")).to_have_count(2)
    expect(tab.locator("#reliability .series:has(.point)")).to_have_count(2)
    choose(page, "Table", "Joint model paper: Pair F1")
    expect(tab.locator("#papers-table")).to_contain_text("End-to-end CNN")
    expect(page.get_by_label("Column to chart")).to_have_value("Restaurants")


def test_a_model_loads_from_the_hub_and_a_missing_one_says_so(page, hub):
    hub.add("me/tiny", {path.name: path.read_bytes() for path in TINY.iterdir()})
    tab = open_tab(page, "Models")
    for name, answer in (
        (str(TINY), "Write a Hub id as owner/name"),
        ("me/typo", "me/typo was not found on the Hub"),
        ("https://huggingface.co/me/tiny/tree/main", "me/tiny is loaded and selected"),
    ):
        tab.get_by_label("Hub id").fill(name)
        press(tab, "Load from the Hub")
        expect(tab.locator("#model-loaded")).to_contain_text(answer)
    expect(page.get_by_label("Model", exact=True)).to_have_value("me/tiny")
    choose(page, "Model", "joint-restaurants")
    expect(tab.locator("#model-loaded")).to_be_hidden()


def test_a_zipped_baseline_loads_scores_and_shows_what_it_lacks(page, write, tmp_path):
    train(parking_and_soup(), tmp_path / "rnn", preset="rnn-capsule", vectors="none", epochs=15)
    tab = open_tab(page, "Models")
    upload(page, "Upload a zip", write("pickled.zip", zipped({"pytorch_model.bin": "x"})))
    expect(tab.locator("#model-loaded")).to_contain_text("not an absa-demo checkpoint")
    upload(page, "Upload a zip", shutil.make_archive(tmp_path / "rnn", "zip", tmp_path / "rnn"))
    expect(tab.locator("details.model[open]")).to_contain_text("does not judge polarity (n/a)")
    upload(page, "Upload a labelled file", write("test.xml", as_xml(parking_and_soup())))
    expect(tab.locator("tr", has_text="rnn").last).to_contain_text("n/a")
    expect(tab.get_by_text("test.xml: 80 texts.")).to_be_visible()

    analyze = open_tab(page, "Analyze")
    type_review(page, "Parking was easy.")
    expect(analyze.get_by_text("n/a: this model does not judge polarity")).to_be_visible()
    words = open_tab(page, "Words")
    press(words, "Explore 150 invented reviews")
    expect(words.locator("#word-lists button").first).to_be_visible()
    choose(page, "Show", "Opinion words")
    expect(words.get_by_text("n/a: this model has no sentiment attention")).to_be_visible()
    reviews = open_tab(page, "Reviews")
    press(reviews.locator(".sections"), "Aspects")
    expect(reviews.locator("#by-aspect th")).to_have_text(["Aspect", "Reviews"])  # no polarity


def test_a_file_that_seems_unlabelled_is_scored_once_its_columns_are_named(page, write):
    tab = open_tab(page, "Models")
    rows = "text,about,verdict\nThe soup was superb.,food,pos\nFast wifi.,wifi,pos\n"
    upload(page, "Upload a labelled file", write("mine.csv", rows))
    expect(tab.get_by_role("alert")).to_contain_text("This file has no labels")
    tab.get_by_text("It does have labels?").click()
    choose(page, "Aspect column", "about")
    expect(tab.get_by_text("the model lacks count as missed: wifi (1).")).to_be_visible()


def test_scores_name_their_model_and_say_how_they_differ_from_its_card(page, write):
    tab = open_tab(page, "Models")
    text = "Superb soup from rude but quick staff."
    rows = f"text,aspect,polarity\n{text},food,positive\n{text},service,conflict\n"
    upload(page, "Upload a labelled file", write("mine.csv", rows))
    scores = tab.locator("#model-scores")
    expect(scores).to_contain_text("Scores of Restaurants, fast (AS-Capsules)")
    expect(scores).to_contain_text("cards follow the papers")
    choose(page, "Model", "joint-restaurants")
    expect(tab.get_by_text("still those of “Restaurants, fast (AS-Capsules)”")).to_be_visible()
    press(tab, "Score the selected model")
    expect(scores).to_contain_text("Scores of Restaurants, fast (joint model)")
