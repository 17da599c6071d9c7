"""Updating a model from a few labels."""

import json
import random
from dataclasses import replace

import pytest

from absa_demo import Analyzer, Example, InputError, evaluate, read_examples, train
from absa_demo.aspects.named import FIRST_PASS
from absa_demo.checkpoint.weights import build_network
from benchmarks.papers.protocols import as_published
from recipes.any_aspect.scoring import named_set
from recipes.any_aspect.sets import VALIDATION
from tests.support.examples import NAMED, TINY, as_xml, numbers, parking_and_soup, verdicts

FEW = parking_and_soup()[::8]


@pytest.fixture
def named(hub, offer_base):
    offer_base()
    return Analyzer.from_pretrained(NAMED, device="cpu")


def test_ten_sentences_make_an_ordinary_checkpoint_with_the_files_aspects(
    named, command, write, tmp_path
):
    before = numbers(named.predict("Parking was easy.")[0])
    adapted = train(FEW, tmp_path / "adapted", start_from=named)
    assert (len(FEW), set(adapted.aspects)) == (10, {"parking", "food"})
    assert numbers(named.predict("Parking was easy.")[0]) == before
    loaded = Analyzer.from_pretrained(tmp_path / "adapted", device="cpu")
    assert numbers(loaded.predict("Soup.")[0]) == numbers(adapted.predict("Soup.")[0])
    assert loaded.checkpoint.vocabulary == named.checkpoint.vocabulary

    labels = write("labels.xml", as_xml(FEW))
    status, output, _ = command(
        "train", labels, "--start-from", NAMED, "--output", tmp_path / "a", "--json"
    )
    assert (status, json.loads(output)["texts"]) == (0, 1)  # never scored on trained texts
    assert FIRST_PASS not in command("predict", "Soup.", "--model", tmp_path / "a")[2]
    with pytest.raises(InputError, match="at least 10 labelled texts"):
        train(FEW[:9], start_from=named)


def test_an_adapted_aspect_keeps_what_it_learned_in_another_list(named):
    adapted = train(FEW, start_from=named)
    wider = adapted.with_aspects(["noise", "food"])

    def food(model):
        return next(
            r.probability for r in model.predict("The soup.")[0].aspects if r.aspect == "food"
        )

    assert food(wider) == pytest.approx(food(adapted), abs=1e-5)
    assert food(named.with_aspects(["food"])) != pytest.approx(food(adapted), abs=1e-3)
    assert (wider.config.learned, wider.config.is_first_pass) == (("food",), True)
    assert adapted.with_aspects(["food: bread"]).config.learned == ()


def test_an_update_leaves_what_the_model_says_of_complaints_as_it_was(named):
    architecture = replace(named.config.architecture, meaning_width=8)
    config = replace(named.config, architecture=architecture)
    network = build_network(config, named.checkpoint.vocabulary).requires_grad_(False)
    network.encoder.adapter = named.checkpoint.network.encoder.adapter
    model = Analyzer(replace(named.checkpoint, config=config, network=network), "reader", "cpu")
    model = model.with_aspects(["parking", "food"])
    before, after = (
        m.predict("Parking was awful.")[0] for m in (model, train(FEW, start_from=model))
    )
    assert before.sentences[0].meaning is not None
    assert after.sentences[0].meaning == before.sentences[0].meaning
    assert numbers(after) != numbers(before)


def test_a_hundred_labels_of_an_unseen_domain_raise_its_scores(data, bundled):
    names, examples = named_set(data, "oats-coursera", VALIDATION["oats-coursera"])
    drawn = random.Random(0).sample(examples, 500)
    model = bundled("any-aspect").with_aspects(names)
    before, after = (
        evaluate(m, drawn[100:]) for m in (model, train(drawn[:100], start_from=model))
    )
    assert after["detection_f1"] > before["detection_f1"] + 0.15
    assert after["pair_f1"] > before["pair_f1"] + 0.12


def test_corrections_of_service_hold_and_the_default_forgets_under_a_point(data, analyzer):
    examples = [e for e in read_examples(data / "mams/val.xml") if "staff" in e.labels][:80]
    stated = [replace(e, labels={"service": e.labels["staff"]}) for e in examples]
    wrong = [e for e in stated if verdicts(analyzer, e.text).get("service") != e.labels["service"]]
    corrected = train(wrong[:20], start_from=analyzer, keep_aspects=True)
    assert corrected.aspects == analyzer.aspects
    assert [verdicts(corrected, e.text).get("service") for e in wrong[:20]] == [
        e.labels["service"] for e in wrong[:20]
    ]
    test = as_published(read_examples(data / "restaurants-2014/test.xml"))
    assert evaluate(corrected, test)["pair_f1"] > evaluate(analyzer, test)["pair_f1"] - 0.01


def test_a_file_of_corrections_can_deny_an_aspect_and_says_nothing_of_others(tiny, write):
    text = "Parking was easy."
    rows = f"text,aspect,polarity\n{text},Parking,absent\nThe soup was bland.,food,positive\n"
    corrected = train(write("fixes.csv", rows), start_from=tiny, keep_aspects=True)
    assert "parking" in verdicts(tiny, text)
    assert "parking" not in verdicts(corrected, text)
    assert verdicts(corrected, "The soup was bland.") == {"food": "positive"}


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ({"wine": "positive"}, {"start_from": TINY}, "no aspect 'wine'"),
        ({"food": "spicy"}, {"start_from": TINY}, "no polarity 'spicy'"),
        ({"food": "positive"}, {}, "--start-from"),
    ],
)
@pytest.mark.filterwarnings("ignore:Is each of these polarities")
def test_a_correction_that_the_model_cannot_take_is_explained(labels, options, message):
    with pytest.raises(InputError, match=message):
        train([Example("1", "The soup.", labels)], keep_aspects=True, **options)
