"""The recipe of the any-aspect models: what it leaves out, how it labels, and that it resumes."""

import gzip
import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from absa_demo.text.tokens import fingerprint
from recipes.any_aspect import __main__ as recipe
from recipes.any_aspect import batches, scoring, sentences, sets, training, written
from recipes.any_aspect.reading import read_set
from recipes.any_aspect.sets import LabelledSet
from recipes.any_aspect.topics import find_cues, topics
from tests.support.examples import BASE_ID

STAGES = (recipe.WITHOUT_HOTELS, recipe.WITH_HOTELS, recipe.MULTILINGUAL)
GADGETS = LabelledSet("gadgets", "device", {"battery": "^battery", "screen": "^disp"}, reviews=True)


def row(text, *terms):
    return {"split": "train", "text": text, "labels": {}, "terms": terms}


@pytest.fixture
def small_data(tmp_path, monkeypatch):
    """A set of three reviews, one of whose sentences is also a test text."""
    rows = [
        row(
            "The battery is great. The case feels flimsy.",
            ["battery", "BATTERY#GENERAL", "positive", "great"],
            ["case", "LAPTOP#GENERAL", "negative", "flimsy"],
        ),
        row("A dim panel. KEEP this one out!", ["panel", "DISPLAY#QUALITY", "negative", "dim"]),
        row("I used it in a hotel."),
    ]
    (tmp_path / "domains").mkdir()
    for name, lines in {"gadgets": rows, "secret": [row("Keep this one out.")]}.items():
        content = "\n".join(map(json.dumps, lines)).encode()
        (tmp_path / "domains" / f"{name}.jsonl.gz").write_bytes(gzip.compress(content))
    monkeypatch.setattr(sentences, "_NEVER_TRAINED", ("secret",))
    monkeypatch.setattr(sentences, "_TESTED_IN_PART", ())
    return tmp_path


def test_reviews_become_labelled_sentences_without_test_text_or_hotels(small_data):
    battery, case, panel = sentences.training_sentences(small_data, [GADGETS])["gadgets"]
    assert battery.topics == {"battery": sentences.Mention("positive", {1}, {3})}
    assert battery.absent == {"screen"}
    # The catch-all category gives no topic, and the cue "flimsy" gives two.
    assert case.topics.keys() == {"quality", "durability"}
    assert case.terms["case"].polarity == "negative"
    assert panel.words == ("a", "dim", "panel", ".")


def test_a_cue_is_a_whole_word_a_phrase_or_a_stem():
    assert find_cues(["it", "fell", "apart", "overheating"])["durability"] == {1, 2}
    assert "overheating" in find_cues(["overheated"])
    assert "ports" not in find_cues(["portion"])


def test_every_category_is_a_topic_of_its_stage():
    for stage in STAGES:
        kinds = {each.kind for each in stage.sets}
        assert all(topics()[name].kinds & kinds for each in stage.sets for name in each.categories)


def test_whole_families_stay_out_of_training():
    unmet = ("oposum", "oats-coursera", "edurabsa", "mooc", "book", "oats-food", "grocery")
    unmet += ("disapere", "television", "dimabsa-restaurant", "-nl", "-ja")
    assert not [s.name for t in STAGES for s in t.sets if any(word in s.name for word in unmet)]
    assert not [each.name for each in recipe.WITHOUT_HOTELS.sets if "hotel" in each.name]


def test_no_test_or_validation_text_is_trained_on(data, monkeypatch):
    # The labels take a minute, and only the words matter here.
    monkeypatch.setattr(sentences, "_label", lambda words, *_: SimpleNamespace(words=words))
    scored = [scoring.hotels(data), scoring.restaurants(data)]
    scored += [*scoring.products(data).values(), *scoring.validation_sets(data).values()]
    texts = [example.text for each in scored for example in each.examples]
    texts += [text.text for text in read_set(data, "dimabsa-restaurant")]
    for name in ("memd-restaurants", "gerest-restaurant-de", "bdci18-cars-zh"):
        texts += [text.text for text in read_set(data, name) if text.split == "test"]
    trained = sentences.training_sentences(data, recipe.MULTILINGUAL.sets)
    assert {each.name for each in sets.TRAINING + sets.HOTEL_TRAINING} <= trained.keys()
    prints = {fingerprint("".join(s.words)) for found in trained.values() for s in found}
    assert len(prints) > 100_000
    assert not prints & set(map(fingerprint, texts))


def test_an_interrupted_stage_goes_on_to_the_same_weights(small_data, hub, offer_base, monkeypatch):
    offer_base()
    monkeypatch.setattr(training, "_SNAPSHOT_STEPS", 2)
    monkeypatch.setattr(training, "_BATCH_SENTENCES", 4)
    stage = replace(recipe.WITHOUT_HOTELS, sets=[GADGETS], sentences=20)
    config = recipe.new_config(BASE_ID, rank=2)
    whole = training.train_once(small_data / "whole", small_data, stage, config)
    ask, steps = batches.Questions.ask, []

    def ask_until_interrupted(*arguments):
        steps.append(arguments)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return ask(*arguments)

    monkeypatch.setattr(batches.Questions, "ask", ask_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        training.train_once(small_data / "resumed", small_data, stage, config)
    resumed = training.train_once(small_data / "resumed", small_data, stage, config)
    assert len(steps) == 4 + 3
    assert resumed.files("model") == whole.files("model")


def test_written_domains_put_their_terms_into_real_sentences_and_hold_no_lodging(small_data):
    real = sentences.training_sentences(small_data, [GADGETS])["gadgets"]
    whole = replace(real[0], words=("great", "product", "."), topics={}, terms={})
    kinds = {kind: [*real, whole] for kind in "abcde"}
    made = written.written_sentences(kinds)
    filled = next(s for s in made if s.words[-3:] == ("is", "great", ".") and s.topics)
    [(topic, mention)] = filled.topics.items()
    assert [filled.words[at] for at in mention.opinion_words] == ["great"]
    assert (mention.polarity, topic in filled.absent, bool(filled.absent)) == (
        "positive",
        False,
        True,
    )
    assert any(s.words == ("great", "gym", ".") and not s.topics for s in made)
    assert not {"hotel", "hostel", "motel"} & {word for s in made for word in s.words}
