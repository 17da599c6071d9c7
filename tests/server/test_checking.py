"""Checks and corrections: what is asked, what is stored, and what they change."""

import pytest

from absa_demo import InputError, read_examples
from absa_demo.analysis.checking import distinct
from absa_demo.analysis.words import WordFilter
from absa_demo.corpus.corrections import Correction, label_table, settled
from absa_demo.corpus.summary import Selection
from absa_demo.data.files.export import write_table
from absa_demo.server.storage.state import Step
from absa_demo.server.storage.tasks import UPDATING
from tests.support.examples import verdicts
from tests.support.visitors import settle

DEFAULT = "as-capsules-restaurants"
REVIEWS = """pros,cons
Great pizza. The waiter was rude.,Nothing
The pizza,The pizza
We came on foot. Great pizza.,Great pizza. But no more of it
Great pizza and great wine.,The wine was sour.
"""


def analyzed(visitor, path=None):
    visitor.models.select([DEFAULT])
    if path:
        visitor.files.upload(path)
    else:
        visitor.files.use_sample()
    settle(visitor)
    return visitor


def correct(visitor, texts, column, aspect, polarity):
    return visitor.edits.correct([Correction(text, {aspect: polarity}, column) for text in texts])


def undo(visitor):
    visitor.edits.undo(visitor.state.steps[-1].id)


def test_a_correction_counts_wherever_its_sentence_stands_and_nowhere_else(
    start_server, enter, write
):
    visitor = analyzed(enter(start_server()), write("reviews.csv", REVIEWS))
    before = visitor.analyses.current().table()
    correct(visitor, ["Great pizza."], "pros", "food", "absent")
    correct(visitor, ["The pizza"], "cons", "food", "positive")
    correct(visitor, ["We came on foot."], "pros", "price", "negative")

    analysis = enter(start_server()).analyses.current()  # after a restart
    table = analysis.table().astype(object).fillna("")
    assert before["food_polarity"].tolist()[:2] == ["positive", "mixed"]
    assert table["food_polarity"].tolist()[:2] == ["", "positive"]
    assert table["food_polarity"].tolist()[2:] == before["food_polarity"].tolist()[2:]
    assert table["service_polarity"][0] == "negative"
    assert table["checked_by_user"].tolist() == ["food", "food", "food; price", ""]
    assert analysis.summary().set_index("aspect")["complaint"]["price"] == 1
    [passage], _ = analysis.summaries.passages(Selection("price"), 10)
    assert (passage.text, passage.is_checked) == ("We came on foot.", True)
    quoted, _ = analysis.word_index.passages("pizza", WordFilter("food"), 10)
    assert "pros" not in {each.column for each in quoted if each.text == "Great pizza."}

    for _ in range(3):
        undo(visitor)
    assert visitor.analyses.current().table().equals(before)


def test_the_latest_correction_holds_and_leaves_the_other_aspects(start_server, enter, write):
    visitor = analyzed(enter(start_server()), write("reviews.csv", REVIEWS))
    correct(visitor, ["The waiter was rude."], "pros", "price", "negative")
    correct(visitor, ["The waiter was rude."], "pros", "service", "neutral")
    correct(visitor, ["The waiter was rude."], "", "service", "positive")  # as in Analyze
    [row, *_] = visitor.analyses.current().table().to_dict("records")
    assert (row["service_polarity"], row["price_polarity"]) == ("positive", "negative")
    [check] = visitor.checking.checks
    assert check.labels == {"price": "negative", "service": "positive"}


def test_a_quote_turned_positive_leaves_its_issue_and_undo_takes_back_all(
    start_server, enter, write
):
    texts = ["The waiter was rude.", "Our server ignored us."]
    visitor = analyzed(enter(start_server()), write("reviews.txt", "\n".join(texts)))
    assert visitor.analyses.current().issues()["rows"].tolist() == [[1, 2]]
    for _ in range(2):  # pressed twice
        correct(visitor, texts, "", "service", "positive")
    assert visitor.analyses.current().issues().empty
    undo(visitor)
    assert visitor.analyses.current().issues()["rows"].tolist() == [[1, 2]]


def test_every_fifth_sentence_is_held_out_and_only_those_are_scored(start_server, enter):
    visitor = analyzed(enter(start_server()))
    checking = visitor.checking
    checking.choosing().finished.wait()
    asked = []
    for _ in range(10):
        asked.append(answer := checking.question().answer)
        for _ in range(2):  # pressed twice
            checking.answer(answer.text, answer.labels)
    assert checking.checks == asked
    assert [check.is_held_out for check in asked] == [False, False, False, False, True] * 2
    [scores] = checking.scores().values()
    assert (scores.sentences, scores.right) == (2, 2)
    assert scores.interval[0] < 0.5

    checking.answer(skipped := checking.question().answer.text, {})
    assert (len(checking.checks), checking.question().answer.text != skipped) == (10, True)
    undo(visitor)
    assert checking.question().answer.text == skipped
    with pytest.raises(InputError, match="have changed"):
        checking.answer(skipped, {"wine": "positive"})


def test_an_update_learns_from_all_but_the_held_out_and_can_be_left(start_server, enter):
    visitor, texts = analyzed(enter(start_server())), ("Great pizza.", "The waiter was rude.")
    correct(visitor, texts[:1], "", "food", "negative")
    held_out = Correction(texts[1], {"service": "positive"}, is_held_out=True)
    visitor.edits.correct([held_out])
    visitor.checking.update_model()
    visitor.tasks.get(UPDATING).finished.wait()
    found = [verdicts(visitor.checking.model, text) for text in texts]
    assert found == [{"food": "negative"}, {"service": "negative"}]
    assert list(visitor.checking.scores()) == [DEFAULT, f"my-{DEFAULT}"]
    assert visitor.checking.scores()[DEFAULT].mistakes == {"service": 1}
    visitor.checking.go_back()
    assert visitor.models.selected == [DEFAULT]


def test_renaming_an_aspect_keeps_its_labels(start_server, enter):
    visitor = enter(start_server())
    visitor.aspects.set(["room", "pool"])
    check = Correction("Cold water.", {"room": "absent", "pool": "negative"})
    visitor.workspace.change(steps=(Step((check,)),))
    visitor.aspects.edit("pool", "swimming", "water")
    assert visitor.checking.checks[0].labels == {"room": "absent", "swimming": "negative"}
    visitor.aspects.set(["swimming"])
    assert visitor.checking.checks[0].labels == {"room": "absent", "swimming": "negative"}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_labels_read_back_exactly(tmp_path, tiny, suffix):
    checks = [
        Correction('=1+1, "soup"\nand more.', {"food": "negative"}),
        Correction(
            "We came last night.", {"food": "absent", "parking": "absent"}, is_held_out=True
        ),
        Correction("- No soup.", {"parking": "absent"}),
        Correction("Easy.", {"food": "positive"}),
        Correction("Easy.", {"food": "absent", "parking": "positive"}),
    ]
    write_table(label_table(settled(checks), tiny.aspects), path := tmp_path / f"labels{suffix}")
    expected = [check.as_example(tiny.info) for check in settled(checks)]
    assert [(e.text, e.labels, e.unjudged) for e in read_examples(path)] == [
        (e.text, e.labels, e.unjudged) for e in expected
    ]


def test_near_duplicates_are_not_asked_about():
    texts = ["The room was very clean.", "the room was clean", "Rude staff!", "Great pool.", "..."]
    assert list(distinct(range(5), texts, ["Rude staff."])) == [0, 3]
