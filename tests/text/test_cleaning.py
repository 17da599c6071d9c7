"""Dirty text is read as its clean form, and offsets stay in the untouched text."""

import html
import re
from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_demo import Example, analyze, train
from absa_demo.explain.verdicts import evidence
from absa_demo.schema import word_key
from absa_demo.text.cleaning import clean
from absa_demo.text.tokens import has_words, read_words, word_keys
from tests.support.examples import numbers, parking, verdicts

TRANSLATED = "(Translated by Google) The tart was stale.\n\n(Original)\nLa tarta estaba rancia."
DIRT = [
    *("tart", "wasn", "t", " ", ".", "!", "\n", "&", "amp;", "&#39;", "&nvlt;", "&nbsp;", "&#1;"),
    *("<", ">", "<br>", "<b>", "</p>", "\\", "´", "'", "â€™", "Ã©", "Ã ", "ðŸ˜€", "屏幕", "\ud83d"),
    *("(Translated by Google)", "(Original)"),
]
TEXTS = st.lists(st.sampled_from(DIRT) | st.text(max_size=3), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("dirty", "meant"),
    [
        ("The host wasn&#39;t kind.", "The host wasn't kind."),
        ("The host wasn&amp;#x27;t kind &amp; calm.", "The host wasn't kind & calm."),
        ("Kind host<BR/>Stale tart", "Kind host\nStale tart"),
        ("Kind host&lt;br&gt;Stale tart", "Kind host\nStale tart"),
        ('<p class="a">kind <b>host</b></p><p>stale tart</p>', "kind host\n\nstale tart"),
        ("<style>p {color: red}</style>Stale tart<!-- x -->", "Stale tart"),
        *((f"We didn{mark}t enjoy it.", "We didn't enjoy it.") for mark in "´`‘ʼ\x92\ufffd"),
        *((f"We didn{mark}t enjoy it.", "We didn't enjoy it.") for mark in ("\\'", "''", "â€™")),
        ("Kind host\\n\\nStale tart", "Kind host\n\nStale tart"),
        ("The crÃ¨me brÃ»lÃ©e isnÃ¢â‚¬â„¢t good ðŸ˜¢", "The crème brûlée isn't good 😢"),
        (
            "the tart was superb.the stew was vile!never",
            "the tart was superb. the stew was vile! never",
        ),
        (TRANSLATED, "The tart was stale."),
        (
            "La tarta estaba rancia.\n\n(Translated by Google)\nThe tart was stale.",
            "The tart was stale.",
        ),
    ],
)
def test_dirty_text_is_read_as_it_was_meant(analyzer, dirty, meant):
    found, expected = analyzer.predict([dirty, meant])
    assert found.text == dirty
    assert [list(map(word_key, found.words(s))) for s in found.sentences] == [
        list(map(word_key, expected.words(s))) for s in expected.sentences
    ]
    assert numbers(found) == pytest.approx(numbers(expected), abs=1e-5)
    assert found.notes == expected.notes


@pytest.mark.parametrize(
    "text",
    [
        "Fish&chips; AT&T; R&B <3 <sigh> and 2 <b or so> 5",
        "Booked on example.com, e.g.at 7.30 a.m.for $4.50...fine. Mail me@my.place",
        "The ‘special’ wasn’t. MAÇÃ verde, «déjà vu», Всё хорошо, 屏幕很亮!电池不行",
        "The (Original) branch, which I found on Google.",
    ],
)
def test_clean_text_is_left_alone(text):
    assert clean(text, ["en"]) == (text, (), ())


def test_the_half_in_the_models_language_is_read():
    assert word_keys(TRANSLATED, ["es"]) == ["la", "tarta", "estaba", "rancia", "."]
    assert word_keys(TRANSLATED, ["es", "en"])[0] == "the"
    assert word_keys("(Traducido por Google) Rico\n(Original)\nTasty") == ["tasty"]
    assert word_keys("(Translated by Google) Tasty", ["es"]) == ["tasty"]


def test_offsets_cover_the_dirty_form_of_each_word():
    text = "<p>CafÃ© isn&#39;t</p>ok.Bye"
    spans = [
        span for words in read_words(text, "sentence", "en", ["en"]) for span in spans_of(words)
    ]
    assert [text[a:b] for a, b in spans] == ["CafÃ©", "is", "n&#39;t", "ok", ".", "Bye"]


@given(TEXTS, st.sampled_from(["en", "es"]))
def test_offsets_are_in_order_and_inside_the_untouched_text(text, language):
    parts = read_words(text, "sentence", language, [language])
    spans = [span for words in parts for span in spans_of(words)]
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(before[1] <= after[0] for before, after in pairwise(spans))
    assert all(len(spans_of(words)) == len(words.keys) > 0 for words in parts)
    assert has_words(text) == bool(spans) == bool(word_keys(text, [language]))


@given(st.text("ab é'\"&.,😀", max_size=30))
def test_a_word_of_escaped_text_slices_out_its_escaped_form(plain):
    text = html.escape(plain)
    for words in read_words(text, "sentence", "en", ["en"]):
        for (start, end), key in zip(spans_of(words), words.keys, strict=True):
            assert html.unescape(text[start:end]) == key


@given(TEXTS)
def test_a_prediction_of_dirty_text_keeps_its_offsets(tiny, text):
    [prediction] = tiny.predict([text])
    for result in prediction.aspects:
        for word in result.aspect_words + result.sentiment_words:
            assert text[word.start : word.end] == word.word
            assert result.cleaned(word)


def test_word_lists_and_evidence_hold_the_cleaned_words(analyzer):
    text = "<p>The caf&eacute; wasn&#39;t friendly.<br>The cr&egrave;me was &quot;vile&quot;.</p>"
    words = analyze(analyzer, pd.DataFrame({"review": [text]})).words("food", min_count=1)
    assert "crème" in set(words["word"])
    assert not {"p", "br", "quot", "39"} & set(words["word"])
    shown = [word for result in analyzer.predict(text)[0].detected for word in evidence(result)]
    assert "crème" in shown
    assert not any("&" in word for word in shown)


def test_training_reads_text_as_prediction_does():
    dirty = [Example(e.id, f"<p>{e.text.replace('a', '&#97;')}</p>", e.labels) for e in parking()]
    model = train(dirty, vectors="none", device="cpu")
    assert not {"p", "97"} & model.checkpoint.vocabulary.training_words
    assert verdicts(model, "Parking was awful.") == {"parking": "negative"}


def spans_of(words):
    return list(zip(words.starts, words.ends, strict=True))


@given(TEXTS)
def test_the_quick_look_passes_over_no_dirty_text(text):
    found = clean(text, ["en"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("absa_demo.text.cleaning._MAY_BE_DIRTY", re.compile(""))
        assert found == clean(text, ["en"])
