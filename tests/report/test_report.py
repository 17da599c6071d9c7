"""Findings and the report. The Hub is empty here, so the model's aspects stand in for issues."""

import json
import re
from html.parser import HTMLParser

import openpyxl
import pandas as pd
import pytest

from absa_demo import InputError, analyze
from absa_demo.data.sample import sample_reviews
from absa_demo.report.writing import summary_text
from tests.support.examples import MARKUP


@pytest.fixture(scope="module")
def sample(analyzer):
    return analyze(analyzer, sample_reviews().frame)


def frame(*texts, **columns):
    return pd.DataFrame({"review": texts, **columns})


def tags_in(path):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda name, attributes: found.append((name, dict(attributes)))
    parser.feed(path.read_text("utf-8"))
    return found


def test_issues_are_ranked_by_stars_lost_and_their_rows_and_quotes_are_real(sample):
    issues, texts = sample.issues(), sample.corpus.reviews["text"]
    assert issues["stars_lost_in_all"].fillna(0).clip(0).is_monotonic_decreasing
    assert issues["stars_lost"][0] > 0.5
    for issue in issues.itertuples():
        assert len(set(issue.rows)) == issue.reviews
        assert issue.quotes
        for quote in issue.quotes:
            assert quote["row"] in issue.rows
            assert quote["text"] in texts[quote["row"] - 1]


def test_quotes_are_specific_recent_and_unlike_each_other(analyzer):
    same = "The waiter was rude and slammed our plates down"
    other = "Our server ignored us for forty minutes and never apologised."
    texts = "Awful!", "Terrible service, absolutely awful.", f"{same}.", f"{same} again.", other
    days = ["2024-06-01", "2024-06-01", "2020-01-01", "2024-05-01", "2022-01-01"]
    issues = analyze(analyzer, frame(*texts, date=days)).issues().set_index("name")
    assert issues["reviews"]["Service"] >= 4
    assert [quote["text"] for quote in issues["quotes"]["Service"]] == [f"{same} again.", other]


def test_a_mixed_review_has_a_complaint_and_odd_ones_are_listed_apart(analyzer):
    texts = (
        "The pizza was delicious. The soup was cold and bland.",
        "The waiter was rude and the food was terrible.",
        "The food was delicious and the staff were wonderful.",
    )
    analysis = analyze(analyzer, frame(*texts, stars=[3, 5, 1]))
    food = analysis.summary().set_index("aspect").loc["food"]
    assert (food["complaint"], food["with_complaint"], food["praise"]) == (1, 2, 1)
    report = analysis.as_report().to_dict()
    assert (report["with_complaint"], sorted(report["disagreements"])) == (2, [2, 3])


def test_a_group_is_named_only_for_an_issue_that_it_clearly_has_more_of(analyzer):
    texts = [f"The waiter at table {n} was rude." for n in range(10)]
    texts += [f"Our soup number {n} was bland." for n in range(30)]
    branches = ["Quay"] * 10 + ["Quay", "Mill", "Park"] * 10
    issues = analyze(analyzer, frame(*texts, branch=branches)).issues().set_index("name")
    assert issues["worst_group"].to_dict() == {"Food": None, "Service": "Quay"}
    assert issues["worst_group_share"]["Service"] == 0.5


def test_a_filter_gives_what_those_reviews_give_alone(sample, analyzer):
    rows = sample.corpus.reviews
    kept = (rows["group"] == "Harbour") & (rows["date"] >= "2025-03-01") & (rows["rating"] < 5)
    alone = analyze(analyzer, sample_reviews().frame[kept])
    within = sample.within(start="2025-03-01", groups="Harbour", ratings=[1, 2, 3, 4])
    pd.testing.assert_frame_equal(within.summary(), alone.summary())
    words = (a.words(top=None).set_index("word")["count"].to_dict() for a in (within, alone))
    assert next(words) == next(words)
    assert within.issues()[["name", "reviews"]].equals(alone.issues()[["name", "reviews"]])
    assert within.table().index.equals(alone.table().index)
    assert set(sample.within(period="year").summary("period")["period"]) == {"2025-01-01"}


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"start": "03/04/2025"}, "Write a date as"),
        ({"start": "2025-05-01", "end": "2025-04-01"}, "is after the last"),
        ({"period": "decade"}, "A period is"),
        ({"ratings": ["many"]}, "numbers for ratings"),
    ],
)
def test_a_bad_filter_is_refused(sample, choice, message):
    with pytest.raises(InputError, match=message):
        sample.within(**choice)


def test_issues_are_renamed_merged_dismissed_and_added(sample):
    before = sample.issues().set_index("name")["rows"]
    edited = sample.with_issues(rename={"Food": "service"}, dismiss=["Price"], add=["Din: loud"])
    after = edited.issues().set_index("name")["rows"]
    assert after["Service"] == sorted({*before["Food"], *before["Service"]})
    assert set(before.index) ^ set(after.index) == {"Food", "Price", "Din"}
    assert edited.with_issues(add=["price"]).issues().set_index("name")["rows"]["Price"]
    for edit in (
        {"dismiss": ["Nothing"]},
        {"rename": {"Food": "Praise for food"}},
        {"add": ["food"]},
    ):
        with pytest.raises(InputError):
            sample.with_issues(**edit)


def test_the_report_needs_no_script_or_network_and_text_stays_text(analyzer, tmp_path):
    texts = [f"The waiter was rude to table {n} {MARKUP} {{{{ 7 * 7 }}}} \ud83d" for n in range(12)]
    groups = pd.Series([MARKUP, "=1+1"] * 6, dtype=object)
    table = pd.DataFrame({"review": pd.Series(texts, dtype=object), "branch": groups})
    analysis = analyze(analyzer, table, group_column="branch")
    analysis.report(page := tmp_path / "report.html")
    tags = tags_in(page)
    assert not {"script", "img", "link", "iframe"} & {name for name, _ in tags}
    assert [a["href"] for _, a in tags if "href" in a or "src" in a] == ["#group-1", "#group-2"]
    assert "{{ 7 * 7 }}" in page.read_text("utf-8")
    analysis.report(tmp_path / "summary.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "summary.xlsx")["Groups"]["A"]
    assert {(cell.value, cell.data_type) for cell in cells[1:]} == {(MARKUP, "s"), ("=1+1", "s")}


def test_a_report_has_only_the_parts_that_its_file_can_fill(sample, analyzer, tmp_path):
    def parts(analysis):
        analysis.report(tmp_path / "r.html")
        analysis.report(tmp_path / "r.xlsx")
        headings = re.findall(r"<h2>([^<]+)", (tmp_path / "r.html").read_text("utf-8"))
        return {*map(str.strip, headings), *openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames}

    further = {"What changed", "Over time", "Groups", "Periods", "Groups by period"}
    assert parts(sample) >= further | {"What to fix", "Issues", "Aspects", "Quotes"}
    bare = parts(analyze(analyzer, frame("The waiter was rude to us.", "Lovely soup.")))
    assert "What to fix" in bare
    assert not bare & further
    assert "What to fix" not in parts(sample.within(groups="Nowhere"))


def test_a_catch_all_aspect_is_never_an_issue(sample):
    assert sample.summary().set_index("aspect")["complaint"]["anecdotes/miscellaneous"] > 10
    assert "General" not in set(sample.issues()["name"])


def test_rows_with_only_a_rating_count_in_the_mean(analyzer, tmp_path):
    found = analyze(analyzer, frame("The soup was bland.", "Good pie.", "", "", stars=[1, 4, 5, 5]))
    found.report(tmp_path / "r.html")
    assert (found.findings.reviews, found.as_report().to_dict()["mean_rating"]) == (2, 3.75)
    assert "from 4 ratings, of which 2 have text" in (tmp_path / "r.html").read_text("utf-8")


def test_quotes_show_characters_and_not_entities(analyzer):
    text = "The fish &amp; chips weren&#39;t fresh and tasted <b>stale</b> and *bland*."
    found = analyze(analyzer, frame(text))
    [quote] = found.issues()["quotes"][0]
    assert quote["text"] == "The fish & chips weren't fresh and tasted stale and *bland*."
    assert found.table()["review"][0] == text
    assert r"\*bland\*" in summary_text(found.as_report())


def test_the_command_prints_json_and_says_that_it_fell_back(command, sample, tmp_path):
    page = tmp_path / "report.html"
    status, out, errors = command("report", "--file", "invented-sample", "--json", "--output", page)
    report = json.loads(out)
    assert (status, report["changes"], report["issue_model"]) == (0, [], None)
    assert [issue["rows"] for issue in report["issues"]] == sample.issues()["rows"].tolist()
    assert "only the chosen model's aspects" in errors
    assert "only the chosen model&#39;s aspects" in page.read_text("utf-8")
    status, _, errors = command("report", "--file", "invented-sample", "--output", "report.pdf")
    assert (status, "must end in one of .html" in errors) == (1, True)
