"""What the second release (commit fdb2cab) added to docs/api.md and to the pages that it links.

These tests passed on that commit, and use only public names. They pin names, arguments, keys,
columns and their meanings, and not which issues are found. If one fails, mend the package.
The Hub is empty here, so the model's aspects stand in for issues. The inputs are model-written.
"""

import inspect
import json
import re

import openpyxl
import pandas as pd
import pytest

import absa_demo
from absa_demo import (
    Analyzer,
    InputError,
    LabelChoices,
    SentenceCache,
    analyze,
    evaluate,
    read_examples,
    suggest_aspects,
    train,
)
from absa_demo.cli import main
from tests.released.pins import LABELLED, MODEL, TEXTS

NAMED = MODEL.with_name("format-1-any-aspect")
EXPORTS = (
    "Analyzer Example InputError LabelChoices Prediction SentenceCache analyze evaluate "
    "read_examples suggest_aspects train"
)
ISSUE = (
    "name reviews share rows quotes worst_group worst_group_share discovered stars_lost "
    "stars_lost_low stars_lost_high stars_lost_in_all"
)
CHANGE = (
    "name group before after reviews_before reviews_after total_before total_after since p_value"
)
REPORT = (
    "issues changes compared loved harm disagreements groups periods aspects file model "
    "issue_model issue_list reviews with_complaint mean_rating notes"
)
READING = (
    "--file --text-column --date-column --rating-column --group-column --date-order --encoding"
)
CHOICES = "--layout --files --columns --codes --sides --level"
FLAGS = {
    "predict": f"{READING} --aspects --brief --by --attention",
    "words": f"{READING} --aspects --merge",
    "report": f"{READING} --aspects --output --json --start --end --group --rating --period",
    "suggest": "--file --model --json",
    "evaluate": f"--aspects {CHOICES}",
    "train": f"--keep-aspects --dry-run {CHOICES}",
}


def has(found, names):
    return set(names.split()) <= set(found)


def reviews():
    """120 reviews. Parking is awful in 3 of March's 60 and in 40 of August's, which are at Quay."""
    rows = []
    for n in range(120):
        day = f"2024-{3 if n < 60 else 8:02}-{n % 28 + 1:02}"
        if n < 3 or 60 <= n < 100:
            rows.append((f"Last night parking was awful again in bay {n}.", day, 1 + n % 2, "Quay"))
        else:
            rows.append(
                (f"The soup was tasty today at table {n}.", day, 4 + n % 2, ("Quay", "Mill")[n % 2])
            )
    return pd.DataFrame(rows, columns=["review", "day", "stars", "branch"])


AWFUL = [1, 2, 3, *range(61, 101)]  # rows count from 1


@pytest.fixture(scope="module")
def analysis(tiny):
    return analyze(tiny, reviews(), progress=False)


@pytest.fixture
def named(hub, offer_base):
    offer_base()
    return Analyzer.from_pretrained(NAMED, device="cpu")


@pytest.fixture
def run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reviews().to_csv("reviews.csv", index=False)

    def run(line, *more, model=MODEL):
        status, output, errors = command(*line.split(), *more, "--model", model, "--device", "cpu")
        assert status == 0, errors
        return output

    return run


def test_exports():
    assert has(absa_demo.__all__, EXPORTS)


@pytest.mark.parametrize(
    ("function", "required", "optional"),
    [
        (Analyzer.with_aspects, "self aspects", "cache"),
        (SentenceCache, "", "megabytes"),
        (analyze, "analyzer reviews", "text_column encoding earlier"),
        (suggest_aspects, "reviews", "analyzer text_column"),
        (LabelChoices, "", "layout files columns codes sides level"),
        (read_examples, "", "codes choices"),
        (train, "data", "keep_aspects choices"),
        (evaluate, "analyzer examples", "choices"),
    ],
)
def test_arguments(function, required, optional):
    bind = inspect.signature(function).bind
    assert all(name == value for name, value in bind(*required.split()).arguments.items())
    bind(**dict.fromkeys(f"{required} {optional}".split()))


@pytest.mark.parametrize("name", FLAGS)
def test_flags(name, capfd):
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    assert has(re.findall(r"[\w-]+", capfd.readouterr().out), FLAGS[name])


def test_the_brief_form_and_attention(tiny, run):
    [prediction] = tiny.predict(TEXTS[0])
    brief = prediction.to_dict(brief=True)
    assert set(brief) == {"text", "notes", "aspects"}
    assert {each["aspect"]: each["polarity"] for each in brief["aspects"]} == {
        "food": "negative",
        "parking": "positive",
    }
    assert has(brief["aspects"][0], "aspect probability detected polarity")
    assert json.loads(run("predict --json --brief", TEXTS[0])) == brief

    printed = json.loads(run("predict --json --attention", TEXTS[0]))["attention"]
    for found in (prediction.attention(), printed):
        assert [TEXTS[0][w["start"] : w["end"]] for w in found["words"]][:2] == ["Parking", "was"]
        assert (found["words"][0]["word"], found["words"][-1]["sentence"]) == ("Parking", 1)
        for attention in ("aspect", "sentiment"):  # it adds up to 1 in each of two sentences
            assert sum(found["weights"]["food"][attention]) == pytest.approx(2, abs=0.01)
    assert "bland" in prediction._repr_html_()


def test_named_aspects(named, tiny, write, run):
    cache = SentenceCache(megabytes=1)
    lists = (["soup", "price: cost"], "soup; price: cost", write("list.txt", "soup\nprice: cost"))
    for aspects in lists:
        own = named.with_aspects(aspects, cache=cache)
        assert [result.aspect for result in own.predict(TEXTS)[0].aspects] == ["soup", "price"]
    assert isinstance(own.notes, list)
    assert cache.used_bytes > 0
    cache.clear()
    assert cache.used_bytes == 0
    for ready in ("restaurants", "hotels", "apps", "products", "online-shops", "travel"):
        assert len(named.with_aspects(ready).aspects) >= 10
    for ready in ("courses", "employers", "health-care", "local-services", "Hotel"):
        assert len(named.with_aspects(ready).aspects) >= 10
    assert (named.takes_names, tiny.takes_names) == (True, False)
    with pytest.raises(InputError):
        tiny.with_aspects(["soup"])
    printed = json.loads(run("predict --json --aspects soup;price", TEXTS[0], model=NAMED))
    assert [result["aspect"] for result in printed["aspects"]] == ["soup", "price"]


def test_suggestions(bundled):
    model = bundled("any-aspect", device="cpu")
    texts = [f"The {thing} in room {n} was dirty." for n in range(6) for thing in ("bed", "shower")]
    found = suggest_aspects(texts, analyzer=model)
    assert 0 < len(found) <= 15
    for each in found:
        assert has(each.to_dict(), "aspect hints share example")
        assert (0 < each.share <= 1, each.example in texts) == (True, True)
        assert all(isinstance(hint, str) for hint in each.hints)
    assert list(model.with_aspects(found).aspects) == [each.aspect for each in found]


def test_a_review_that_spans_columns_and_an_encoding(tiny, write, run):
    path = write("stays.csv", "liked,disliked\nCafé soup was tasty.,Parking\n".encode("cp1252"))
    found = analyze(tiny, path, text_column=["liked", "disliked"], encoding="cp1252")
    [row] = found.table().to_dict("records")
    assert (row["liked"], row["parking_polarity"]) == ("Café soup was tasty.", "negative")
    assert has(row, "status food_polarity food_probability food_words")
    assert "1252" in found.encoding
    assert analyze(tiny, reviews()[:3]).encoding is None
    line = "predict --json --encoding cp1252 --text-column liked --text-column disliked --file"
    assert [s["column"] for s in json.loads(run(line, path))["sentences"]] == ["liked", "disliked"]


def test_summaries_and_words(analysis, run):
    summary = analysis.summary().set_index("aspect")
    assert summary["with_complaint"].to_dict() == {"food": 0, "parking": len(AWFUL)}
    printed = json.loads(run("predict --json --file reviews.csv --by group"))
    assert {(row["group"], row["aspect"]): row["complaint"] for row in printed}[
        "Quay", "parking"
    ] == len(AWFUL)
    assert has(
        analysis.words("food", rank="rare", merge=True), "word count weight score seen merged"
    )


def test_issues(analysis):
    issues = analysis.issues()
    assert has(issues, ISSUE)
    first = issues.iloc[0]
    assert (list(first["rows"]), first["reviews"]) == (AWFUL, len(AWFUL))
    assert first["share"] == pytest.approx(len(AWFUL) / 120, abs=1e-3)
    assert first["stars_lost_low"] < first["stars_lost"] < first["stars_lost_high"]
    assert first["stars_lost"] == pytest.approx(3, abs=0.1)
    assert first["stars_lost_in_all"] == pytest.approx(first["stars_lost"] * len(AWFUL), abs=0.5)
    assert first["worst_group"] == "Quay"
    at_quay = (reviews()["branch"] == "Quay").sum()
    assert first["worst_group_share"] == pytest.approx(len(AWFUL) / at_quay, abs=1e-3)
    assert first["quotes"]
    for quote in first["quotes"]:
        assert quote["text"] in reviews()["review"][quote["row"] - 1]


def test_changes(analysis):
    changes = analysis.changes()
    assert has(changes, CHANGE)
    overall = changes[changes["group"].isna() & (changes["name"] == analysis.issues()["name"][0])]
    [change] = overall.to_dict("records")
    assert (change["reviews_before"], change["total_before"]) == (2, 57)  # from 2 March
    assert (change["reviews_after"], change["total_after"]) == (40, 60)
    assert (change["before"], change["after"]) == pytest.approx((2 / 57, 40 / 60), abs=1e-3)
    assert change["p_value"] < 0.001


def test_filters_and_edits(analysis):
    name = analysis.issues()["name"][0]
    part = analysis.within(start="2024-08-01", end="2024-08-31", groups=["Quay"], ratings=[1])
    assert list(part.issues()["rows"][0]) == list(range(61, 101, 2))
    assert len(part.table()) == 20
    periods = analysis.within(period="quarter").summary(by="period")["period"]
    assert {"2024-01-01", "2024-07-01"} <= set(periods)

    renamed = analysis.with_issues(rename={name: "Car park"}).issues().set_index("name")
    assert (list(renamed["rows"]["Car park"]), name in renamed.index) == (AWFUL, False)
    assert name not in set(analysis.with_issues(dismiss=[name]).issues()["name"])
    assert name in set(analysis.with_issues(add=["Lost coats: cloakroom"]).issues()["name"])
    assert analysis.issues()["name"][0] == name


def test_a_later_export(tiny, tmp_path):
    reviews()[:80].to_csv(tmp_path / "may.csv", index=False)
    reviews()[70:].to_csv(tmp_path / "june.csv", index=False)
    first = analyze(tiny, tmp_path / "may.csv")
    first = first.with_issues(rename={first.issues()["name"][0]: "Car park"})
    both = analyze(tiny, tmp_path / "june.csv", earlier=first)
    assert list(both.issues().set_index("name")["rows"]["Car park"]) == AWFUL


def test_reports(analysis, run, tmp_path):
    report = json.loads(run("report --file reviews.csv --json --output report.html"))
    assert has(report, REPORT)
    assert has(report["issues"][0], ISSUE)
    assert has(report["changes"][0], CHANGE)
    assert has(report["compared"], "since start end")
    assert has(report["loved"][0], "name reviews share rows quotes")
    assert (report["file"], report["issue_model"]) == ("reviews.csv", None)
    assert (report["reviews"], report["with_complaint"]) == (120, len(AWFUL))
    assert report["mean_rating"] == pytest.approx(reviews()["stars"].mean(), abs=0.01)
    assert (report["issues"][0]["rows"], report["disagreements"]) == (AWFUL, [])
    assert (len(report["groups"]), len(report["aspects"]), bool(report["periods"])) == (2, 2, True)
    assert "<script" not in (tmp_path / "report.html").read_text("utf-8")

    line = "report --file reviews.csv --json --start 2024-08-01 --end 2024-08-31 --group Quay"
    part = json.loads(run(f"{line} --rating 1 --rating 2 --period month"))
    assert (part["reviews"], part["issues"][0]["rows"]) == (40, AWFUL[3:])

    for name in ("python.html", "python.xlsx"):
        analysis.report(tmp_path / name)
    assert analysis.issues()["name"][0] in (tmp_path / "python.html").read_text("utf-8")
    sheets = {"Issues", "Aspects", "Groups", "Periods", "Groups by period", "Quotes", "Changes"}
    sheets |= {"Aspects in detail", "About"}
    assert sheets <= set(openpyxl.load_workbook(tmp_path / "python.xlsx").sheetnames)


def test_label_choices_scores_and_updates(tiny, write):
    path = write("labels.csv", LABELLED.replace("aspect", "topic", 1).replace("positive", "yum"))
    choices = LabelChoices(layout="long", columns={"topic": "aspect"}, codes={"yum": "positive"})
    assert read_examples(path, choices=choices)[0].labels == {"parking": "positive"}
    scores = evaluate(tiny, path, choices=choices)
    assert has(scores, "detection_ece polarity_ece aspects polarities confusion reliability notes")

    fix = write("fix.csv", "text,aspect,polarity\nParking was easy.,parking,negative\n")
    updated = train(fix, start_from=MODEL, keep_aspects=True, device="cpu", progress=False)
    assert updated.aspects == tiny.aspects
    assert updated.predict("Parking was easy.")[0].detected[0].polarity == "negative"
