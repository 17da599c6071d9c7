"""Issues, edits and searches, with a stand-in model whose answers are known."""

import json
from functools import partial

import pandas as pd
import pytest

from absa_demo import InputError, analyze
from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.analyze import as_table
from absa_demo.analysis.run import Run
from absa_demo.corpus.corrections import Correction
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import open_reviews
from absa_demo.issues.edits import IssueEdit
from absa_demo.report import wording
from absa_demo.report.writing import summary_text
from tests.support.reader import WordReader, groups_by_word, reviews

REVIEWS = reviews()
run = partial(analyze, text_column="review", group_column="branch")


def rows(*abouts):
    return [row + 1 for row in REVIEWS.index[REVIEWS["about"].isin(abouts)]]


WAITS = rows("counter", "delivery")


def listed(analysis):
    return analysis.issues().set_index("name")["rows"].to_dict()


def name_of(analysis, about):
    return next(name for name, own in listed(analysis).items() if rows(about)[-1] in own)


def opened(frame):
    return open_reviews(as_table(frame), ReviewOptions(text=("review",), group="branch"))


@pytest.fixture(scope="module")
def reader():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("absa_demo.issues.mentions.find_groups", groups_by_word)
        yield WordReader()


@pytest.fixture(scope="module")
def analysis(reader):
    return run(reader, REVIEWS)


@pytest.fixture
def as_bundled(reader, monkeypatch):
    """Makes the stand-in the bundled model that reads for complaints."""
    monkeypatch.setattr("absa_demo.Analyzer.from_pretrained", lambda *_, **__: reader)


def test_every_complaint_is_in_an_issue_or_among_the_others(analysis):
    report = analysis.as_report().to_dict()
    assert [issue["rows"] for issue in report["issues"]] == [WAITS, rows("rude"), rows("cold")]
    parts = [part["rows"] for part in report["issues"][0]["parts"]]
    assert sorted(parts) == [rows("counter"), rows("delivery")]
    other = report["other_complaints"]
    assert other["rows"] == rows("vague", "odd", "mouse")
    assert [(p["name"], p["rows"]) for p in other["parts"]] == [("No reason given", rows("vague"))]
    assert report["complaint_rows"] == sorted({*range(1, 190)} - {*rows("delicious")})
    assert report["covered"] == 80 / 89
    assert (
        "89 of 189 reviews (47%) complain. These 3 issues hold 90% of them." in report["headline"]
    )
    assert [loved["rows"] for loved in report["loved"]] == [rows("delicious")]
    assert [(harm["name"], harm["rows"]) for harm in report["harm"]] == [("Pests", rows("mouse"))]


def test_each_review_is_read_once_and_any_order_of_rows_gives_the_same_issues(analysis, reader):
    reader.read.clear()
    shuffled = REVIEWS.sample(frac=1, random_state=1)
    again = run(reader, shuffled)
    found = {n: sorted(shuffled.index[r - 1] + 1 for r in own) for n, own in listed(again).items()}
    assert list(found.items()) == list(listed(analysis).items())
    assert sorted(reader.read) == sorted(REVIEWS["review"])


def test_a_filter_changes_counts_and_never_regroups(analysis):
    kept = {row + 1 for row in REVIEWS.index[REVIEWS["date"] < "2024-02"]}
    expected = {name: sorted(kept & {*own}) for name, own in listed(analysis).items()}
    assert listed(analysis.within(end="2024-01-31")) == expected


def test_a_later_export_keeps_names_and_edits_and_a_new_small_issue_is_flagged(analysis, reader):
    first = analysis.with_issues(rename={name_of(analysis, "rude"): "Manners"})
    texts = [f"The card machine failed {n} times." for n in range(30)] + ["The host was rude."]
    june = pd.DataFrame({"review": texts, "date": "2024-06-20", "stars": 2, "branch": "Mill"})
    reader.read.clear()
    later = analyze(reader, june, earlier=first)
    assert sorted(reader.read) == sorted(texts)
    found = listed(later)
    [new] = found.keys() - listed(first).keys()
    assert found.pop(new) == list(range(190, 220))
    assert found == listed(first) | {"Manners": [*rows("rude"), 220]}
    assert [new, "Mill", "worse"] in later.changes()[["name", "group", "verdict"]].values.tolist()


@pytest.mark.usefixtures("as_bundled")
def test_beside_a_small_model_complaints_are_read_only_when_asked_for(analyzer, analysis, reader):
    reader.read.clear()
    small = run(analyzer, REVIEWS)
    assert ("issues" in small.table(), small.summary().empty, reader.read) == (False, False, [])
    assert listed(small) == listed(analysis)
    assert len(small.within(groups="Quay").issues()) == 3
    assert (len(reader.read), "issues" in small.table()) == (len(REVIEWS), True)


def test_a_stopped_run_shows_a_sample_and_ends_with_the_same_issues(
    analysis, reader, tmp_path, monkeypatch
):
    monkeypatch.setattr("absa_demo.analysis.predictions._CHUNK_TEXTS", 60)
    stopped = Run(reader, opened(REVIEWS))
    next(stopped.steps())
    stopped.analysis().save(tmp_path)
    sample = Analysis.load(tmp_path, opened(REVIEWS))
    assert sample.warnings == ["These findings are of a random sample: 60 of 189 reviews."]
    assert 0.3 < sample.findings.share < 0.65  # the file's first 60 all complain
    assert listed(Run(reader, sample.file, sample).finish()) == listed(analysis)


def test_another_model_for_aspects_reads_no_complaint_again(analysis, analyzer, tmp_path):
    bundled = WordReader("any-aspect")
    Run(bundled, analysis.file).finish().save(tmp_path)
    bundled.read.clear()
    saved = Analysis.load(tmp_path, analysis.file)
    again = Run(analyzer, analysis.file, saved, load=lambda _: bundled).finish()
    assert (listed(again), again.model, bundled.read) == (listed(analysis), analyzer.name, [])
    assert again.summary().equals(analysis.summary())


def test_a_lean_run_groups_a_sample_and_keeps_no_vectors(analysis, reader, monkeypatch):
    monkeypatch.setattr("absa_demo.analysis.predictions._CHUNK_TEXTS", 25)
    monkeypatch.setattr("absa_demo.analysis.run.GROUPED_REVIEWS", 110)
    lean, full = (Run(reader, analysis.file, lean=lean).finish() for lean in (True, False))
    assert (lean.corpus.vectors.size, len(lean.corpus.occurrences)) == (0, 0)
    assert listed(lean) == listed(full)
    assert list(listed(lean).values()) == list(listed(analysis).values())


def test_a_stray_review_in_another_language_goes_to_the_multilingual_model(reader):
    spanish = "El camarero fue muy rude con nosotros y la comida llegó después de una hora."
    file = opened(pd.concat([REVIEWS, REVIEWS[:1].assign(review=spanish)]))
    multilingual = WordReader("any-aspect-multilingual", ("en", "es"))
    found = Run(reader, file, load=lambda _: multilingual).finish()
    assert (multilingual.read, found.warnings) == ([spanish], [])
    assert listed(found)[name_of(found, "rude")] == [*rows("rude"), 190]

    def refuse(name):
        raise InputError(f"No {name}.")

    without = Run(reader, file, load=refuse).finish()
    assert (without.findings.reviews, without.warnings[0][:20]) == (189, "1 review is left out")


def test_a_few_reviews_get_a_plain_list_and_no_advice(reader, tmp_path):
    few = run(reader, REVIEWS.drop_duplicates("about"))
    few.report(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert few.issues().empty
    assert all(text in page for text in ("came cold", "was rude to us", "simply listed"))
    thin = run(reader, REVIEWS.groupby("about").head(4))
    assert "too few to say what comes first" in wording.headline(thin.findings)
    assert "Fix first" not in page + summary_text(thin.as_report())


def test_an_issue_with_no_clear_cost_is_never_to_be_fixed_first(reader):
    frame = REVIEWS[REVIEWS["about"].isin(["rude", "cold", "delicious"])]
    stars = [1 if about == "rude" else 3 + n % 3 for n, about in enumerate(frame["about"])]
    findings = run(reader, frame.assign(stars=stars)).findings
    assert [issue.reviews for issue in findings.issues] == [24, 16]
    assert [issue.reviews for issue in findings.fix_first] == [24]


def test_the_answers_to_what_could_be_better_are_complaints(reader):
    cons = ["The parking", "Nothing to complain about.", "It was all delicious!", "Cold soup"]
    form = pd.DataFrame({"What did you like?": "The patio", "What could be better?": cons})
    report = analyze(reader, form, text_column=list(form)).as_report().to_dict()
    assert report["complaint_rows"] == [1, 4]
    assert ("%" in report["headline"], "What could be better?" in report["headline"]) == (
        False,
        True,
    )


def test_a_wrong_quote_leaves_with_its_neighbours_and_the_latest_word_holds(analysis):
    name, text = name_of(analysis, "counter"), REVIEWS["review"][0]
    wrong = Correction(text, {name: "absent"}, kind="issue")
    assert listed(analysis.edited([wrong]))[name] == WAITS[1:]
    assert 1 in analysis.edited([wrong]).findings.rows_of("Other complaints")
    near = analysis.neighbours(name, text)
    assert sorted(each.row + 1 for each in near) == rows("counter")[1:]
    right = Correction(text, {"Queues": "negative"}, kind="issue")
    edits = [wrong, IssueEdit("rename", name, "Queues"), right]
    assert [len(listed(analysis.edited(edits[:n]))["Queues"]) for n in (2, 3)] == [39, 40]
    vague = Correction(REVIEWS["review"][180], {"Other complaints": "absent"}, kind="issue")
    assert analysis.edited([vague]).findings.with_complaint == 88


def test_a_quote_corrected_to_praise_leaves_its_issue_and_complains_no_more(analysis):
    row = rows("rude")[0]
    positive, negative = (
        Correction(REVIEWS["review"][row - 1], {"service": polarity})
        for polarity in ("positive", "negative")
    )
    corrected = analysis.edited([negative, positive])
    assert listed(corrected)[name_of(analysis, "rude")] == rows("rude")[1:]
    cells = corrected.table().iloc[row - 1][["complains", "service_polarity", "checked_by_user"]]
    assert cells.tolist() == ["no", "positive", "service"]
    assert listed(analysis.edited([positive, negative])) == listed(analysis)


def test_an_edit_of_an_issue_that_was_not_found_takes_effect_by_meaning(analysis):
    renamed = listed(analysis.with_issues(rename={"Slow service": "Queues"}))
    assert (renamed["Queues"], len(renamed)) == (WAITS, 3)
    assert WAITS not in listed(analysis.with_issues(dismiss=["Slow service"])).values()


def test_a_search_finds_by_meaning_takes_answers_and_can_be_kept(analysis):
    found = analysis.search("slow service")
    assert (found.rows, found.reviews) == (WAITS, 40)
    assert found.sentences["similarity"].is_monotonic_decreasing
    assert {*analysis.within(groups="Park").search("slow service").rows} < {*WAITS}
    answers = [
        Correction(REVIEWS["review"][0], {"slow service": "absent"}, kind="issue"),
        Correction(REVIEWS["review"][187], {"slow service": "negative"}, kind="issue"),
    ]
    answered, expected = analysis.edited(answers), [*WAITS[1:], 188]
    assert (answered.search("slow service").rows, listed(answered)) == (expected, listed(analysis))
    assert listed(answered.with_issues(add="slow service"))["slow service"] == expected
    for query in ("", " ", "x" * 201):
        with pytest.raises(InputError):
            analysis.search(query)


def test_a_search_finds_its_very_words_in_a_sentence_about_something_else(reader):
    texts = ["The soup came cold at the Lido.", "The soup came cold, Lidocaine aside."]
    frame = pd.concat([REVIEWS, REVIEWS[:2].assign(review=texts)])
    assert {190, 191} & {*run(reader, frame).search("lido").rows} == {190}


def test_a_search_for_a_listed_name_has_that_issues_count(analysis):
    merged = analysis.with_issues(rename={name_of(analysis, x): "Rude" for x in ("rude", "cold")})
    assert merged.search("RUDE").rows == listed(merged)["Rude"] == rows("rude", "cold")


def test_a_search_shows_the_cases_near_its_line(analysis, monkeypatch):
    monkeypatch.setattr("absa_demo.issues.search._BORDER", 0.45)
    [first, *_] = borderline = analysis.search("rude").borderline
    assert {each.row + 1 for each in borderline} <= {*rows("rude")}
    answered = analysis.edited([Correction(first.text, {"rude": "absent"}, kind="issue")])
    assert first.text not in [each.text for each in answered.search("rude").borderline]


def test_before_and_after_a_day(reader):
    fixed = REVIEWS["about"].eq("rude")
    frame = REVIEWS.assign(date=REVIEWS["date"].mask(fixed, "2024-02-10"))
    found = run(reader, frame)
    changes = found.changes(since="2024-03-03").query("group.isna()").set_index("name")
    rude, is_before = changes.loc[name_of(found, "rude")], frame["date"] < "2024-03-03"
    assert (rude.before, rude.after, rude.verdict) == (24 / is_before.sum(), 0, "better")
    assert rude.before_low < rude.before < rude.before_high
    assert changes["verdict"][name_of(found, "cold")] == "too early to tell"
    rating = changes.loc["Mean rating"]
    assert (rating.before, rating.verdict) == (frame["stars"][is_before].mean(), "better")
    assert "the mean rating is up from" in wording.headline(found.findings, "2024-03-03")
    assert "is down from" in wording.headline(found.findings, "2024-03-03").split(rude.name)[-1]
    assert found.changes(since="2030-01-01").empty


def test_each_group_is_set_against_the_rest(analysis):
    table = analysis.by_group()
    flagged = table[table["verdict"] == "worse"][["group", "name", "reviews", "rest_share"]]
    assert flagged.values.tolist() == [["Quay", name_of(analysis, "rude"), 24, 0]]
    assert len(table) == 9
    ratings, complaints = analysis.findings.group_verdicts()
    assert (ratings["Quay"], complaints["Quay"]) == ("worse", "worse")


def test_exported_rows_count_as_the_report_does(reader):
    found = run(reader, pd.concat([REVIEWS, REVIEWS[:5]]))
    table, mentions = found.table(), found.mentions()
    assert (table["complains"] == "yes").sum() == found.findings.with_complaint
    assert table["issues"].value_counts().to_dict() == {n: len(r) for n, r in listed(found).items()}
    assert {"aspect", "issue", "loved", "harm", "complaint"} == set(mentions["kind"])
    for each in mentions.itertuples():
        assert table["review"].iloc[each.row - 1][each.start : each.end] == each.text


@pytest.mark.usefixtures("as_bundled")
def test_the_command_answers_as_python_does(analysis, command, tmp_path):
    REVIEWS.drop(columns="about").to_csv(file := tmp_path / "a.csv", index=False)
    options = ("--file", file, "--model", "any-aspect")
    outputs = ("--output", tmp_path / "summary.md", "--rows", tmp_path / "rows.csv")
    _, printed, _ = command(
        "report", *options, *outputs, "--json", "--sentences", "--since", "2024-03-03"
    )
    report = json.loads(printed)
    assert {issue["name"]: issue["rows"] for issue in report["issues"]} == listed(analysis)
    assert (len(report["sentences"]), len(report["by_group"])) == (len(analysis.mentions()), 9)
    assert report["rating_change"]["after"] == analysis.changes("2024-03-03")["after"][0]
    assert "1. **" in (tmp_path / "summary.md").read_text("utf-8")
    command("predict", *options, "--output", tmp_path / "predicted.csv")
    for name in ("rows.csv", "predicted.csv"):
        assert (
            pd.read_csv(tmp_path / name)["issues"].dropna().tolist()
            == analysis.table()["issues"].dropna().tolist()
        )
    assert "too early to tell" in command("report", *options, "--since", "2024-03-03")[1]
    found = json.loads(command("search", "slow service", *options, "--json")[1])
    assert (found["query"], found["reviews"], found["rows"]) == ("slow service", 40, WAITS)
    assert "40 of 189 reviews (21%) say" in command("search", "slow service", *options)[1]
