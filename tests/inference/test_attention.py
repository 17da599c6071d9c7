"""All of a Prediction's weights: in Python, from the command, and in a notebook."""

import json

import pytest

from tests.support.examples import MARKUP, PIZZA

TEXT = f"{PIZZA} Cheap wine."


def test_attention_has_every_word_for_every_aspect_and_agrees_with_the_result(analyzer):
    [prediction] = analyzer.predict(TEXT)
    words, weights = prediction.attention().values()
    assert "".join(word["word"] for word in words) == TEXT.replace(" ", "")
    assert list(weights) == list(analyzer.aspects)
    for attentions in weights.values():
        assert list(attentions) == ["aspect", "sentiment", "shared"]
        for row in attentions.values():
            second = [w for word, w in zip(words, row, strict=True) if word["sentence"] == 1]
            assert (sum(row), sum(second)) == pytest.approx((2, 1), abs=1e-4)
    service = next(result for result in prediction.aspects if result.aspect == "service")
    for name, listed in (("aspect", service.aspect_words), ("sentiment", service.sentiment_words)):
        at = [word["start"] for word in words].index(listed[0].start)
        assert weights["service"][name][at] * service.probability == pytest.approx(listed[0].weight)
    assert analyzer.predict("")[0].attention()["words"] == []


def test_the_command_gives_the_same_weights(command, analyzer):
    expected = analyzer.predict(TEXT)[0].attention()
    found = json.loads(command("predict", TEXT, "--json", "--attention")[1])["attention"]
    assert found["words"] == expected["words"]
    row = expected["weights"]["food"]["shared"]
    assert found["weights"]["food"]["shared"] == pytest.approx(row, abs=1e-4)
    assert "attention" not in json.loads(command("predict", TEXT, "--json")[1])
    shared = command("predict", TEXT, "--attention")[1].split("shared attention")[1].splitlines()
    assert shared[2].split()[:2] == ["pizza", f"{row[1]:.3f}"]
    status, _, errors = command("predict", "--file", "reviews.csv", "--attention")
    assert (status, "needs --json" in errors) == (1, True)


def test_a_prediction_draws_itself_and_markup_stays_text(analyzer):
    drawn = analyzer.predict(f"{PIZZA} {MARKUP}")[0]._repr_html_()
    assert "<b>service</b>" in drawn
    assert ">waiter</span>" in drawn
    assert "&lt;img" in drawn
    assert "<img" not in drawn
    assert "No aspect was detected." in analyzer.predict("")[0]._repr_html_()
