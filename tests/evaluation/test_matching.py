import pytest

from absa_demo import Example, LabelChoices, evaluate
from absa_demo.evaluation.evaluate import examine
from absa_demo.evaluation.matching import match_aspects
from tests.support.examples import PIZZA


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Food", "food"),
        ("General", "anecdotes/miscellaneous"),
        ("drinks prices", "DRINKS#PRICES"),
        ("Service: overall", "SERVICE#GENERAL"),
        ("parking", None),
    ],
)
def test_an_aspect_is_matched_however_it_is_spelled(name, meant):
    known = ["food", "anecdotes/miscellaneous", "DRINKS#PRICES", "SERVICE#GENERAL"]
    assert match_aspects([name], known).get(name) == meant


def test_an_exact_name_goes_before_the_pages():
    assert match_aspects(["general"], ["anecdotes/miscellaneous", "General"]) == {
        "general": "General"
    }


@pytest.mark.parametrize(
    ("praise", "complaint"), [("Positive", "NEG"), (1, -1), ("positivo", "very_negative")]
)
def test_polarities_are_cleaned_or_matched_by_side(analyzer, praise, complaint):
    scores = evaluate(analyzer, [Example("1", PIZZA, {"Food": praise, "service": complaint})])
    assert scores["pair_f1"] == scores["polarity_accuracy"] == 1


def test_a_side_that_the_user_gives_counts_in_scoring(analyzer):
    examples = [Example("1", PIZZA, {"food": "yum", "service": "negative"})]
    assert "count as wrong: yum (1)" in evaluate(analyzer, examples)["notes"][0]
    assert evaluate(analyzer, examples, choices=LabelChoices(sides={"yum": "good"}))["pair_f1"] == 1


def test_labels_of_aspects_that_the_model_lacks_are_counted_in_a_note(analyzer):
    scores = evaluate(analyzer, [Example("1", PIZZA, {"food": "positive", "wifi": "negative"})])
    assert scores["notes"] == ["Labels of aspects that the model lacks count as missed: wifi (1)."]


def test_an_unjudged_aspect_is_no_false_positive(analyzer):
    example = Example("1", PIZZA, {"food": "positive"}, unjudged=frozenset({"Service"}))
    found = examine(analyzer, [example])
    assert (found.scores["detection_f1"], found.mistakes) == (1, [])


def test_of_several_files_only_the_test_file_is_scored(analyzer, write):
    header = "text,aspect,polarity\n"
    train = write("train.csv", f"{header}Good pie.,food,positive\nBad pie.,food,negative\n")
    test = write("test.csv", f"{header}Rude host.,service,negative\n")
    assert evaluate(analyzer, [train, test])["texts"] == 1
