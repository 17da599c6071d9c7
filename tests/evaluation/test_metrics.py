import pytest

from absa_demo import Example, InputError, evaluate
from absa_demo.evaluation.metrics import Answer, score


def test_every_metric_on_a_worked_example():
    gold = [{"food": "positive", "price": "negative"}, {"food": "negative", "wifi": "positive"}]
    answers = [
        Answer({"food": "positive"}, {"food": "positive", "price": "negative"}),
        Answer({"food": "positive", "price": "neutral"}, {"food": "positive", "price": "neutral"}),
    ]
    scores = score(gold, answers)
    assert scores["detection_f1"] == pytest.approx(2 * 2 / (4 + 3))  # wifi counts as missed
    assert scores["detection_macro_f1"] == pytest.approx((1 + 0 + 0) / 3)
    assert scores["polarity_accuracy"] == 2 / 4  # on the gold aspects, detected or not
    assert scores["joint_accuracy"] == 1 / 5  # over the cells that are gold or detected
    assert scores["pair_f1"] == pytest.approx(2 * 1 / (4 + 3))
    assert scores["polarities"]["negative"] == {"f1": pytest.approx(2 / 3), "joint_f1": 0}
    assert sum(cell["count"] for cell in scores["confusion"]) == 5


def test_nothing_to_count_is_no_score():
    assert score([{}], [Answer({}, {})])["detection_f1"] is None


def test_labels_that_the_model_cannot_know_are_refused_and_case_is_ignored(tiny):
    assert (
        evaluate(tiny, [Example("1", "parking was easy", {"PARKING": "positive"})])["pair_f1"] == 1
    )
    with pytest.raises(InputError, match="share no aspect"):
        evaluate(tiny, [Example("1", "Text.", {"screen": "positive"})])
    with pytest.raises(InputError, match="no labels"):
        evaluate(tiny, [Example("1", "Text.")])
