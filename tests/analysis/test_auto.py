"""What is picked when no model is named. All the texts here are model-written."""

import json

import pandas as pd
import pytest

from absa_demo import InputError, analyze
from absa_demo.analysis.auto import pick, reader_for, votes_for_lists, winning_list
from tests.support.examples import PIZZA

LAPTOP = "The fan is loud and the trackpad sticks."
ENGLISH = [f"The room on floor {n} was clean, and the bed was comfortable." for n in range(30)]
FRENCH = "J'ai reçu ma commande en deux jours, et le colis était très bien emballé."
THAI = "อาหารอร่อยมาก แต่พนักงานเสิร์ฟช้า"


def refuse(name):
    raise InputError(f"No {name}.")


def test_a_language_in_the_minority_gets_the_multilingual_model():
    assert reader_for([*ENGLISH, "ok", "👍", "Gr8 app thx"]) == "any-aspect"
    assert reader_for(["Comida rica, servicio lento."]) == "any-aspect-multilingual"
    assert reader_for([*ENGLISH, *[FRENCH] * 3]) == reader_for([THAI]) == "any-aspect-multilingual"


def test_restaurant_text_needs_no_transformer_and_without_one_the_default_is_picked():
    small, stranded = pick([PIZZA], refuse, prefer_small=True), pick([LAPTOP], refuse)
    assert (small.model, small.obstacle) == ("as-capsules-restaurants", "")
    assert (stranded.model, "No any-aspect." in stranded.note) == (small.model, True)


@pytest.mark.parametrize(
    ("text", "model", "aspects"),
    [
        (LAPTOP, "any-aspect", "products"),
        ("The terrine was superb, though far too expensive.", "as-capsules-restaurants", None),
        ("I love it!", "as-capsules-restaurants", None),
        (FRENCH, "any-aspect-multilingual", "online shops"),
        (THAI, "any-aspect-multilingual", "restaurants"),
        ("这家店的菜很好吃，就是上菜太慢了。", "any-aspect-multilingual", "restaurants"),
    ],
)
def test_one_text_gets_a_model_and_a_list_that_fit(bundled, text, model, aspects):
    picked = pick([text], bundled, prefer_small=True)
    assert (picked.model, picked.aspects) == (model, aspects)


def test_the_words_settle_a_close_vote_and_never_overrule_a_clear_one():
    close = {"restaurants": 0.3, "hotels": 0.25, "travel": 0.25, "apps": 0.2}
    assert winning_list(close, ENGLISH).name == "hotels"
    assert winning_list(close | {"hotels": 0.05}, ENGLISH).name == "anything"
    assert winning_list(close | {"restaurants": 0.4}, ENGLISH).name == "restaurants"


def test_public_exports_get_their_lists(bundled, data):
    from absa_demo.data.reviews.reviews import open_reviews

    expected = {"bank-apps.csv": "apps", "hotel-booking.csv": "hotels"}
    expected |= {"smart-speakers.tsv": "products", "google-maps.csv": "restaurants"}
    model, samples = (
        bundled("any-aspect"),
        (open_reviews(data / "exports" / n).sample for n in expected),
    )
    assert [
        winning_list(votes_for_lists(model, sample), sample).name for sample in samples
    ] == list(expected.values())


def test_python_and_the_command_say_what_they_picked_and_obey_a_name(bundled, command):
    bundled("any-aspect")
    found = analyze("auto", pd.DataFrame({"review": ENGLISH[:4]}))
    assert (found.model, "'hotels'" in found.notes[0], "issues" in found.table()) == (
        "any-aspect",
        True,
        True,
    )
    _, printed, notes = command("predict", LAPTOP, "--json")
    assert "battery" in [each["aspect"] for each in json.loads(printed)["aspects"]]
    assert "Read as reviews of a gadget" in notes
    _, printed, notes = command("predict", LAPTOP, "--json", "--model", "as-capsules-restaurants")
    assert ("food" in printed, "Read as" in notes) == (True, False)
