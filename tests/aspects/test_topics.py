"""All the texts here are model-written."""

from absa_demo.aspects.named import ready_lists
from absa_demo.aspects.topics import find_candidates, find_topics
from absa_demo.text.words import content_lemmas

NOVELS = [
    "This thriller is great. The story is tense, and the characters are the best.",
    "The plot was slow, so the problem is the story. The price was fair, said the Times.",
    "My aunt put the parcel by the door. The Times is wrong: a good story with a weak character.",
]


def test_topics_are_nouns_that_get_judged():
    assert set(find_topics(NOVELS * 3)) == {"story", "plot", "characters", "price"}


def test_a_word_that_comes_only_in_a_pair_gives_way_to_it():
    assert find_topics(["The kick stand is wobbly."] * 3) == ["kick stand"]


def test_a_listed_name_is_borrowed():
    listed, further = find_candidates(NOVELS * 3)
    assert not listed
    assert (str(further[0]), set(map(str, further[1:]))) == (
        "price",
        {"story", "plot", "characters"},
    )


def test_topics_that_the_ready_list_has_are_not_tried_again():
    texts = ["The hotel's shower was cold, but the bed was soft and the sauna was lovely."] * 3
    listed, further = find_candidates(texts)
    assert listed == ready_lists()["hotels"].aspects
    assert list(map(str, further)) == ["sauna"]


def test_a_plural_has_the_lemma_of_its_singular():
    assert content_lemmas("the movies and their stories") == content_lemmas("movie story")
