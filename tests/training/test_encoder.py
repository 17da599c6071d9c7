"""The `encoder` preset, on a tiny transformer from the stand-in Hub."""

import json
import pickle
import shutil
import subprocess
import sys

import pytest
from safetensors.torch import load_file, save, save_file

from absa_demo import Analyzer, InputError, train
from absa_demo.checkpoint.bases import download_meter, fetch_base, load_base
from absa_demo.server.store import ModelStore
from tests.support.examples import (
    ADAPTER,
    BASE,
    BASE_ID,
    NAMED,
    TINY,
    files_of,
    numbers,
    parking,
    verdicts,
)


@pytest.fixture
def model(hub, offer_base):
    offer_base()
    return Analyzer.from_pretrained(ADAPTER, device="cpu")


def test_format_1_opens_and_predicts_what_it_did_when_it_was_saved(model):
    for text, scores in json.loads(ADAPTER.with_suffix(".json").read_text("utf-8")).items():
        assert numbers(model.predict(text)[0]) == pytest.approx(scores, abs=1e-4)


def test_a_checkpoint_holds_only_the_adapter_and_the_head_even_after_use(model):
    model.predict("Parking was easy.")
    weights = model.files("again")["model.safetensors"]
    assert weights == (ADAPTER / "model.safetensors").read_bytes()
    assert b"lora_A" in weights
    assert b"word_embeddings" not in weights


def test_the_base_comes_at_first_use_from_its_own_revision_and_only_once(
    hub, offer_base, monkeypatch
):
    offer_base().commit({"model.safetensors": b"newer", "modeling.py": b"raise SystemExit"})
    model = Analyzer.from_pretrained(ADAPTER)
    assert hub.requests == []
    shown, answer = [], hub.answer
    monkeypatch.setattr(
        hub,
        "answer",
        lambda *a: shown.append(download_meter(model.config.base).megabytes()) or answer(*a),
    )
    assert verdicts(model, "Parking was awful.") == {"parking": "negative"}
    assert max(total for _, total in shown) > 0
    hub.clear()
    assert verdicts(Analyzer.from_pretrained(ADAPTER), "Parking was easy.")
    assert hub.requests == []


def test_without_its_base_it_says_what_is_missing_and_works_once_that_is_there(hub, offer_base):
    model = Analyzer.from_pretrained(ADAPTER)
    with pytest.raises(
        InputError, match=f"needs its base, {BASE_ID}.*small models work"
    ) as refusal:
        model.predict("Parking was easy.")
    assert "spelling" not in str(refusal.value)
    offer_base()
    assert verdicts(model, "Parking was easy.") == {"parking": "positive"}


def test_pieces_are_pooled_to_words_and_punctuation_gets_no_attention(model):
    text = "Honestly, the bouillabaisse 🍜 was tasty!"
    [sentence] = model.predict(text)[0].sentences
    words = [text[a:b] for a, b in zip(sentence.starts, sentence.ends, strict=True)]
    assert words == ["Honestly", ",", "the", "bouillabaisse", "🍜", "was", "tasty", "!"]
    for name in model.info.attentions:
        weights = sentence.attention(0, name)
        assert [w for w, weight in zip(words, weights, strict=True) if not weight] == [",", "!"]
    assert not model.predict("!!!")[0].detected


def test_a_sentence_longer_than_the_transformer_reads_is_read_to_its_end(model):
    opening = "abcdefghij " * 60
    texts = [f"{opening}parking was {word}" for word in ("easy", "awful")]
    easy, awful, short = model.predict([*texts, "Parking was easy."])
    assert len(easy.sentences[0].starts) == 63
    assert numbers(easy) != pytest.approx(numbers(awful), abs=1e-3)
    assert numbers(short) == pytest.approx(numbers(model.predict(short.text)[0]), abs=1e-5)


def test_a_used_model_travels_to_a_worker_without_its_base(model):
    [before] = model.predict("The soup was bland.")
    copy = pickle.loads(pickle.dumps(model))
    assert copy.checkpoint.network.encoder.transformer is None
    assert numbers(copy.predict(before.text)[0]) == numbers(before)


def test_training_on_tunes_the_adapter_and_leaves_the_first_model_alone(model):
    before = model.files("first")
    later = train(parking(), start_from=model, epochs=1, device="cpu")
    assert later.config.base == model.config.base
    assert verdicts(later, "Parking was awful.") == {"parking": "negative"}
    old, new = (m.checkpoint.network.encoder.adapter for m in (model, later))
    assert all(0 < (new[name] - old[name]).abs().max() < 0.01 for name in old)
    assert model.files("first") == before


def test_an_adapter_that_does_not_fit_its_base_is_refused(model, tmp_path):
    folder = shutil.copytree(ADAPTER, tmp_path / "model")
    tensors = {name: t.clone() for name, t in load_file(folder / "model.safetensors").items()}
    del tensors[next(name for name in tensors if "lora_B" in name)]
    save_file(tensors, folder / "model.safetensors")
    with pytest.raises(InputError, match=f"{BASE_ID}: the adapter's tensors do not fit"):
        Analyzer.from_pretrained(folder).predict("Parking was easy.")


def test_a_base_with_code_of_its_own_or_past_the_limit_is_refused(hub, offer_base):
    config = {"model_type": "custom", "auto_map": {"AutoModel": "modeling.Model"}}
    files = {"config.json": json.dumps(config).encode(), "modeling.py": b"raise SystemExit"}
    hub.add("tests/custom", files_of(BASE) | files)
    with pytest.raises(InputError, match="is a 'custom' model"):
        train(parking(), preset="encoder", base="tests/custom")
    assert not [path for _, path, _ in hub.requests if path.endswith(".py")]
    offer_base("tests/large", claimed_size=10**9)
    with pytest.raises(InputError, match="limit for a base model is 3,000 MB"):
        train(parking(), preset="encoder", base="tests/large")


def test_a_base_with_a_tensor_missing_is_refused(hub):
    tensors = load_file(BASE / "model.safetensors")
    del tensors["embeddings.LayerNorm.bias"]
    hub.add("tests/partial", files_of(BASE) | {"model.safetensors": save(tensors)})
    with pytest.raises(InputError, match=r"it lacks embeddings\.LayerNorm\.bias"):
        train(parking(), preset="encoder", base="tests/partial")


def test_a_visitor_cannot_make_the_server_fetch_another_base(hub, offer_base):
    offer_base()
    with pytest.raises(InputError, match="this server loads only"):
        ModelStore([str(TINY)]).own(ADAPTER)
    assert hub.requests == []
    assert ModelStore([str(TINY), str(ADAPTER)]).own(ADAPTER).predict("Parking was easy.")


def test_a_visitor_may_use_the_base_of_a_bundled_model_that_is_not_served(model, monkeypatch):
    monkeypatch.setattr("absa_demo.server.store.bundled_configs", lambda: {"a": model.config})
    assert ModelStore([str(TINY)]).own(ADAPTER).predict("Parking was easy.")


def test_a_server_whose_first_model_lacks_its_base_starts_with_the_others(hub):
    store = ModelStore([str(ADAPTER), str(TINY)])
    assert (store.default, store.missing) == (TINY.name, [ADAPTER.name])


def test_a_prediction_imports_only_the_slow_libraries_that_it_needs(hub, offer_base):
    offer_base()
    script = (
        "import sys, absa_demo.cli as c\n"
        "for model in sys.argv[1:]:\n"
        "    c.main(['predict', 'Good.', '--model', model])\n"
        "    print('Imported', *{'transformers', 'peft', 'gradio'} & sys.modules.keys())"
    )
    output = subprocess.check_output([sys.executable, "-c", script, TINY, NAMED], text=True)
    imports = [line for line in output.splitlines() if line.startswith("Imported")]
    assert imports == ["Imported", "Imported transformers"]


def test_a_merged_adapter_answers_as_it_does_in_peft(model):
    tuned = Analyzer.from_pretrained(ADAPTER, device="cpu")
    tuned.checkpoint.network.encoder.prepare(trainable=True)
    ours, theirs = (numbers(each.predict("Parking was easy.")[0]) for each in (model, tuned))
    assert ours == pytest.approx(theirs, abs=1e-5)


@pytest.mark.parametrize("name", ["any-aspect", "accurate-restaurants", "any-aspect-multilingual"])
def test_words_are_cut_into_the_same_pieces_as_by_transformers(bundled, name):
    from transformers import AutoTokenizer

    base = bundled(name).config.base
    ours, theirs = load_base(base)[1], AutoTokenizer.from_pretrained(fetch_base(base))
    assert ours.marks == (theirs.cls_token_id, theirs.sep_token_id)
    words = "bouillabaisse crème n't 屏幕 🍜 6.25 … ß \u0301 \ufffd сервис".split()
    for word in [*words, "a" * 300]:
        expected = theirs.encode(f" {word}", add_special_tokens=False) or [theirs.unk_token_id]
        assert ours.encode([word]).ids == expected
