"""Issues as the bundled any-aspect model finds them. The reviews are model-written."""

from dataclasses import replace

import pandas as pd
import pytest
from absa_demo.issues.reading import Reading

from absa_demo import analyze
from absa_demo.data.sample import sample_reviews
from absa_demo.inference.analyzer import Analyzer

PLANTED = [
    f"{text}{ending}."
    for text in (
        "The card machine was broken",
        "Their card machine kept failing",
        "Annoyingly the card machine would not take my payment",
        "We could not pay because the card machine was down",
        "The card machine is useless",
    )
    for ending in ("", " again", " today", " last night", " on Friday", " as usual")
]


def recent(texts, like):
    names = like.reviews.columns
    cells = {names.text[0]: texts, names.date: str(max(like.reviews.days))}
    return pd.DataFrame(cells | {names.rating: 2, names.group: "Harbour"})


@pytest.mark.usefixtures("base_cache")
def test_a_later_export_brings_a_new_issue_and_only_its_sentences_are_read(
    analyzer, bundled, monkeypatch, tmp_path
):
    bundled("any-aspect")
    first = analyze(analyzer, sample_reviews().frame)
    assert {"Long waits", "High prices"} <= set(first.issues()["name"])
    assert first.changes().empty
    first = first.with_issues(rename={"Long waits": "Queues"})

    read, predict = [], Analyzer.predict

    def spy(self, texts, **options):
        texts = list(texts)
        read.extend(texts if self.takes_names else ())
        return predict(self, texts, **options)

    monkeypatch.setattr(Analyzer, "predict", spy)
    texts = [*PLANTED, "We saw a mouse.", "Awful!", "The cloakroom lost my coat and was rude."]
    later = analyze(analyzer, recent(texts, first), earlier=first)
    issues = later.issues().set_index("name")
    assert sorted(read) == sorted(texts)
    assert issues["reviews"]["Problems with the card machine"] >= 27
    assert issues["rows"]["Queues"] == first.issues().set_index("name")["rows"]["Queues"]
    changes = later.changes()[["name", "group"]].to_numpy().tolist()
    assert ["Problems with the card machine", "Harbour"] in changes
    assert 181 in later.findings.rows_of(next(h for h in later.findings.harms if h.name == "Pests"))

    read.clear()
    added = later.with_issues(add=["Lost coats: cloakroom"]).issues().set_index("name")
    assert added["rows"]["Lost coats"] == [183]
    assert len(read) < len(later.issue_index.reading.sentences) / 3

    later.issue_index.reading.save(tmp_path)
    assert replace(later, reading=Reading.load(tmp_path)).issues().equals(later.issues())
