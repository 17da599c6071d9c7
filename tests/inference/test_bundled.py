"""The bundled models on real data, through the public functions."""

import subprocess

import pytest
from huggingface_hub import ModelCard

from absa_demo import Analyzer, analyze, evaluate, read_examples
from absa_demo.aspects.named import ready_lists
from absa_demo.checkpoint.locate import bundled_models
from absa_demo.text.tokens import word_keys
from benchmarks.papers.protocols import as_published
from benchmarks.papers.yelp_words import shared_with_paper
from benchmarks.rare_words import DOMAINS, found_share
from benchmarks.trust.faithfulness import removal_drops
from benchmarks.trust.toughness import complaint_shares, mixed_pass_rate, with_slips
from recipes.any_aspect import scoring
from tests.support.examples import PIZZA, verdicts

RESTAURANTS = "restaurants-2014"
FLOORS = {
    "as-capsules-restaurants": (0.905, 0.893, 0.75),
    "joint-restaurants": (0.865, 0.815, 0.64),
    "accurate-restaurants": (0.913, 0.92, 0.785),
    "multilingual-restaurants": (0.88, 0.875, 0.705),
    "joint-laptops": (0.61, 0.755, 0.335),
    "joint-cameras-zh": (0.38, 0.83, 0.195),
    "joint-phones-zh": (0.225, 0.75, 0.1),
}
# For the models that take names: detection F1 and pair F1, on SemEval-2014 and on OpoSum.
NAMED_FLOORS = {
    "any-aspect": ((0.885, 0.79), (0.60, 0.44)),
    "any-aspect-multilingual": ((0.845, 0.76), (0.56, 0.40)),
}
OTHER_SETS = {
    "joint-laptops": "laptops-2016-reviews",
    "joint-cameras-zh": "cameras-2016-zh",
    "joint-phones-zh": "phones-2016-zh",
}


@pytest.fixture
def in_float32(monkeypatch):
    """Cards state the reference runtime's scores."""
    monkeypatch.setenv("ABSA_DEMO_RUNTIME", "torch")


def test_every_bundled_model_has_floors():
    assert FLOORS.keys() | NAMED_FLOORS.keys() == bundled_models().keys()


@pytest.mark.usefixtures("in_float32")
@pytest.mark.parametrize("name", FLOORS)
def test_a_model_scores_what_its_card_states_and_reaches_its_floors(data, bundled, name):
    model = bundled(name)
    stated = next(iter(model.config.provenance.scores.values()))
    test = read_examples(data / OTHER_SETS.get(name, RESTAURANTS) / "test.xml")
    scores = evaluate(model, as_published(test))
    assert {metric: scores[metric] for metric in stated} == pytest.approx(stated, abs=0.003)
    assert ModelCard.load(bundled_models()[name] / "README.md").data.eval_results
    metrics = ("detection_f1", "polarity_accuracy", "joint_accuracy")
    for metric, floor in zip(metrics, FLOORS[name], strict=True):
        assert scores[metric] >= floor
    if name not in OTHER_SETS:
        assert scores["detection_ece"] <= 0.03
        assert scores["polarity_ece"] <= 0.05
        assert verdicts(model, PIZZA) == {"food": "positive", "service": "negative"}


@pytest.mark.usefixtures("in_float32")
@pytest.mark.parametrize("name", NAMED_FLOORS)
def test_from_names_alone_a_model_scores_what_its_card_states_and_reaches_its_floors(
    data, bundled, name
):
    model, folder = bundled(name), bundled_models()[name]
    tests = {"SemEval-2014": [scoring.restaurants(data)], "OpoSum": scoring.products(data).values()}
    for (title, sets), floors in zip(tests.items(), NAMED_FLOORS[name], strict=True):
        scores = scoring.mean_scores([each.examine(model) for each in sets])
        [stated] = [s for key, s in model.config.provenance.scores.items() if title in key]
        assert scores == pytest.approx(stated, abs=0.005)
        assert scores["detection_f1"] >= floors[0]
        assert scores["pair_f1"] >= floors[1]
    assert ModelCard.load(folder / "README.md").data.eval_results
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 4e6


@pytest.mark.parametrize("name", NAMED_FLOORS)
def test_named_aspects_are_told_apart_and_lit_on_the_right_words(bundled, name):
    model = bundled(name)
    gadget = model.with_aspects(["screen", "battery", "price"])
    [prediction] = gadget.predict("The screen is gorgeous, but the battery is terrible.")
    assert {
        r.aspect: (r.polarity, r.aspect_words[0].word, r.sentiment_words[0].word)
        for r in prediction.detected
    } == {
        "screen": ("positive", "screen", "gorgeous"),
        "battery": ("negative", "battery", "terrible"),
    }
    assert model.notes == gadget.notes == []
    assert len(model.with_aspects(["cost", "battery", "price"]).notes) == 1
    assert not [note for ready in ready_lists() for note in model.with_aspects(ready).notes]


@pytest.mark.parametrize("name", bundled_models())
def test_a_model_finds_aspects_in_its_own_examples_through_the_words_it_lights(bundled, name):
    model = bundled(name)
    examples = model.config.provenance.examples
    predictions = model.predict(examples)
    assert len(predictions) >= 3
    assert all(prediction.detected and not prediction.notes for prediction in predictions)
    most_attended, random_word, _ = removal_drops(model, examples * 5)
    assert most_attended > random_word


def test_the_default_holds_up_to_slips_and_finds_the_complaint_of_a_one_star_review(data, analyzer):
    test = as_published(read_examples(data / RESTAURANTS / "test.xml"))
    clean, mistyped = (evaluate(analyzer, each)["pair_f1"] for each in (test, with_slips(test)))
    assert mistyped >= clean - 0.02
    shares = complaint_shares(analyzer, data)
    assert shares[1] >= 0.95
    assert shares[5] <= 0.32


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We ordered khachapuri.", {"food": "neutral"}),
        ("The waiter was sooooo ruuuude.", {"service": "negative"}),
        ("Cold pizza and wings!", {"food": "negative"}),
        ("They forgot my garlic bread.", {"service": "negative"}),
        ("I wish the waitress were kinder.", {"service": "negative"}),
        ("Pasta 3/10, waiter 9/10", {"food": "negative", "service": "positive"}),
        ("The soup 👎🏾", {"food": "negative"}),
    ],
)
def test_the_default_reads_reviews_as_people_type_them(analyzer, text, expected):
    assert verdicts(analyzer, text) == expected


def test_the_default_lists_most_dishes_that_it_never_met_and_takes_no_waiter_for_one(
    data, analyzer
):
    assert found_share(analyzer, DOMAINS["dishes"], data, "test", rounds=3) >= 0.6
    assert verdicts(analyzer, "Our server Zorblat was rude.") == {"service": "negative"}


@pytest.mark.parametrize("name", OTHER_SETS)
def test_a_product_model_tells_whose_opinion_is_whose(bundled, name):
    assert mixed_pass_rate(bundled(name), name) >= 0.8


def test_the_multilingual_model_warns_of_a_language_that_it_never_met(bundled):
    [german] = bundled("multilingual-restaurants").predict("Das Essen war wirklich sehr lecker.")
    assert [(result.aspect, result.polarity) for result in german.detected] == [
        ("food", "positive")
    ]
    assert "German, and the model was not trained on it" in german.notes[0]


def test_chinese_is_lit_by_the_word():
    [prediction] = Analyzer.from_pretrained("joint-phones-zh").predict("屏幕很清晰。")
    display = prediction.detected[0]
    assert (display.aspect.split("#")[0], display.polarity) == ("DISPLAY", "positive")
    assert display.aspect_words[0].word in ("屏幕", "清晰")


def test_the_checkout_with_its_checkpoints_keeps_under_60_mib():
    root = bundled_models()["any-aspect"].parents[1]
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=root, capture_output=True, text=True)
    if listed.returncode:
        pytest.skip("not a git checkout")
    files = [root / name for name in listed.stdout.split("\0") if name]
    assert bundled_models()["any-aspect"] / "model.safetensors" in files
    assert sum(path.stat().st_size for path in files if path.exists()) < 60 * 2**20


def test_the_words_of_yelp_reviews_overlap_with_the_papers(data, analyzer):
    analysis = analyze(analyzer, data / "exports/yelp-restaurants.json")
    assert shared_with_paper(analysis) >= 40
    rare = analysis.words("food", rank="mean", top=20)
    # Not `seen`: the teacher's lessons hold most words, so novelty is against the labelled text.
    labelled = read_examples(data / RESTAURANTS / "train.xml")
    known = {key for example in labelled for key in word_keys(example.text)}
    assert len(set(rare["word"]) - known) >= 10
    unseen = analysis.words("food", rank="mean", top=100, unseen_only=True).set_index("word")
    assert unseen["weight"][["muffuletta", "etouffee", "spatzle", "galaktoboureko"]].min() >= 0.3
    without_vectors = {"doughssants", "flamenkutche", "scallabutt", "michelada"}
    assert {"muffuletta", *without_vectors} <= set(unseen.index[:20])
