"""Aspects that the user names, on a tiny model with random weights."""

import copy
import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from absa_demo import Analyzer, InputError, SentenceCache, analyze
from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.run import Run
from absa_demo.aspects.named import FIRST_PASS, ready_lists
from absa_demo.inference.turns import Turns
from tests.support.examples import MARKUP, NAMED, TINY, as_xml, numbers, parking

TEXTS = ["Parking was easy.", "Last night the soup was bland, as ever. Parking was awful!", "..."]
MANY = [example.text for example in parking()]


@pytest.fixture
def model(hub, offer_base):
    offer_base()
    return Analyzer.from_pretrained(NAMED, device="cpu")


@pytest.fixture
def encoded(model):
    """Counts the sentences that pass through the transformer."""
    counts = []
    hook = model.checkpoint.network.encoder.register_forward_hook
    hook(lambda _, inputs, output: counts.append(len(output.states)))
    return counts


def scores(analyzer, texts=TEXTS):
    return [number for prediction in analyzer.predict(texts) for number in numbers(prediction)]


def test_the_stored_format_opens_and_predicts_what_it_did_when_it_was_saved(model):
    for text, saved in json.loads(NAMED.with_suffix(".json").read_text("utf-8")).items():
        assert scores(model, text) == pytest.approx(saved, abs=1e-4)
        assert scores(model.with_aspects(model.named_aspects), text) == pytest.approx(
            saved, abs=2e-3
        )


def test_results_carry_the_name_alone_and_hints_change_them(model):
    plain, hinted = model.with_aspects(["soup"]), model.with_aspects(["soup: tasty, bland"])
    assert [result.aspect for result in hinted.predict(TEXTS)[0].aspects] == ["soup"]
    assert scores(plain) != pytest.approx(scores(hinted), abs=1e-3)
    assert model.aspects == ("parking", "food")
    assert hinted.checkpoint.network.encoder is model.checkpoint.network.encoder


def test_a_score_depends_on_neither_the_other_aspects_nor_the_other_texts(model):
    alone = scores(model.with_aspects(["soup"]), TEXTS[0])
    together = scores(model.with_aspects(["soup", "parking: easy, awful, last night"]))
    assert together[: len(alone)] == pytest.approx(alone, abs=1e-5)


def test_a_sentence_is_encoded_once_for_a_hundred_aspects(model, encoded):
    model.with_aspects([f"soup {number}" for number in range(100)]).predict(MANY)
    assert sum(encoded) == len(MANY)


def test_it_saves_pickles_and_publishes_with_its_aspects(model, hub, tmp_path):
    named = model.with_aspects([MARKUP, "soup: tasty"])
    named.save_pretrained(tmp_path / "saved")
    named.push_to_hub("me/named", token="secret")
    pickled = pickle.dumps(named)
    assert b"word_embeddings" not in pickled
    loaded = [Analyzer.from_pretrained(name) for name in (tmp_path / "saved", "me/named")]
    for other in (*loaded, pickle.loads(pickled)):
        assert other.named_aspects == named.named_aspects
        assert scores(other) == scores(named)
        assert scores(other.with_aspects("night")) == scores(model.with_aspects("night"))
    assert MARKUP not in (tmp_path / "saved" / "README.md").read_text("utf-8")


def test_it_takes_a_ready_list_or_a_path_but_a_string_opens_no_file(model, write):
    name, ready = next(iter(ready_lists().items()))
    assert model.with_aspects(name).named_aspects == ready.aspects
    path = write("mine.txt", "soup\nparking: easy\n")
    assert model.with_aspects(path).aspects == ("soup", "parking")
    assert model.with_aspects(str(path)).aspects == (str(path),)


@pytest.mark.parametrize(
    ("aspects", "message"),
    [
        ([], "at least one"),
        (["Soup", "soup: tasty"], "named twice"),
        ([f"soup {number}" for number in range(101)], "limit is 100"),
        (["s" * 201], "limit is 200"),
        (None, "string or a list"),
    ],
)
def test_a_bad_list_is_refused_before_any_download(model, hub, aspects, message):
    with pytest.raises(InputError, match=message):
        model.with_aspects(aspects)
    assert hub.requests == []


def test_names_that_mean_the_same_get_a_warning(model):
    assert model.with_aspects(["soup"]).notes == []
    [note] = model.with_aspects(["tasty soup", "tasty  soup!"]).notes
    assert "'tasty soup' and 'tasty soup!' mean nearly the same" in note
    assert len(model.with_aspects([f"tasty soup{'!' * n}" for n in range(9)]).notes) == 6


def test_a_model_with_fixed_aspects_says_which_to_use(tiny, command):
    assert tiny.notes == []
    with pytest.raises(InputError, match=r"fixed aspects.*'any-aspect'"):
        tiny.with_aspects(["soup"])
    status, _, errors = command("predict", "Fine.", "--model", TINY, "--aspects", "soup")
    assert status != 0
    assert "'any-aspect'" in errors


def test_a_checkpoint_that_names_no_base_is_refused(tmp_path):
    shutil.copytree(NAMED, folder := tmp_path / "model")
    config = json.loads((folder / "config.json").read_text("utf-8")) | {"base": None}
    config["architecture"]["rank"] = 0
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="only a base"):
        Analyzer.from_pretrained(folder)


def test_it_keeps_its_place_among_served_models(model):
    model.turns = Turns()
    assert model.with_aspects(["soup"]).turns is model.turns


def test_an_analysis_is_not_continued_under_other_hints(model, tmp_path):
    hinted = model.with_aspects(["soup: tasty"])
    analyze(hinted, pd.DataFrame({"text": MANY})).save(tmp_path)
    reviews = analyze(hinted, pd.DataFrame({"text": MANY})).file
    earlier = Analysis.load(tmp_path, reviews)
    assert FIRST_PASS in earlier.notes
    assert Run(hinted, reviews, earlier).done == len(MANY)
    assert Run(model.with_aspects(["soup: bland"]), reviews, earlier).done == 0


def test_the_commands_take_aspects(model, command, write):
    chosen = ("--model", NAMED, "--aspects", "parking; soup: tasty")
    status, output, notes = command("predict", TEXTS[0], "--json", *chosen)
    assert [result["aspect"] for result in json.loads(output)["aspects"]] == ["parking", "soup"]
    assert (status, FIRST_PASS in notes) == (0, True)
    assert FIRST_PASS in command("predict", TEXTS[0], *chosen)[2]
    reviews = write("reviews.txt", "\n".join(MANY))
    assert command("words", "--file", reviews, "--aspect", "soup", *chosen)[0] == 0
    listed = ("--model", NAMED, "--aspects", write("list.txt", "Parking\nsoup"))
    status, output, _ = command("evaluate", write("a.xml", as_xml(parking())), "--json", *listed)
    assert "Parking" in json.loads(output)["aspects"]
    assert "at least one" in command("predict", TEXTS[0], "--aspects", "")[2]


def test_with_a_cache_other_aspects_encode_nothing_again(model, encoded):
    first = model.with_aspects(["soup"], cache=SentenceCache())
    assert scores(first) == scores(first)
    assert sum(encoded) == 4
    cached = scores(first.with_aspects(["parking", "night"]))
    assert sum(encoded) == 4
    assert cached == pytest.approx(scores(model.with_aspects(["parking", "night"])), abs=3e-3)
    assert model.cache is None


def test_a_cache_keeps_to_its_size_and_helps_with_a_file_that_does_not_fit(model, encoded):
    cache = SentenceCache(megabytes=0.05)
    named = model.with_aspects(["soup"], cache=cache)
    with ThreadPoolExecutor(3) as threads:
        first, *others = threads.map(lambda _: scores(named, MANY), range(3))
    assert all(other == pytest.approx(first, abs=3e-3) for other in others)
    assert 0 < cache.used_bytes <= 0.05 * 2**20
    encoded.clear()
    for text in MANY:
        named.predict(text)
    assert 0 < sum(encoded) < len(MANY)


def test_a_cache_never_serves_another_model_and_its_copies_are_empty(model):
    cache = SentenceCache()
    model.with_aspects(["soup"], cache=cache).predict(MANY)
    assert copy.deepcopy(cache).used_bytes == 0
    other, fresh = Analyzer.from_pretrained(NAMED), SentenceCache()
    for each in (cache, fresh):
        other.with_aspects(["soup"], cache=each).predict(MANY[0])
    assert cache.used_bytes == fresh.used_bytes > 0
    with pytest.raises(InputError, match="more than 0"):
        SentenceCache(0)
