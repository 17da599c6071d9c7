"""All the texts here are model-written."""

import pandas as pd
import pytest

from absa_demo import Analyzer, analyze
from absa_demo.aspects.domains import find_misfit, likeliest_list, model_domains
from absa_demo.aspects.named import ready_lists
from absa_demo.data.reviews.reviews import open_reviews, stream_reviews
from absa_demo.data.sample import sample_reviews
from absa_demo.text.tokens import word_keys

RESTAURANTS = frozenset({"restaurants"})
GADGET = "The screen is sharp, but the battery dies after two hours."
DINNER = "The risotto was creamy, and our waiter chose a lovely wine."
APP = [f"The app crashes at login since update {n}." for n in range(30)] + ["good", "nice"]


@pytest.mark.parametrize("name", sorted(set(ready_lists()) - {"restaurants", "anything"}))
def test_each_lists_example_is_offered_that_list(name):
    ready = ready_lists()[name]
    assert find_misfit(RESTAURANTS, [ready.example]).ready_list is ready
    assert likeliest_list([ready.example]) is ready


@pytest.mark.parametrize(
    "texts",
    [
        [DINNER],
        ["They charged my card twice, and the manager refused a refund."],
        ["Good", "Excellent", "Very nice", "Bad service", "👍"] * 40,
        ["Das Hotel hat einen Pool, aber das Zimmer war schmutzig und das Bett hart."] * 30,
        [GADGET, DINNER] * 20,
        [""],
        [],
    ],
)
def test_it_is_quiet_unless_the_texts_are_clearly_of_another_kind(texts):
    assert find_misfit(RESTAURANTS, texts) is None


def test_texts_that_no_list_fits_are_told_so():
    misfit = find_misfit(RESTAURANTS, ["The author's second novel has a thin plot."] * 3)
    assert misfit.ready_list is None
    assert "suggest" in misfit.note


def test_a_text_gets_a_note_that_names_what_it_talks_about(analyzer, command):
    [note] = analyzer.predict(GADGET)[0].notes
    assert all(part in note for part in ("a gadget", "battery, screen", "--aspects products"))
    assert note in command("predict", GADGET)[2]
    assert not analyzer.predict(DINNER)[0].notes


def test_a_file_gets_one_note(analyzer, command, tmp_path):
    frame, path = pd.DataFrame({"review": APP}), tmp_path / "a.csv"
    frame.to_csv(path, index=False)
    [note] = analyze(analyzer, frame).notes
    assert "These look like reviews of an app" in note
    assert all(command(name, "--file", path)[2].count(note) == 1 for name in ("predict", "words"))
    assert analyzer.check_domain(open_reviews(sample_reviews()).sample) is None


def test_the_sample_of_a_long_file_or_a_folder_is_bounded_and_even(write, tmp_path):
    for name in "ab":
        path = write(f"{name}.csv", "review\n" + "".join(f"Pie no. {n}\n" for n in range(5000)))
    assert stream_reviews(path).sample == [f"Pie no. {n}" for n in range(0, 5000, 8)]
    assert 500 <= len(stream_reviews(tmp_path).sample) <= 1000


def test_the_laptop_model_has_its_own_domain():
    laptops = Analyzer.from_pretrained("joint-laptops", device="cpu")
    assert laptops.check_domain([DINNER]).ready_list.name == "restaurants"
    assert laptops.check_domain([GADGET]) is None
    assert laptops.check_domain(["The speakers are tinny, and Bluetooth drops."]) is None


def test_a_users_model_is_placed_by_its_words_and_names(tiny):
    words = word_keys(
        "hotel room rooms bed beds shower bathroom towels pool breakfast reception desk lobby stay "
        "stayed location walk station beach night nights clean comfortable staff view parking quiet"
    )
    assert model_domains(["a", "b"], words) == {"hotels"}
    assert not model_domains(["teacher", "exams", "lectures"], words)
    assert not model_domains(["a", "b"], ["soup", "parking"])
    assert tiny.check_domain([GADGET]) is None


@pytest.mark.parametrize(
    ("name", "offered"),
    [
        ("bank-apps.csv", "apps"),
        ("smart-speakers.tsv", "products"),
        ("hotel-booking.csv", "hotels"),
        ("google-maps.csv", None),
        ("tripadvisor.csv", None),
        ("short-reviews.tsv", None),
        ("yelp-restaurants.json", None),
    ],
)
def test_public_exports(analyzer, data, name, offered):
    misfit = analyzer.check_domain(open_reviews(data / "exports" / name).sample)
    assert (misfit and misfit.ready_list.name) == offered
