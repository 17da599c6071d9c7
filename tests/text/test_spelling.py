import pytest

from absa_demo.text.vocabulary import UNKNOWN, Vocabulary

WORDS = ["slow", "good", "god", "awful", "form", "from", "waiter", "water", "bad", "👎"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("sloooow", "slow"),
        ("gooood", "good"),
        ("awfulllll", "awful"),
        ("watier", "waiter"),
        ("waitr", "waiter"),
        ("awfull", "awful"),
        ("slpw", "slow"),
        ("from", "from"),
        ("👎🏽", "👎"),
        ("bed", None),
        ("tteokbokki", None),
    ],
)
def test_an_unknown_word_is_read_as_the_nearest_known_one(typed, meant):
    [row] = Vocabulary(WORDS, frozenset(), respells=True).encode([typed]).ids
    assert row == (WORDS.index(meant) + 1 if meant else UNKNOWN)


def test_an_older_vocabulary_reads_as_it_did():
    assert Vocabulary(WORDS, frozenset()).encode(["sloooow"])[:2] == ([UNKNOWN], False)
