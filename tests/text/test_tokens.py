import html
import re
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from absa_demo.server.answers import answer
from absa_demo.text.tokens import (
    MAX_WORDS,
    split_for_model,
    split_sentences,
    split_words,
    word_keys,
)
from absa_demo.text.words import lemma
from absa_demo.ui.analyze.answer import draw_answers
from absa_demo.ui.analyze.review import Review

PIECES = [
    "parking",
    " was awful",
    " ",
    ". ",
    "\n",
    "\r\n",
    "n't",
    "’s",
    "屏幕很亮",
    "。",
    "น้ำแข็ง",
    "👩‍🍳",
    "<b>",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Didn’t love it: $6.25!", ["did", "n't", "love", "it", ":", "$", "6.25", "!"]),
        ("Chef's CRÈME brûlée 👩‍🍳", ["chef", "'s", "crème", "brûlée", "👩‍🍳"]),
        ("屏幕很清晰，iPhone", ["屏幕", "很", "清晰", ",", "iphone"]),
        ("กาแฟอร่อยมาก!ห้องเล็ก wifi", ["กาแฟ", "อร่อย", "มาก", "!", "ห้อง", "เล็ก", "wifi"]),
        ("スタッフがとても親切", ["スタッフ", "が", "とても", "親切"]),
    ],
)
def test_words(text, words):
    assert word_keys(text) == words


def test_a_model_that_learned_thai_by_letter_is_still_given_letters(tiny):
    earlier = replace(tiny.config, language="th")
    assert earlier.word_keys("กาแฟ") == earlier.read_words("กาแฟ")[0].keys == list("กาแฟ")
    for config in tiny.config, replace(earlier, joins_letters=True):
        assert config.word_keys("กาแฟ") == config.read_words("กาแฟ")[0].keys == ["กาแฟ"]


def test_a_plural_has_the_lemma_of_its_singular():
    assert list(map(lemma, ["cookies", "berries", "lens", ""])) == ["cookie", "berry", "lens", ""]
    assert lemma("屏幕") == "屏幕"


def test_sentences_end_at_stops_and_paragraphs_but_not_at_abbreviations():
    text = "Mr. Lee paid $4.50. Great soup\n\nRude host"
    found = [text[words[0][0] : words[-1][1]] for words in split_sentences(text)]
    assert found == ["Mr. Lee paid $4.50.", "Great soup", "Rude host"]


@given(TEXTS)
def test_words_are_in_order_and_leave_out_no_letter(text):
    position = 0
    for start, end in [*split_words(text), (len(text), len(text) + 1)]:
        assert position <= start < end
        assert not any(character.isalnum() for character in text[position:start])
        position = end


@given(TEXTS, st.sampled_from(["sentence", "review"]), st.sampled_from([1, 40]))
def test_the_parts_that_a_model_reads_hold_every_word_once(text, level, repeats):
    parts = split_for_model(text * repeats, level, "en")
    assert [word for part in parts for word in part] == split_words(text * repeats)
    assert all(0 < len(part) <= MAX_WORDS[level] for part in parts)


@given(TEXTS)
def test_highlighted_pieces_join_back_to_the_input(tiny, text):
    found = answer("tiny", tiny, text)
    assume(found.prediction.sentences)  # a text with no word is not drawn
    drawn = draw_answers([found], Review(aspect="parking"))
    markup = re.search('<div class="lit".*?</div>', drawn, re.DOTALL)[0]
    escaped = re.sub(r"</?(div|span)\b[^>]*>", "", markup)
    assert "<" not in escaped
    assert html.unescape(escaped) == text
