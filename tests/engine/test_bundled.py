"""The bundled models on real data, through the public functions."""

import pytest
from huggingface_hub import ModelCard

from absa_demo import Analyzer, analyze, evaluate, read_examples
from absa_demo.engine.locate import bundled_models
from benchmarks.yelp_words import shared_with_paper
from tests.support.examples import PIZZA, verdicts


@pytest.mark.parametrize(
    ("name", "floors"),
    [
        ("as-capsules-restaurants", (0.886, 0.84, 0.681)),
        ("joint-restaurants", (0.865, 0.815, 0.64)),
    ],
)
def test_the_restaurant_models_reach_their_floors(data, name, floors):
    model = Analyzer.from_pretrained(name)
    scores = evaluate(model, read_examples(data / "restaurants-2014/test.xml"))
    metrics = ("detection_f1", "polarity_accuracy", "joint_accuracy")
    for metric, floor in zip(metrics, floors, strict=True):
        assert scores[metric] >= floor
    assert verdicts(model, PIZZA) == {"food": "positive", "service": "negative"}


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("as-capsules-restaurants", "restaurants-2014"),
        ("joint-restaurants", "restaurants-2014"),
        ("joint-laptops", "laptops-2016-reviews"),
        ("joint-cameras-zh", "cameras-2016-zh"),
        ("joint-phones-zh", "phones-2016-zh"),
    ],
)
def test_a_card_states_what_the_model_scores(data, name, folder):
    model = Analyzer.from_pretrained(name)
    stated = next(iter(model.config.provenance.scores.values()))
    scores = evaluate(model, read_examples(data / folder / "test.xml"))
    assert {metric: scores[metric] for metric in stated} == pytest.approx(stated, abs=0.003)
    assert ModelCard.load(bundled_models()[name] / "README.md").data.eval_results


@pytest.mark.parametrize("name", bundled_models())
def test_a_model_finds_aspects_in_its_own_examples(name):
    model = Analyzer.from_pretrained(name)
    predictions = model.predict(model.config.provenance.examples)
    assert len(predictions) >= 3
    assert all(prediction.detected and not prediction.notes for prediction in predictions)


def test_chinese_is_lit_by_the_word():
    [prediction] = Analyzer.from_pretrained("joint-phones-zh").predict("屏幕很清晰。")
    display = prediction.detected[0]
    assert (display.aspect.split("#")[0], display.polarity) == ("DISPLAY", "positive")
    assert display.aspect_words[0].word in ("屏幕", "清晰")


def test_the_checkpoints_keep_to_their_budget():
    files = [path for folder in bundled_models().values() for path in folder.iterdir()]
    assert sum(path.stat().st_size for path in files) < 45e6  # 10 MB more are kept for adapters


def test_the_words_of_yelp_reviews_overlap_with_the_papers(data, analyzer):
    analysis = analyze(analyzer, data / "exports/yelp-restaurants.json")
    assert shared_with_paper(analysis) >= 40
    rare = analysis.words("food", rank="mean", top=20)
    assert (~rare["seen"]).sum() >= 5
