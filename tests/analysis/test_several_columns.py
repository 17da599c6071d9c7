"""A review that spans columns: a title and a body, or what was liked and what was not."""

import json
from array import array
from dataclasses import replace

import pandas as pd
import pytest

from absa_demo import analyze
from absa_demo.analysis.column_prior import apply_side
from absa_demo.corpus.summary import Selection
from absa_demo.schema import Meaning

STAYS = """liked,disliked
The waiter was charming.,Breakfast
Breakfast,No Negative
No Positive,The staff were lovely.
The soup was superb,Nothing
Great pizza,"1. Cold soup. 2. Rude host."
Tasty pie.,Nothing to complain about. No problems at all!
No Positive,No Negative
"""


@pytest.fixture
def stays(write):
    return write("stays.csv", STAYS)


def verdicts(result):
    return {each["aspect"]: each["polarity"] for each in result["aspects"] if each["detected"]}


def test_a_column_says_what_its_bare_words_mean_in_every_output(command, analyzer, stays):
    expected = [
        {"service": "positive", "food": "negative"},
        {"food": "positive"},
        {"service": "positive"},
        {"food": "positive"},
        {"food": "mixed", "service": "negative"},
        {"food": "positive"},
        {},
    ]
    lines = command("predict", "--file", stays, "--json")[1].splitlines()
    results = [json.loads(line) for line in lines]
    assert [verdicts(result) for result in results] == expected
    assert [r["text"] for r in results[:2]] == ["The waiter was charming.\nBreakfast", "Breakfast"]
    assert [sentence["column"] for sentence in results[0]["sentences"]] == ["liked", "disliked"]

    analysis = analyze(analyzer, stays)
    table = analysis.table()
    assert list(table["food_polarity"].fillna("")) == [each.get("food", "") for each in expected]
    assert table["status"].iloc[-1] == "empty"
    assert "breakfast" in set(analysis.words("food", polarity="negative")["word"])
    complaints, _ = analysis.summaries.passages(Selection("food", side=-1), limit=9)
    assert sorted((each.text, each.column) for each in complaints) == [
        ("Breakfast", "disliked"),
        ("Cold soup.", "disliked"),  # of the mixed review
    ]


def test_a_column_ends_a_sentence_and_offsets_follow_the_joined_text(command, write):
    path = write("a.csv", "a,b\nSuperb pizza,rude waiter\n,Slow staff\n")
    options = ["--text-column", "a", "--text-column", "B", "--json"]
    first, second = map(json.loads, command("predict", "--file", path, *options)[1].splitlines())
    text = first["text"]
    assert [text[s["start"] : s["end"]] for s in first["sentences"]] == text.split("\n")
    assert verdicts(first) == {"food": "positive", "service": "negative"}
    words = [word for aspect in first["aspects"] for word in aspect["aspect_words"]]
    assert all(text[word["start"] : word["end"]] == word["word"] for word in words)
    assert (text, second["text"]) == ("Superb pizza\nrude waiter", "Slow staff")


def test_the_limit_and_duplicates_concern_the_whole_review(analyzer):
    half, ends = "Good pie. " * 2600, [f"{word} " * 20 for word in ("tart", "cake", "tart")]
    frame = pd.DataFrame({"a": [half, "Good.", "Good.", "Good."], "b": [half, *ends]})
    analysis = analyze(analyzer, frame, text_column=["a", "b"])
    assert list(analysis.table()["status"]) == ["too long", "analyzed", "analyzed", "duplicate"]
    assert "read from 'a' and 'b' together" in analysis.notes[0]


@pytest.mark.parametrize(
    ("text", "own", "complains"),
    [("Not much, to be fair", 0.2, False), ("No lift", 0.4, True), ("The lift", 0.2, True)],
)
def test_a_model_that_reads_complaints_judges_a_denial(analyzer, text, own, complains):
    [read] = analyzer.predict([text])
    sentence = replace(read.sentences[0], meaning=Meaning(own, 0.1, 0.9, None, array("f")))
    [found] = apply_side(replace(read, sentences=(sentence,)), -1).sentences
    assert (found.meaning.complaint > 0.5) == complains
