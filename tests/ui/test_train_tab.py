from playwright.sync_api import expect

from absa_demo import Analyzer
from tests.support.browser import (
    card,
    choose,
    delete_my_data,
    download,
    drop,
    open_tab,
    press,
    type_review,
    upload,
)
from tests.support.examples import MARKUP, as_xml, parking, parking_and_soup, verdicts


def start_a_long_training(page):
    tab = open_tab(page, "Train")
    press(tab, "Use the invented sample")
    tab.get_by_text("More settings").click()
    tab.get_by_label("Epochs").fill("200")
    press(tab, "Train a model")
    return tab


def test_a_new_aspect_is_learned_used_downloaded_and_published(page, visit, write, tmp_path, hub):
    tab = open_tab(page, "Train")
    drop(page, "train-files", write("TRAIN.XML", as_xml(parking())))
    expect(tab.locator("#train-report")).to_contain_text("40 read, 40 used, 0 dropped")
    press(tab, "Train a model")
    expect(tab.locator("#train-outcome")).to_contain_text("my-model is ready")
    expect(tab.locator("#loss-curve .series")).to_have_count(2)
    expect(tab.get_by_text("What it confuses")).to_be_visible()
    archive = download(page, "Download (zip)", tmp_path)
    model = Analyzer.from_pretrained(archive)
    assert verdicts(model, "Parking was easy.") == {"parking": "positive"}

    press(tab, "Publish on the Hugging Face Hub")
    tab.get_by_label("Repository").fill("me/parking")
    tab.get_by_role("button", name="Publish", exact=True).click()
    expect(tab.locator("#train-own")).to_contain_text(f"Published at {hub.url}/me/parking")
    assert hub.repositories["models"]["me/parking"].private

    open_tab(page, "Analyze")
    for text, polarity in (("Parking was easy.", "positive"), ("Parking was awful.", "negative")):
        type_review(page, text)
        expect(card(page, "Parking")).to_contain_text(polarity)

    other = visit()
    options = other.get_by_label("Model", exact=True).locator("option")
    expect(options.filter(has_text="Laptops")).to_have_count(1)
    expect(options.filter(has_text="my-model")).to_have_count(0)


def test_one_trains_at_a_time_and_deleting_ones_data_or_stop_frees_the_slot(page, visit):
    expect(start_a_long_training(page).locator(".working")).to_contain_text("of 200")
    second = visit()
    type_review(second, "Cheap wine.")
    expect(card(second, "Price")).to_be_visible()
    tab = start_a_long_training(second)
    expect(tab.locator(".working")).to_contain_text("number 1 in the queue")
    delete_my_data(page)
    expect(tab.locator(".working")).to_contain_text("of 200")
    press(tab, "Stop")
    expect(tab.locator("#train-outcome")).to_contain_text("the best model so far was kept")
    expect(tab.get_by_text("They are not accuracy.")).to_be_visible()

    # A training that is stopped before it has a model leaves the last model's scores in sight.
    expect(start_a_long_training(page).locator(".working")).to_be_visible()
    press(tab, "Train a model")
    expect(tab.locator(".working")).to_contain_text("number 1 in the queue")
    press(tab, "Stop")
    expect(tab.get_by_role("alert")).to_contain_text("Stopped before there was a model")
    expect(tab.get_by_text("Scores of my-model")).to_be_visible()
    delete_my_data(page)


def test_settings_that_cannot_be_used_are_refused_in_sight(page):
    tab = open_tab(page, "Train")
    press(tab, "Use the invented sample")
    tab.get_by_text("More settings").click()
    for epochs, cause in (("500", "200"), ("many", "That epochs value cannot be used")):
        tab.get_by_label("Epochs").fill(epochs)
        press(tab, "Train a model")
        expect(page.get_by_role("alert")).to_contain_text(cause)
    tab.get_by_label("Epochs").clear()
    choose(page, "Word vectors", "My GloVe file")
    expect(tab.get_by_role("button", name="Upload a GloVe file")).to_be_visible()
    press(tab, "Train a model")
    expect(page.get_by_role("alert")).to_contain_text("Upload your GloVe file first")
    expect(tab.locator(".working")).to_have_count(0)


def test_a_wide_table_asks_for_its_codes_and_a_test_file_can_be_added(page, write):
    tab = open_tab(page, "Train")
    codes = {"positive": 1, "negative": 0, None: -2}
    rows = [
        f'"{e.text}",{codes[e.labels.get("parking")]},{codes[e.labels.get("food")]}'
        for e in parking_and_soup()
    ]
    drop(page, "train-files", write("wide.csv", "\n".join([f"text,{MARKUP},food", *rows])))
    expect(tab.get_by_role("group", name="with labels").get_by_label(MARKUP[:40])).to_be_checked()
    choose(page, "0 (25%)", "negative")
    expect(tab.locator("#train-examples")).to_contain_text("negative")
    press(tab, "Confirm these meanings")
    expect(tab.locator("#train-report")).to_contain_text("80 read, 80 used")
    expect(tab.locator("#label-counts")).to_contain_text("negative")
    upload(page, "Add a test file", write("test.xml.gold", as_xml(parking_and_soup()[-3:])))
    expect(tab.locator("#train-report")).to_contain_text("left out of training: 3.")


def test_a_file_that_cannot_be_trained_on_names_its_cause(page, write):
    tab = open_tab(page, "Train")
    causes = {as_xml(parking()[:3]): "at least 20 labelled texts", "<a>": "not well-formed XML"}
    for content, cause in causes.items():
        drop(page, "train-files", write("train.xml", content))
        expect(tab.get_by_role("alert")).to_contain_text(cause)


def test_markup_in_a_trained_aspect_stays_text_in_every_tab(page, write):
    tab = open_tab(page, "Train")
    drop(page, "train-files", write("train.xml", as_xml(parking(MARKUP))))
    press(tab, "Train a model")
    expect(tab.locator("#train-outcome")).to_contain_text("my-model is ready")
    tab = open_tab(page, "Analyze")
    type_review(page, "Parking was easy.")
    expect(tab.locator(".card").first).to_contain_text("<img src=x", ignore_case=True)
    tab = open_tab(page, "Reviews")
    drop(page, "reviews-file", write("r.csv", "text\nParking was easy.\nParking was awful."))
    press(tab.locator(".sections"), "Aspects")
    expect(tab.locator("#by-aspect")).to_contain_text("<img src=x", ignore_case=True)
    expect(open_tab(page, "Words").locator("#word-lists button").first).to_be_visible()
    expect(open_tab(page, "Models")).to_contain_text("my-model")
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_any_own_model_can_be_downloaded_renamed_and_removed(page, write, tmp_path):
    tab = open_tab(page, "Train")
    drop(page, "train-files", write("train.xml", as_xml(parking())))
    tab.get_by_text("More settings").click()
    tab.get_by_label("Epochs").fill("1")
    for name in ("my-model is ready", "my-model (2) is ready"):
        press(tab, "Train a model")
        expect(tab.locator("#train-outcome")).to_contain_text(name)
    tab.get_by_label("Continue from “my-model (2)”").check()
    expect(tab.get_by_label("Kind of model")).to_be_disabled()

    first, second = (tab.locator(".own-models > li").nth(place) for place in (0, 1))
    assert download(first, "Download (zip)", tmp_path).name == "my-model.zip"
    first.get_by_text("Rename").click()
    first.get_by_label("New name").fill("first try")
    press(first, "Save the name")
    expect(page.get_by_text("my-model is now first-try")).to_be_visible()
    second.get_by_text("Remove", exact=True).click()
    press(second, "Yes, remove my-model (2)")
    expect(tab.locator(".own-models strong")).to_have_text(["first-try"])
    expect(page.get_by_label("Model", exact=True)).to_have_value("auto")
    expect(tab.get_by_text("is ready")).to_have_count(0)
    assert download(page, "Download (zip)", tmp_path).name == "first-try.zip"


def test_every_guess_can_be_changed_and_survives_a_reload_and_a_refused_test_file(page, write):
    def table(examples):
        names = {"positive": "yay", "negative": "boo"}
        rows = (f'"{e.text}",Inn,parking,{names[e.labels["parking"]]}\n' for e in examples)
        return "text,category,about,polarity\n" + "".join(rows)

    tab = open_tab(page, "Train")
    files = write("train.csv", table(parking()[3:])), write("test.csv", table(parking()[:3]))
    drop(page, "train-files", *files)
    examples, report = tab.locator("#train-examples"), tab.locator("#train-report")
    expect(tab.get_by_label("Use of test.csv")).to_have_value("test")
    expect(examples).to_contain_text("Inn: yay")
    choose(page, "Aspect column", "about")
    expect(examples).to_contain_text("parking: yay")
    choose(page, "Side of yay", "Good")
    expect(report).to_contain_text("good, bad or neither: boo?")

    page.reload()
    open_tab(page, "Train")
    expect(tab.get_by_label("Aspect column", exact=True)).to_have_value("about")
    expect(tab.get_by_label("Side of yay")).to_have_value("good")
    upload(page, "Add a test file", write("broken.xml", "<a>"))
    expect(tab.get_by_role("alert")).to_contain_text("not well-formed XML")
    expect(report).to_contain_text("37 read, 37 used")
    expect(tab.get_by_role("button", name="Train a model")).to_be_visible()
