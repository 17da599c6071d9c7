"""The JSON that is written from the arrays, against that of the dictionaries."""

import json
from dataclasses import replace

import pytest

from absa_demo.analysis import lines
from absa_demo.analysis.predictions import ReviewPrediction
from absa_demo.data.files.export import to_json
from absa_demo.data.sample import sample_reviews
from absa_demo.schema import NO_POLARITY

ODD = [
    "",
    "Great!",
    "! ? , ; : - pizza",
    "zzzq zzzq zzzq zzzq zzzq zzzq",
    'The "crème" wasn&#39;t 100% \\ fresh, %b said our rude waiter 😡',
    "The soup was cold and far too salty. " * 3,
]


def written(predictions, **options):
    reviews = [ReviewPrediction(each, []) for each in predictions]
    return list(lines.json_lines(reviews, **{"brief": False, "attention": False} | options))


@pytest.fixture(scope="module")
def predictions(analyzer):
    return analyzer.predict([*ODD, *sample_reviews().frame["review"]])


@pytest.mark.parametrize("threshold", [0.01, 0.5, 1])
def test_every_byte_is_the_same(predictions, threshold, monkeypatch):
    monkeypatch.setattr(lines, "_AT_ONCE", 300)
    judged = [each.with_threshold(threshold) for each in predictions]
    assert written(judged) == [to_json(each.to_dict()) + b"\n" for each in judged]


@pytest.mark.parametrize(
    "change",
    [
        {"aspects": ('a "b"', "%b", "é", "100%", "\\"), "polarities": ("50%", '"', "好", "%d")},
        {"detects": False},
        {"polarities": (NO_POLARITY,)},
        {"attentions": ("aspect",)},
    ],
)
def test_other_kinds_of_model_get_the_same_too(predictions, change):
    own = predictions[0].info
    info = replace(own, **{k: v[: len(getattr(own, k))] if v else v for k, v in change.items()})
    changed = [
        replace(each, info=info, sentences=tuple(replace(s, info=info) for s in each.sentences))
        for each in predictions[:20]
    ]
    assert written(changed) == [to_json(each.to_dict()) + b"\n" for each in changed]


def test_half_an_emoji_and_the_attention_are_kept(analyzer):
    [found] = analyzer.predict("The pizza was great and the wine was fine \ud83d too")
    [line] = written([found], attention=True)
    assert json.loads(line) == found.to_dict() | {"attention": found.attention()}
