"""What the bundled any-aspect models say of whole sentences. Training had none of these."""

import numpy as np
import pytest

from benchmarks.issues.__main__ import ours
from benchmarks.issues.sets import scored_sets

ENGLISH, MULTILINGUAL = "any-aspect", "any-aspect-multilingual"
COMPLAINTS = [
    "The screen is sharp, but the battery dies fast.",
    "The app logs me out every day",
    "They could use more nurses",
    "Why was I billed a second time?",
    "I wish the straps were longer.",
    "Cold pizza and wings!",
]
CONTENT = ["Thanks a lot for your help!", "Can't fault it", "No waiting at all", "We came by bus."]


def meanings(model, texts):
    return [prediction.sentences[0].meaning for prediction in model.predict(texts)]


def test_facts_wishes_and_questions_complain_and_thanks_do_not(bundled):
    texts = COMPLAINTS + CONTENT
    found = zip(texts, meanings(bundled(ENGLISH), texts), strict=True)
    assert [text for text, meaning in found if meaning.complaint >= 0.5] == COMPLAINTS


def test_the_readme_reads_a_battery_that_dies_as_a_complaint(bundled):
    model = bundled(ENGLISH).with_aspects("screen; battery; price")
    found = {each.aspect: each.polarity for each in model.predict(COMPLAINTS[0])[0].detected}
    assert found == {"screen": "positive", "battery": "negative"}


def test_a_bare_feeling_gives_no_reason(bundled):
    vague, specific = meanings(bundled(ENGLISH), ["Absolutely awful!", "The lid cracked."])
    assert min(vague.complaint, specific.complaint) >= 0.5
    assert vague.specific < 0.5 <= specific.specific


def test_praise_around_it_softens_a_faint_complaint_and_not_a_plain_one(bundled):
    praise = " The food was superb. Our waiter was lovely."
    texts = ["We came by bus.", "The toilets were filthy."]
    alone = meanings(bundled(ENGLISH), texts)
    faint, plain = meanings(bundled(ENGLISH), [text + praise for text in texts])
    assert faint.complaint < alone[0].complaint / 4
    assert plain.complaint >= 0.5


def test_a_script_that_the_model_cannot_read_neither_complains_nor_praises(bundled):
    [meaning] = meanings(bundled(ENGLISH), ["በጣም ጥሩ ነው"])
    assert (meaning.complaint, meaning.praise) == (0, 0)


def test_harm_is_told_from_words_that_only_sound_like_it(bundled):
    expected = {
        "I felt suicidal": "danger to life",
        "my manager bullied me": "abuse",
        "There was a cockroach under our table.": "pests",
        "We were all ill after the oysters.": "illness",
        "This app has too many bugs.": None,
        "The tiramisu is to die for.": None,
    }
    found = [meaning.harm for meaning in meanings(bundled(ENGLISH), expected)]
    assert dict(zip(expected, found, strict=True)) == expected


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        (ENGLISH, ["We stood in line for an hour.", "It cost a fortune.", "He shouted at us."]),
        (
            MULTILINGUAL,
            ["Wir mussten eine Stunde anstehen.", "太贵了。", "Pelayannya kasar sekali."],
        ),
    ],
)
def test_a_complaint_lies_nearest_to_its_own_name(bundled, name, texts):
    found = meanings(bundled(name), texts)
    names = bundled(name).vectors(["Long waits", "High prices", "Rude staff"])
    assert (np.array([meaning.vector for meaning in found]) @ names.T).argmax(1).tolist() == [
        0,
        1,
        2,
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (ENGLISH, "We stood in line for an hour."),
        (ENGLISH, "He shouted at us."),
        (ENGLISH, "It cost a fortune."),
        (MULTILINGUAL, "Wir mussten eine Stunde anstehen."),
        (MULTILINGUAL, "太贵了。"),
        (MULTILINGUAL, "Pelayannya kasar sekali."),
    ],
)
def test_a_complaint_with_no_word_of_feeling_is_found(bundled, name, text):
    assert meanings(bundled(name), [text])[0].complaint >= 0.5


def test_a_meaning_does_not_depend_on_the_aspects(bundled):
    model = bundled(ENGLISH)
    assert meanings(model, COMPLAINTS) == meanings(model.with_aspects(["noise"]), COMPLAINTS)


def test_the_issues_of_real_messages_to_a_bank_are_the_reasons_that_people_gave(data, bundled):
    found, _, f1, placed, _ = ours(bundled(ENGLISH), scored_sets(data)["bank"])
    assert found >= 88
    assert f1 >= 72
    assert placed >= 85
