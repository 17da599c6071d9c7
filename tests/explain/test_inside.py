"""The heatmap, a word's removal and the diagrams' values, against plain predictions."""

import pytest

from absa_demo.explain.attention import MAX_ASPECTS, MAX_WORDS, heatmap, parts, trace
from absa_demo.explain.verdicts import remove_word
from absa_demo.text.names import aspects_under, by_entity
from tests.support.examples import PIZZA


def test_the_heatmaps_parts_hold_every_word_once_with_its_weights(analyzer):
    [prediction] = analyzer.predict(f"Cheap wine. {PIZZA} The {'very ' * 60}rude host. Nice patio.")
    words, weights = prediction.attention().values()
    maps = [heatmap(prediction, part) for part in parts(prediction)]
    assert [len(each.columns) <= MAX_WORDS for each in maps] == [True] * 5
    assert [c.start for each in maps for c in each.columns] == [word["start"] for word in words]
    rows = [row for each in maps for row in each.rows if row.aspect == "price"]
    assert [w for row in rows for w in row.weights["shared"]] == weights["price"]["shared"]
    wine = prediction.sentences[0].polarity(analyzer.aspects.index("price"))
    assert rows[0].polarities[:4] == [wine] * 3 + [None]


def test_many_aspects_are_bounded_and_grouped_by_entity(bundled):
    laptops = bundled("joint-laptops")
    [prediction] = laptops.predict("The battery lasts all day.", threshold=1e-9)
    mouse = aspects_under("MOUSE#", laptops.aspects)
    assert sorted(mouse) == sorted(a for a in laptops.aspects if a.startswith("MOUSE#"))
    rows = [row.aspect for row in heatmap(prediction, parts(prediction)[0], first=mouse).rows]
    assert (len(rows), set(rows[: len(mouse)])) == (MAX_ASPECTS, set(mouse))
    assert rows[len(mouse)] == prediction.detected[0].aspect
    assert by_entity(["C#", "F#", "food"]) == {}


def test_a_removal_is_the_answer_to_the_sentence_without_the_word(analyzer):
    text = "Cheap wine. The soup was not good."
    [prediction] = analyzer.predict(text)
    [without] = analyzer.predict("The soup was good.")
    removal = remove_word(analyzer, prediction, text.index("not"))
    assert {e.after.aspect: e.after.probability for e in removal.effects} == pytest.approx(
        {result.aspect: result.probability for result in without.aspects}, abs=1e-4
    )
    food = removal.effects[0]
    assert (food.before.polarity, food.after.polarity) == ("negative", "positive")
    assert food.attention["sentiment"] == prediction.attention()["weights"]["food"]["sentiment"][6]
    assert remove_word(analyzer, prediction, 1) is None
    [alone] = analyzer.predict("Delicious")
    assert not any(effect.after.detected for effect in remove_word(analyzer, alone, 0).effects)


def test_a_trace_takes_the_sentence_where_its_aspect_is_likeliest(analyzer):
    [prediction] = analyzer.predict("Delicious pizza. The waiter was rude.")
    service = trace(prediction, "service")
    assert service.text == "The waiter was rude."
    assert service.strongest("aspect", 1)[0][0] in ("waiter", "rude")
    assert prediction.info.aspects[trace(prediction, None).aspect] == prediction.detected[0].aspect
