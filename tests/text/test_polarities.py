from array import array

import pytest

from absa_demo.inference.prediction import Prediction, Sentence
from absa_demo.schema import ModelInfo
from absa_demo.text.polarities import guess_sides


@pytest.mark.parametrize(
    "sides",
    [
        {"positive": 1, "neutral": 0, "negative": -1, "conflict": 0},
        {"1": 1, "0": 0, "-1": -1},
        {"+2": 1, "1.0": 1, "-2": -1},
        {"0": -1, "1": 1},
        {"1": -1, "2": -1, "3": 0, "4": 1, "5": 1},
        {"1 star": -1, "5 stars": 1},
        {"very_positive": 1, "Somewhat Negative": -1, "neither good nor bad": 0},
        {"positivo": 1, "neutro": 0, "négatif": -1, "negatief": -1, "Нейтральный": 0},
        {"正面": 1, "负面": -1, "긍정": 1, "ネガティブ": -1, "++": 1, "-": -1},
        {"satisfied": 1, "very dissatisfied": -1, "not satisfied": None},
        {"0": None, "1": None, "2": None},
        {"urgent": None, "possible": None},
    ],
)
def test_sides_are_guessed_from_names_or_left_to_be_asked(sides):
    assert guess_sides(sides) == sides


@pytest.mark.parametrize(
    ("said", "verdict", "side"),
    [
        (["positive", "very_positive", "very_positive"], "very_positive", 1),
        (["neutro", "-1"], "-1", -1),
        (["neutro", "neutro"], "neutro", 0),
        (["very_positive", "-1"], "mixed", 0),
        (["positive", "conflict"], "mixed", 0),
        (["urgent", "routine"], "mixed", 0),
    ],
)
def test_sentences_on_one_side_agree(said, verdict, side):
    names = tuple(dict.fromkeys(said))
    info = ModelInfo(("bed",), names, (), sides=guess_sides(names))
    sentences = tuple(
        Sentence(
            info,
            starts=array("i", [0]),
            ends=array("i", [3]),
            probabilities=array("f", [1]),
            sentiments=array("f", [name == polarity for name in names]),
            attentions=array("f"),
        )
        for polarity in said
    )
    [result] = Prediction("Bed", sentences, info, threshold=0.5).detected
    assert (result.polarity, info.side(result.polarity)) == (verdict, side)


def test_a_model_says_so_when_its_polarities_have_no_known_side():
    codes = ("0", "1", "2")
    [note] = ModelInfo(("food",), codes, ("aspect",), sides=guess_sides(codes)).lacks()
    assert "0, 1, 2 are good or bad" in note
    assert not ModelInfo(("food",), codes, ("aspect",), sides={"0": -1, "1": 0, "2": 1}).lacks()
