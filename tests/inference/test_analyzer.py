import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_demo import Analyzer, InputError
from absa_demo.inference.devices import choose_device
from absa_demo.text.tokens import word_keys
from tests.support.examples import PIZZA, numbers, verdicts


def aspect(prediction, name):
    return next(result for result in prediction.aspects if result.aspect == name)


def test_the_documented_object(analyzer):
    found = analyzer.predict([PIZZA])[0].to_dict()
    by_name = {entry["aspect"]: entry for entry in found["aspects"]}
    assert found["text"] == PIZZA
    assert set(by_name) == {"food", "service", "price", "ambience", "anecdotes/miscellaneous"}
    food, price = by_name["food"], by_name["price"]
    assert (food["detected"], food["polarity"]) == (True, "positive")
    assert food["aspect_words"][0].items() >= {"word": "pizza", "start": 4, "end": 9}.items()
    assert food["sentiment_words"][0]["word"] == "divine"
    assert (price["detected"], price["polarity"]) == (False, None)
    assert sum(price["sentiment"].values()) == pytest.approx(1)
    weights = [word["weight"] for word in price["aspect_words"]]
    assert weights == sorted(weights, reverse=True) != []


@pytest.mark.parametrize("space", ["  ", "\t", "\u00a0"])
def test_odd_spaces_read_as_one(analyzer, space):
    odd, plain = analyzer.predict([f"Tasty soup.{space}Rude host.", "Tasty soup. Rude host."])
    assert numbers(odd) == pytest.approx(numbers(plain), abs=1e-5)


def test_the_end_of_a_long_review_is_read_and_length_detects_nothing(analyzer):
    text = "We sat down. " * 200 + "The waiter was rude."
    [prediction] = analyzer.predict(text)
    service = aspect(prediction, "service")
    assert service.polarity == "negative"
    assert service.sentiment_words[0].start > text.index("The waiter")
    assert not aspect(prediction, "price").detected


def test_text_without_punctuation_is_cut_into_bounded_parts(analyzer):
    lengths = [len(part.starts) for part in analyzer.predict("nice " * 3000)[0].sentences]
    assert sum(lengths) == 3000
    assert max(lengths) <= 100


def test_many_aspects_and_a_long_review_make_no_large_batch():
    laptops = Analyzer.from_pretrained("joint-laptops", device="cpu")
    sizes = []
    laptops.checkpoint.network.encoder.register_forward_pre_hook(
        lambda _, x: sizes.append(x[0].ids.numel())
    )
    [prediction] = laptops.predict("The fan is loud. " * 300)
    assert sum(len(part.starts) for part in prediction.sentences) == 1500
    assert max(sizes) <= 1000


def test_sentences_that_disagree_are_mixed(analyzer):
    assert verdicts(analyzer, "The soup was delicious.\n\nThe fish was awful.") == {"food": "mixed"}


def test_a_curly_apostrophe_reads_as_a_straight_one(analyzer):
    text = "  ~~ 🍜 ~~ Chef’s noodles were superb"
    curly, straight = analyzer.predict([text, text.replace("’", "'")])
    assert numbers(curly) == pytest.approx(numbers(straight), abs=1e-5)
    word = aspect(curly, "food").sentiment_words[0]
    assert text[word.start : word.end] == word.word == "superb"


def test_a_repeated_word_has_an_offset_and_a_weight_each_time(analyzer):
    [prediction] = analyzer.predict("The tea was hot, but the second tea was stale.")
    teas = [word for word in aspect(prediction, "food").aspect_words if word.word == "tea"]
    assert sorted(word.start for word in teas) == [4, 32]
    assert teas[0].weight != teas[1].weight


def test_scores_depend_on_neither_neighbours_nor_the_call(analyzer):
    alone = numbers(analyzer.predict("Bland rice.")[0])
    beside = numbers(analyzer.predict(["Bland rice.", PIZZA * 30, "Lovely."])[0])
    assert alone == pytest.approx(beside, abs=1e-5)
    assert alone == numbers(analyzer.predict("Bland rice.")[0])


@pytest.mark.parametrize("text", ["zxqv blorp", "!!!", "", " \n "])
def test_nonsense_forces_no_aspect(analyzer, text):
    [prediction] = analyzer.predict([text])
    assert prediction.detected == []
    assert all(word.word in text for r in prediction.aspects for word in r.aspect_words)


def test_another_language_gets_a_note_that_names_a_model(analyzer):
    chinese, spanish, english = analyzer.predict(
        [
            "屏幕很亮，但是电池不耐用。",
            "La comida estaba riquísima pero el camarero tardó mucho.",
            PIZZA,
        ]
    )
    assert "Chinese" in chinese.notes[0]
    assert "joint-phones-zh" in chinese.notes[0]
    assert "Spanish" in spanish.notes[0]
    assert "Try multilingual-restaurants" in spanish.notes[0]
    assert english.notes == ()


@pytest.mark.parametrize(
    ("text", "language"),
    [("La comida es muy mala y el servicio es malo.", "es"), ("Le service est très bon.", "fr")],
)
def test_a_language_is_noticed_though_the_vocabulary_holds_its_words(analyzer, text, language):
    [prediction] = analyzer.predict(text)
    assert prediction.other_language == language
    assert "Try multilingual-restaurants" in prediction.notes[0]


@pytest.mark.parametrize("name", ["as-capsules-restaurants", "accurate-restaurants"])
def test_plain_english_is_not_given_to_the_language_identifier(name, monkeypatch):
    monkeypatch.delattr("absa_demo.inference.advice.identify")
    text = "The pico de gallo was fresh, and our waiter was kind."
    assert Analyzer.from_pretrained(name).advisor.other_language(text, word_keys(text)) is None


@pytest.mark.parametrize(("text", "cause"), [("a" * 50_001, "limit is 50,000"), (None, "string")])
def test_what_is_no_review_is_refused(analyzer, text, cause):
    with pytest.raises(InputError, match=cause):
        analyzer.predict([text])


def test_a_threshold_judges_the_same_scores_again(analyzer):
    [prediction] = analyzer.predict(PIZZA)
    assert len(prediction.with_threshold(1e-9).detected) == 5
    with pytest.raises(InputError, match="threshold"):
        prediction.with_threshold(50)


@given(st.text(st.characters() | st.sampled_from(" .\n好'"), max_size=80))
def test_any_text_gets_words_that_its_offsets_slice_out(tiny, text):
    for result in tiny.predict([text])[0].aspects:
        assert 0 <= result.probability <= 1
        for word in result.aspect_words + result.sentiment_words:
            assert text[word.start : word.end] == word.word


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_the_fastest_device_is_taken_unless_one_is_named(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr("torch.cuda.is_available", lambda: cuda)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: mps)
    assert choose_device().type == expected
    assert choose_device("cpu").type == "cpu"
    with pytest.raises(InputError, match="no device 'tpu'"):
        choose_device("tpu")


def test_importing_the_library_loads_no_page():
    script = "import sys, absa_demo; print({'gradio', 'transformers'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
