"""The recipe of the any-aspect models: what it leaves out, how it labels, and that it resumes."""

import gzip
import json
import random
import re
from dataclasses import replace

import pytest
import torch

from absa_demo.text.tokens import fingerprint
from benchmarks.issues.sets import scored_sets
from recipes.any_aspect import __main__ as recipe
from recipes.any_aspect import (
    bank,
    batches,
    complaints,
    lessons,
    scoring,
    sentences,
    sets,
    stages,
    training,
    written,
)
from recipes.any_aspect.reading import read_set
from recipes.any_aspect.sets import LabelledSet
from recipes.any_aspect.topics import find_cues, topics
from tests.support.examples import BASE_ID

STAGES = [read for _, read, *_ in (*stages.ENGLISH, *stages.MULTILINGUAL)]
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


def gadgets(data):
    taken = sentences.held_out(data, [GADGETS])
    return sentences.training_sentences(data, [GADGETS], taken)["gadgets"]


def test_reviews_become_labelled_sentences_without_test_text_or_hotels(small_data):
    battery, case, panel = gadgets(small_data)
    assert battery.topics == {"battery": sentences.Mention("positive", {1}, {3})}
    assert battery.absent == {"screen"}
    # The catch-all category gives no topic, and the cue "flimsy" gives two.
    assert case.topics.keys() == {"quality", "durability"}
    assert case.terms["case"].polarity == "negative"
    assert panel.words == ("a", "dim", "panel", ".")
    assert [each.says.complaint for each in (battery, case, panel)] == [0, 1, 1]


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
    assert not [s.name for t in STAGES for s in t.sets if "roast" in s.name]
    domains = [domain.name for domain in (*bank.written_domains(), *bank.labelled_domains())]
    for _, read in stages.ENGLISH[: stages.WITHOUT_HOTELS]:
        names = [name for name in domains if not any(word in name for word in read.left_out)]
        names += [each.name for each in read.sets]
        assert len(names) > 100
        assert not [n for n in names if re.search(r"hotel|\bphone|book|course|teacher", n)]


def test_no_test_or_validation_text_is_trained_on(data, monkeypatch):
    # The labels take a minute, and only the words matter here.
    monkeypatch.setattr(sentences, "_label", lambda words, *_: sentences.Sentence(words))
    scored = [scoring.hotels(data), scoring.restaurants(data)]
    scored += [*scoring.products(data).values(), *scoring.validation_sets(data).values()]
    texts = [example.text for each in scored for example in each.examples]
    texts += [text.text for text in read_set(data, "dimabsa-restaurant")]
    for name in ("memd-restaurants", "gerest-restaurant-de", "bdci18-cars-zh"):
        texts += [text.text for text in read_set(data, name) if text.split == "test"]
    texts += [text for each in scored_sets(data).values() for text in each.texts]
    all_sets = STAGES[-1].sets
    trained = sentences.training_sentences(data, all_sets, sentences.held_out(data, all_sets))
    assert {each.name for each in sets.TRAINING + sets.HOTEL_SETS} <= trained.keys()
    prints = {fingerprint("".join(s.words)) for found in trained.values() for s in found}
    assert len(prints) > 100_000
    assert not prints & set(map(fingerprint, texts))


def test_an_interrupted_stage_goes_on_to_the_same_weights(small_data, hub, offer_base, monkeypatch):
    offer_base()
    monkeypatch.setattr(training, "_SNAPSHOT_STEPS", 2)
    monkeypatch.setattr(training, "_BATCH_SENTENCES", 4)
    config = recipe.new_config(BASE_ID, rank=2)
    says = sentences.Says(1, 0, 1, "", "Dim screen", torch.eye(config.vector_width)[0])

    def train(name):
        read = [replace(each, says=says) for each in gadgets(small_data)] * 6
        return training.train_once(small_data / name, stages.FIRST, config, lambda _: read)

    whole = train("whole")
    ask, steps = batches.Questions.ask, []

    def ask_until_interrupted(*arguments):
        steps.append(arguments)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return ask(*arguments)

    monkeypatch.setattr(batches.Questions, "ask", ask_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        train("resumed")
    resumed = train("resumed")
    assert len(steps) == 4 + 3
    assert resumed.files("model") == whole.files("model")


def test_written_domains_put_their_terms_into_real_sentences_and_hold_no_lodging(small_data):
    real = gadgets(small_data)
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


def test_the_bank_covers_sixty_domains_and_every_aspect_that_it_names_is_listed():
    assert sum(bool(domain.aspects) for domain in bank.written_domains()) >= 60
    for domain in (*bank.written_domains(), *bank.labelled_domains()):
        assert {key for entry in domain.entries for key in entry.aspects} <= domain.aspects.keys()


def test_a_label_finds_its_sentence_whatever_its_case_and_spacing(small_data):
    entry = bank.Entry(
        bank.checksum("the case feels  flimsy"), "C", "Flimsy", "", {"a": "negative"}
    )
    domain = bank.Domain("gadgets", {"a": ("build",), "b": ("price",)}, [entry])
    [sentence] = complaints.as_sentences(domain, complaints.labelled_texts(small_data, domain))
    assert sentence.words == ("the", "case", "feels", "flimsy", ".")
    assert sentence.says == sentences.Says(1, 0, 1, "", "Flimsy")
    assert (set(sentence.topics), sentence.absent) == ({"gadgets: a"}, {"gadgets: b"})


def test_noise_keeps_each_word_in_its_place_and_forgets_a_term_that_it_hides(small_data):
    battery, chooser = gadgets(small_data)[0], random.Random(0)
    noisy = [lessons.with_noise(battery, chooser) for _ in range(200)]
    assert {each.words[2] for each in noisy} == {"is"}
    hidden = [each.words[1] for each in noisy if not each.terms]
    assert hidden
    assert "battery" not in hidden
