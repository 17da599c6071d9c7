"""Issues as the bundled model and the real grouping find them. The reviews are model-written."""

import pandas as pd

from absa_demo import analyze
from absa_demo.data.sample import sample_reviews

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


def test_a_later_export_brings_a_new_issue_which_is_flagged_and_can_be_searched_for(bundled):
    model = bundled("any-aspect").with_aspects("restaurants")
    first = analyze(model, sample_reviews().frame)
    assert first.changes().empty
    first = first.with_issues(rename={first.issues()["name"][0]: "The worst"})

    texts = [*PLANTED, "We saw a mouse.", "Awful!", "The cloakroom lost my coat."]
    cells = {"review": texts, "date": str(max(first.file.days)), "stars": 2, "branch": "Harbour"}
    later, planted = analyze(model, pd.DataFrame(cells), earlier=first), set(range(151, 181))
    rows = later.issues().set_index("name")["rows"]
    [new] = (name for name, own in rows.items() if len(planted.intersection(own)) >= 27)
    assert new not in set(first.issues()["name"])
    assert "The worst" in rows
    assert [new, "Harbour"] in later.changes()[["name", "group"]].to_numpy().tolist()
    assert 181 in later.findings.rows_of("Pests")
    assert 182 in later.findings.rows_of("Other complaints", "No reason given")
    assert len(planted.intersection(later.search("card reader not working").rows)) >= 24
    added = later.with_issues(add=["Lost coats: cloakroom"]).issues().set_index("name")
    assert 183 in added["rows"]["Lost coats"]


def test_a_language_that_no_model_reads_makes_no_complaint(bundled):
    texts = ["Die Suppe war kalt und der Kellner sehr unhöflich.", "አገልግሎቱ በጣም ጥሩ ነው እናመሰግናለን"]
    found = analyze(bundled("any-aspect-multilingual"), pd.DataFrame({"review": texts})).mentions()
    assert set(found["row"][found["kind"] != "aspect"]) == {1}
