"""A review that spans columns: a title and a body, or what was liked and what was not."""

import json

import pandas as pd

from absa_demo import analyze


def verdicts(result):
    return {each["aspect"]: each["polarity"] for each in result["aspects"] if each["detected"]}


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
    half = "Good pie. " * 2600
    frame = pd.DataFrame({"a": [half, "Good.", "Good.", "Good."], "b": [half, "x", "y", "x"]})
    analysis = analyze(analyzer, frame, text_column=["a", "b"])
    assert list(analysis.table()["status"]) == ["too long", "analyzed", "analyzed", "duplicate"]
    assert "read from 'a' and 'b' together" in analysis.notes[0]
