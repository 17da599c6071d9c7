"""Every example in the Analyze tab gives the answer that a reader expects."""

from functools import cache

import pytest

from absa_demo.analysis.auto import pick
from absa_demo.aspects.named import ready_lists
from absa_demo.checkpoint.locate import DEFAULT_MODEL, bundled_configs, bundled_models
from absa_demo.ui.analyze.review import OTHER_KINDS, own_examples

SIGNS = {"+": "positive", "-": "negative", "=": "neutral", "~": "mixed"}
GENERAL = "anecdotes/miscellaneous"
# By how each text opens. A reader would accept a verdict that ends in "?", or do without it.
EXPECTED = {
    "The pizza": "+food; -service",
    "Cheap wine": "+price; +ambience; +food?",
    "The terrine": "+food; -price",
    "We came": f"~food; +service; -ambience; ={GENERAL}?; +{GENERAL}?",
    "La paella": "+food; -service",
    "Gezellige": "+ambience; -food",
    "Очень вкусный": "+food; -price",
    "Yemekler": "+food; -service",
    "The screen is gorgeous": "+DISPLAY#QUALITY; +BATTERY#OPERATION_PERFORMANCE; +DISPLAY#GENERAL?",
    "Fast, light": "+LAPTOP#OPERATION_PERFORMANCE; +LAPTOP#DESIGN_FEATURES; +LAPTOP#PRICE; "
    "+LAPTOP#GENERAL?",
    "It crashed": "-SUPPORT#QUALITY; -LAPTOP#OPERATION_PERFORMANCE",
    "画质": "+PHOTO#QUALITY; -BATTERY#OPERATION_PERFORMANCE",
    "对焦": "+FOCUS#OPERATION_PERFORMANCE",
    "性价比": "+CAMERA#PRICE",
    "屏幕": "+DISPLAY#QUALITY; -BATTERY#QUALITY",
    "拍照": "+MULTIMEDIA_DEVICES#OPERATION_PERFORMANCE",
    "信号": "-PHONE#CONNECTIVITY",
    "The lamp": "+appearance; -delivery",
    "Die Lampe": "+appearance; -delivery",
    "Easy to use": "+ease of use; -price",
    "Es muy": "+ease of use; -price",
    "外观": "+appearance; -price",
    "It stopped": "-customer service; -reliability; -quality?",
    # Those of the ready lists.
    "The bed": "+bed; -staff; +room?",
    "The app": "+ease of use; -crashes and bugs; -login?",
    "The cabin crew": "+staff; -punctuality",
    "The doctor": "+doctors; -appointments; -waiting time?; +communication?; +treatment?",
}


def check(model, text):
    [written] = (answer for opening, answer in EXPECTED.items() if text.startswith(opening))
    verdicts = {(v[1:].removesuffix("?"), SIGNS[v[0]]): v[-1] != "?" for v in written.split("; ")}
    found = {(result.aspect, result.polarity) for result in model.predict(text)[0].detected}
    assert {verdict for verdict, is_needed in verdicts.items() if is_needed} <= found, text
    assert found <= set(verdicts), text


@pytest.mark.parametrize("name", bundled_models())
def test_a_models_own_examples(bundled, name):
    model = bundled(name)
    for _, text in own_examples(model.config):
        check(model, text)


def test_the_page_picks_the_right_aspects_for_its_examples(bundled):
    load = cache(bundled)
    restaurants = [(None, text) for _, text in own_examples(bundled_configs()[DEFAULT_MODEL])]
    for kind, text in [*restaurants, *((k, ready_lists()[k].example) for k in OTHER_KINDS)]:
        picked = pick([text], load, prefer_small=True)
        assert (picked.aspects, picked.obstacle) == (kind, ""), text
        check(picked.analyzer(load), text)


@pytest.mark.xfail(reason="a known miss: it finds the appearance only in a sentence of its own")
def test_mild_german_praise_beside_a_complaint(bundled):
    text = "Die Lampe sieht toll aus, aber die Lieferung hat drei Wochen gedauert."
    check(bundled("any-aspect-multilingual"), text)
