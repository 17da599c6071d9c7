import pytest

from absa_demo.aspects.cues import cues_from, has_cue, plain_words
from absa_demo.aspects.harms import HARMS, harms_in
from absa_demo.aspects.issue_lists import GENERAL, ready_themes
from absa_demo.aspects.ready import ready_lists
from absa_demo.aspects.syntax import parse_entries
from absa_demo.text.tokens import word_keys


def words(text):
    return plain_words(word_keys(text))


@pytest.mark.parametrize("domain", [*ready_lists(), GENERAL])
def test_every_domain_has_issues_and_things_loved_that_a_model_can_take(domain):
    themes = ready_themes(domain)
    kinds = [theme.kind for theme in themes]
    assert kinds.count("issue") >= 12
    assert kinds.count("loved") >= 6
    assert len(parse_entries(theme.aspect for theme in (*themes, *HARMS))) == len(themes) + 5
    assert [t.name for t in themes if has_cue(t.cues, words("It was not for us, sadly."))] == []


@pytest.mark.parametrize(
    ("cues", "text", "expected"),
    [
        ("cold/not hot", "It wasn't very hot.", True),
        ("cold/not hot", "It wasn t hot", True),
        ("cold/not hot", "They scolded us.", False),
        ("cold !place * cold", "The place was cold.", False),
        ("cold !place * cold", "The place was cold, and I got cold soup.", True),
        ("took + hour*, slow", "It took two hours.", True),
        ("took + hour*, slow", "They took my coat.", False),
        (cues_from(["The batteries (c++)", "card reader"]), "Two card readers broke.", True),
        (cues_from(["The batteries (c++)", "card reader"]), "The card was late.", False),
    ],
)
def test_cues(cues, text, expected):
    assert has_cue(cues, words(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw a mouse.", ["Pests"]),
        ("The mouse has a loud click.", []),
        ("The app is full of bugs.", []),
        ("No bed bugs, thankfully.", []),
        ("I got food poisoning.", ["Illness"]),
        ("I was sick of waiting.", []),
        ("I cut my finger on the lid.", ["Injury"]),
        ("To add insult to injury, it rained.", []),
        ("My bag was stolen.", ["Fraud or theft"]),
        ("The manager made a racist remark.", ["Discrimination"]),
    ],
)
def test_harm_is_told_from_figures_of_speech(text, expected):
    assert harms_in(words(text)) == expected
