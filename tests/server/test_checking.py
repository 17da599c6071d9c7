"""Checks and corrections: what is asked, what is stored, and what they change."""

import pytest
from absa_demo.analysis.checks import Check, label_table, settled
from absa_demo.analysis.checking import distinct
from absa_demo.analysis.summary import Selection

from absa_demo import InputError, read_examples
from absa_demo.analysis.words import WordFilter
from absa_demo.data.files.export import write_table
from absa_demo.server.reviews.files import UPLOADING
from absa_demo.server.training.checking import UPDATING
from tests.support.examples import verdicts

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
        visitor.reviews.upload(path)
        visitor.tasks.get(UPLOADING).finished.wait()
        visitor.reviews.confirm()
        visitor.analyses.ensure([DEFAULT]).finished.wait()
    else:
        visitor.reviews.use_sample()
    return visitor


def test_a_correction_counts_wherever_its_sentence_stands_and_nowhere_else(
    start_server, enter, write
):
    visitor = analyzed(enter(start_server()), write("reviews.csv", REVIEWS))
    before = visitor.analyses.current().table()
    visitor.checking.correct(["Great pizza."], "pros", "food", "absent")
    visitor.checking.correct(["The pizza"], "cons", "food", "positive")
    visitor.checking.correct(["We came on foot."], "pros", "price", "negative")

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
        visitor.checking.undo()
    assert visitor.analyses.current().table().equals(before)


def test_every_fifth_sentence_is_held_out_and_only_those_are_scored(start_server, enter):
    checking = analyzed(enter(start_server())).checking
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
    checking.undo()
    assert checking.question().answer.text == skipped
    with pytest.raises(InputError, match="have changed"):
        checking.answer(skipped, {"wine": "positive"})


def test_an_update_learns_from_all_but_the_held_out_and_can_be_left(start_server, enter):
    visitor, texts = analyzed(enter(start_server())), ("Great pizza.", "The waiter was rude.")
    visitor.checking.correct(texts[:1], "", "food", "negative")
    held_out = Check(texts[1], {"service": "positive"}, is_held_out=True)
    visitor.workspace.change(checks=(*visitor.state.checks, held_out))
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
    visitor.workspace.change(checks=(Check("Cold water.", {"room": "absent", "pool": "negative"}),))
    visitor.aspects.edit([("room", ""), ("swimming", "water")])
    assert visitor.state.checks[0].labels == {"room": "absent", "swimming": "negative"}
    visitor.aspects.set(["swimming"])
    assert visitor.state.checks[0].labels == {"room": "absent", "swimming": "negative"}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_labels_read_back_exactly(tmp_path, tiny, suffix):
    checks = [
        Check('=1+1, "soup"\nand more.', {"food": "negative"}),
        Check("We came last night.", {"food": "absent", "parking": "absent"}, is_held_out=True),
        Check("- No soup.", {"parking": "absent"}),
        Check("Easy.", {"food": "positive"}),
        Check("Easy.", {"food": "absent", "parking": "positive"}),
    ]
    write_table(label_table(settled(checks), tiny.aspects), path := tmp_path / f"labels{suffix}")
    expected = [check.as_example(tiny.info) for check in settled(checks)]
    assert [(e.text, e.labels, e.unjudged) for e in read_examples(path)] == [
        (e.text, e.labels, e.unjudged) for e in expected
    ]


def test_near_duplicates_are_not_asked_about():
    texts = ["The room was very clean.", "the room was clean", "Rude staff!", "Great pool.", "..."]
    assert list(distinct(range(5), texts, ["Rude staff."])) == [0, 3]
