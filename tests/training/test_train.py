import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import save

from absa_demo import Analyzer, Example, InputError, LabelChoices, evaluate, read_examples, train
from absa_demo.checkpoint.bases import MULTILINGUAL_MODEL
from absa_demo.data.files.export import write_table
from absa_demo.data.labels.reading import open_labels
from absa_demo.data.sample import sample_labels
from absa_demo.models.network import Architecture
from absa_demo.models.presets import Preset, Schedule, find_preset
from absa_demo.text.vocabulary import WordVectors
from absa_demo.training.dataset import SoftLabels, build_dataset
from absa_demo.training.loop import validate
from absa_demo.training.new_model import fit_checkpoint
from absa_demo.training.options import TrainingOptions
from absa_demo.training.splits import split_data
from absa_demo.training.train import train_on_split
from tests.support.examples import (
    PIZZA,
    as_xml,
    numbers,
    parking,
    parking_and_soup,
    variants,
    verdicts,
)

QUICK = {"vectors": "none", "epochs": 2, "device": "cpu"}
SPANISH = [
    *variants("la comida estaba riquísima y nos encantó", {"comida": "positive"}),
    *variants("la comida estaba malísima y no volveremos", {"comida": "negative"}),
]


def test_forty_sentences_teach_a_new_aspect_and_the_model_can_move(write, tmp_path):
    train(write("TRAIN.XML", as_xml(parking())), tmp_path / "work/model")
    shutil.move(tmp_path / "work/model", tmp_path / "elsewhere")
    shutil.rmtree(tmp_path / "work")
    model = Analyzer.from_pretrained(tmp_path / "elsewhere")
    assert verdicts(model, "Parking was easy.") == {"parking": "positive"}
    assert verdicts(model, "Parking was awful.") == {"parking": "negative"}
    card = (tmp_path / "elsewhere/README.md").read_text("utf-8")
    assert all(fact in card for fact in ("TRAIN.XML", "seed 0", "preset small"))


def test_the_small_preset_reaches_its_floors_on_semeval_2014(data):
    model = train(data / "restaurants-2014/train.xml")
    scores = evaluate(model, read_examples(data / "restaurants-2014/test.xml"))
    assert scores["detection_f1"] >= 0.87
    assert scores["polarity_accuracy"] >= 0.82
    assert scores["joint_accuracy"] >= 0.65


def test_the_same_seed_gives_the_same_model_and_another_does_not():
    first, again, other = (
        train(parking(), seed=seed, **QUICK).files("m")["model.safetensors"] for seed in (3, 3, 4)
    )
    assert first == again != other


def test_many_aspects_get_the_joint_model():
    heads = [find_preset("small", aspects).architecture.head for aspects in (12, 81)]
    assert heads == ["as-capsules", "joint"]


def test_any_polarity_is_a_class_whatever_its_case(write):
    examples = [
        *variants("parking was heaven", {"Parking": "very_positive"}),
        *variants("parking was easy", {"parking": "Positive"}),
        *variants("parking was fine", {"parking": "positive"}),
    ]
    model = train(write("train.xml", as_xml(examples)), **QUICK)
    assert (model.aspects, model.polarities) == (("Parking",), ("positive", "very_positive"))


def test_too_few_texts_are_refused_with_the_number_needed(write):
    examples = [*parking()[:2], Example("3", " ", {"parking": "positive"})]
    with pytest.raises(InputError, match="at least 20 labelled texts, and found 2"):
        train(write("train.xml", as_xml(examples)))


def test_test_texts_reach_neither_training_nor_the_vocabulary():
    test = [replace(parking()[0], text="PARKING was easy"), Example("t", "zebra zebra", {})]
    split = split_data(open_labels(parking()).training, open_labels(test).training)
    assert "parking was easy." not in [e.text for e in split.training + split.validation]
    assert "left out of training: 1." in " ".join(split.report)
    assert "zebra" not in train(parking(), test=test, **QUICK).checkpoint.vocabulary.words


def test_rare_aspects_are_reported():
    examples = [*parking(), Example("x", "Nice view.", {"view": "positive"})]
    assert "under 10 labels: view (1)." in " ".join(
        split_data(open_labels(examples).training).report
    )


def test_a_stop_keeps_the_best_epoch_so_far():
    seen = []
    split = split_data(open_labels(parking_and_soup()).training)
    model, _ = train_on_split(
        split, TrainingOptions(epochs=50, vectors="none"), lambda s: seen.append(s) or s.epoch >= 6
    )
    best = max((step.validation for step in seen if step.validation), key=lambda v: v.rank)
    assert seen[-1].epoch == 6
    assert model.config.provenance.settings["epoch_kept"] == best.epoch


def test_continuing_keeps_shared_aspects_and_leaves_the_original_alone(analyzer):
    before = numbers(analyzer.predict(PIZZA)[0])
    examples = [*parking_and_soup(), *variants("the host was kind", {"Service": "positive"})]
    model = train(examples, start_from=analyzer, epochs=2)
    assert set(model.aspects) == {"parking", "food", "Service"}
    assert verdicts(model, PIZZA).items() >= {"food": "positive", "Service": "negative"}.items()
    assert numbers(analyzer.predict(PIZZA)[0]) == before


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_a_glove_file_gives_the_vectors(write, header):
    glove = write("glove.txt", f"{header}parking 1 0.5\nEasy -1 0\nunmet 0.25 1\n")
    checkpoint = train(parking(), vectors=glove, epochs=1, device="cpu").checkpoint
    found = checkpoint.network.encoder.vectors[checkpoint.vocabulary.encode(["unmet"]).ids]
    torch.testing.assert_close(found, torch.tensor([[0.25, 1]]), atol=0.01, rtol=0)


@pytest.mark.parametrize("name", ["glove-6B-50d-sample.txt", "glove-840B-with-header.txt"])
def test_real_glove_files_load(data, name):
    model = train(parking(), vectors=data / "vectors" / name, epochs=1)
    assert model.config.vector_width == (50 if "50d" in name else 300)


def test_a_file_that_is_not_glove_is_refused_by_line(write):
    with pytest.raises(InputError, match="Line 2 of"):
        train(parking(), vectors=write("glove.txt", "parking 1 2 3\neasy 1 2\n"))


def test_chinese_starts_from_the_bundled_vectors():
    examples = [
        Example(str(n), f"这个屏幕很亮，我看了{n}次。", {"屏幕": "positive"}) for n in range(25)
    ]
    model = train(examples, epochs=1)
    assert model.config.language == "zh"
    assert "电池" in model.checkpoint.vocabulary.words


def test_other_languages_take_their_vectors_from_the_hub(hub):
    spanish = [replace(e, text=e.text[e.text.index("la comida") :] + e.id[-2:]) for e in SPANISH]
    with pytest.raises(InputError, match="give a GloVe file, or choose no vectors"):
        train(spanish)
    pieces = [[piece, -1.0] for piece in ("?", "▁comida", "▁cena", "▁еда")]
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
        "model": {"type": "Unigram", "unk_id": 0, "vocab": pieces},
    }
    table = {"embeddings.word_embeddings.weight": np.eye(4, 6, dtype=np.float32)}
    files = {"tokenizer.json": json.dumps(tokenizer).encode(), "model.safetensors": save(table)}
    hub.add(MULTILINGUAL_MODEL, files)
    model = train(spanish, epochs=1)
    assert (model.config.language, model.config.vector_width) == ("es", 6)
    assert {"cena", "еда"} & set(model.checkpoint.vocabulary.words) == {"cena"}


def test_a_student_learns_its_teachers_probabilities():
    soft = {"parking": {"positive": 0.21, "negative": 0.49}}
    soft_labels = [SoftLabels(example.text, soft) for example in variants("it rained", {})]
    preset = Preset(
        Architecture("as-capsules", 8, 0.0),
        Schedule(
            epochs=1,
            batch_size=60,
            learning_rate=0.02,
            pretrained_learning_rate=0.02,
            weight_decay=0,
            word_dropout=0,
        ),
        0.5,
    )
    vectors = WordVectors(["rained"], np.ones((1, 8), np.float32), "one word")
    checkpoint = fit_checkpoint(
        parking() * 100,
        parking(),
        preset,
        vectors,
        language="en",
        seed=0,
        device=torch.device("cpu"),
        soft_labels=soft_labels * 200,
    )
    [result] = Analyzer(checkpoint, "student", "cpu").predict("It rained again.")[0].aspects
    assert (result.probability, result.sentiment["negative"]) == pytest.approx((0.7, 0.7), abs=0.05)


def test_what_would_fail_after_hours_is_refused_before_training():
    with pytest.raises(InputError, match="shares no aspect"):
        train(parking(), test=variants("fine soup", {"food": "positive"}))
    wide = Example("long", "so " * 2600, {f"aspect {n}": "positive" for n in range(99)})
    with pytest.raises(InputError, match="Text long has over 2,500 words"):
        train([*parking(), wide])


def test_a_file_named_test_is_held_out_unless_the_user_says_otherwise(write):
    test = write("Hotels_Test.xml", as_xml(variants("parking is a zebra", {"parking": "negative"})))
    files = [write("train.xml", as_xml(parking())), test]
    model = train(files, **QUICK)
    assert "zebra" not in model.checkpoint.vocabulary.words
    assert list(model.config.provenance.scores) == ["the test file"]
    both = train(files, choices=LabelChoices(files={test.name: "training"}), **QUICK)
    assert "zebra" in both.checkpoint.vocabulary.words


def test_an_unknown_side_is_asked_for_and_kept_in_the_checkpoint(tmp_path):
    examples = [
        *variants("parking was easy", {"parking": "Yay"}),
        *variants("parking was awful", {"Parking": "boo"}),
    ]
    with pytest.warns(UserWarning, match="good, bad or neither: yay, boo"):
        assert train(examples, **QUICK).aspects == ("parking",)
    choices = LabelChoices(sides={"Yay": "good", "boo": "bad"})
    train(examples, tmp_path / "model", choices=choices, **QUICK)
    assert Analyzer.from_pretrained(tmp_path / "model").info.sides == {"yay": 1, "boo": -1}


def test_the_sample_is_known_by_its_content(write, tmp_path):
    write_table(sample_labels().frame, tmp_path / "mine.csv")
    assert split_data(open_labels(tmp_path / "mine.csv").training).is_invented
    own = write("invented-sample.xml", as_xml(parking()))
    assert not split_data(open_labels(own).training).is_invented


def test_a_continued_model_records_no_preset_that_it_does_not_follow(tiny):
    model = train(parking(), start_from=tiny, preset="small-joint", epochs=1)
    assert model.config.architecture == tiny.config.architecture
    assert "small-joint" not in model.files("m")["README.md"].decode()


def test_an_output_that_cannot_be_written_is_found_before_the_data_is_read(write):
    with pytest.raises(InputError, match="no folder"):
        train("missing.csv", write("a-file", "text") / "deeper" / "model")


def test_an_unjudged_aspect_does_not_count_in_choosing_the_epoch(analyzer):
    network = analyzer.checkpoint.network

    def detection_f1(unjudged):
        example = Example("1", PIZZA, {"food": "positive"}, unjudged=frozenset(unjudged))
        dataset = build_dataset([example], (), network.encoder.tokenizer, analyzer.config)
        return validate(network, dataset, 0.5).scores["detection_f1"]

    assert detection_f1([]) < detection_f1(["service"]) == 1
