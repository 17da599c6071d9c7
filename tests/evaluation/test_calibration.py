import random
from dataclasses import replace

import pytest

from absa_demo import Analyzer, Example, evaluate
from absa_demo.data.sample import sample_reviews
from absa_demo.evaluation.calibration import calibration_error
from absa_demo.evaluation.evaluate import calibrate


def test_the_error_weighs_each_bin_by_its_count():
    assert calibration_error([(0.1, 0.1, 30), (0.9, 0.5, 10)]) == pytest.approx(0.1)
    assert calibration_error([]) is None


def test_an_overconfident_model_is_brought_back_and_detects_the_same(analyzer):
    """The labels are drawn from the model's own probabilities, so those are the true ones."""
    chooser = random.Random(0)
    reviews = analyzer.predict(sample_reviews().frame["review"])
    texts = [review.text[s.start : s.end] for review in reviews for s in review.sentences]
    examples = [
        Example(
            str(number),
            prediction.text,
            {
                r.aspect: chooser.choices(list(r.sentiment), list(r.sentiment.values()))[0]
                for r in prediction.aspects
                if chooser.random() < r.probability
            },
        )
        for number, prediction in enumerate(analyzer.predict(texts) * 4)
    ]
    true = analyzer.config.temperatures
    config = replace(analyzer.config, temperatures=(true[0] / 2, true[1] / 3), threshold=0.2)
    cocky = Analyzer(replace(analyzer.checkpoint, config=config), "cocky", "cpu")
    mended = Analyzer(calibrate(cocky, examples), "mended", "cpu")
    assert mended.config.temperatures == pytest.approx(true, rel=0.12)
    before, after = evaluate(cocky, examples), evaluate(mended, examples)
    assert after["detection_ece"] < before["detection_ece"] / 2
    assert after["polarity_ece"] < before["polarity_ece"] / 2
    assert after["pair_f1"] == pytest.approx(before["pair_f1"], abs=0.002)


def test_a_few_labels_change_nothing(analyzer):
    few = [Example("1", "The soup was tasty.", {"food": "negative"})]
    assert calibrate(analyzer, few).config == analyzer.config
