import io
import json

import openpyxl
import pandas as pd
import pytest

from absa_demo import Analyzer
from absa_demo.cli import main
from tests.support.examples import PIZZA, TINY, as_xml, parking

FIVE_ROWS = "id,text\n1,Good pie.\n2,Slow staff.\n3,\n4,Good pie.\n5,NA\n"


def test_predict_prints_a_table_or_the_documented_object(command, analyzer):
    rows = sorted(line.split()[:2] for line in command("predict", PIZZA)[1].splitlines()[1:])
    assert rows == [["food", "positive"], ["service", "negative"]]
    output = command("predict", PIZZA, "--json", "--device", "cpu")[1]
    assert json.loads(output) == analyzer.predict(PIZZA)[0].to_dict()


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_file_gives_a_line_per_row_in_order(command, write, name):
    texts = ["Good pie.", "Slow staff.", "", "Good pie.", "NA"]
    lines = "\n".join(json.dumps({"text": text or None}) for text in texts)
    status, output, notes = command(
        "predict", "--json", "--file", write(name, FIVE_ROWS if "csv" in name else lines)
    )
    found = [json.loads(line) for line in output.splitlines()]
    assert (status, [entry["text"] for entry in found]) == (0, texts)
    assert found[0] == found[3]
    assert "5 rows: 3 analyzed, 2 empty, 0 duplicate, 0 too long" in notes


def test_an_export_keeps_rows_and_leaves_undetected_aspects_blank(command, write, tmp_path):
    command("predict", "--file", write("a.csv", FIVE_ROWS), "--output", tmp_path / "out.csv")
    table = pd.read_csv(tmp_path / "out.csv", keep_default_na=False, dtype=str)
    assert list(table.columns[:3]) == ["id", "text", "status"]
    assert list(table["text"]) == ["Good pie.", "Slow staff.", "", "Good pie.", "NA"]
    assert list(table["food_polarity"][:4]) == ["positive", "", "", "positive"]
    assert set(table["price_probability"]) == {""}


def test_a_formula_stays_text_in_every_export(command, write, tmp_path):
    bell = "Good pie. " * 20 + "\x07"  # which no sheet can hold as it is
    source = write("a.csv", f"text,=name,change\n=1+1,@x,-5\n{bell},b,+2\n")
    for suffix in ("csv", "xlsx", "jsonl"):
        assert command("predict", "--file", source, "--output", tmp_path / f"o.{suffix}")[0] == 0
    header, first = (tmp_path / "o.csv").read_text("utf-8-sig").splitlines()[:2]
    assert (header[:11], first[:13]) == ("text,'=name", "'=1+1,'@x,-5,")
    cell = openpyxl.load_workbook(tmp_path / "o.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert json.loads((tmp_path / "o.jsonl").read_text().splitlines()[0])["text"] == "=1+1"


def test_ambiguous_dates_are_left_as_typed_and_the_option_is_named(command, write, tmp_path):
    options = ["--file", write("a.csv", "text,date\nGood pie.,02/03/2024\n")]
    status, _, notes = command("predict", *options, "--output", tmp_path / "out.csv")
    assert (status, "--date-order" in notes) == (0, True)
    assert "02/03/2024,analyzed,positive" in (tmp_path / "out.csv").read_text("utf-8")
    assert "--date-order" not in command("predict", *options, "--date-order", "day-first")[2]


def test_words(command):
    options = ["--aspect", "Food", "--rank", "mean", "--max-count", 1, "--top", 7, "--json"]
    words = json.loads(command("words", "--file", "invented-sample", *options)[1])
    assert [word["count"] for word in words] == [1] * 7
    assert words[0].keys() >= {"word", "count", "weight", "score"}


def test_train_then_evaluate(command, write, tmp_path):
    labelled, model = write("a.xml", as_xml(parking())), tmp_path / "model"
    status, output, notes = command("train", labelled, "--output", model, "--vectors", "none")
    assert status == 0
    assert "Polarity accuracy" in output
    assert all(part in notes for part in ("40 read, 40 used", "parking: 20 positive", "Training:"))
    assert Analyzer.from_pretrained(model).aspects == ("parking",)
    scores = json.loads(command("evaluate", labelled, "--model", model, "--json")[1])
    metrics = [
        "detection_f1",
        "detection_macro_f1",
        "polarity_accuracy",
        "joint_accuracy",
        "pair_f1",
    ]
    assert [scores[metric] for metric in metrics] == [1] * 5


def test_a_review_cannot_steer_the_terminal(command):
    assert "\x1b" not in command("predict", "Good \x1b[2J pie.", "--model", TINY)[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["predict"], "either texts"),
        (["predict", "--file", "missing.csv"], "no file named"),
        (["predict", "a", "--model", "nonesuch"], "as-capsules-restaurants"),
        (["predict", "a", "--device", "tpu"], "no device"),
        (["predict", "a", "--output", "a.pdf"], "must end in"),
        (["predict", "--file", "a.csv", "--output", "a.csv"], "the file being read"),
        (["predict", "a" * 50_001], "limit is 50,000"),
        (
            ["words", "--file", "invented-sample", "--aspect", "wifi", "--model", TINY],
            "no aspect 'wifi'",
        ),
        (["deploy", "demo"], "owner/name"),
    ],
)
def test_a_mistake_ends_in_one_message(command, arguments, cause):
    status, output, errors = command(*arguments)
    assert (status, output, len(errors.splitlines())) == (1, "", 1)
    assert cause in errors


def test_output_is_utf8_whatever_the_system_prefers(monkeypatch):
    printed = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr("sys.stdout", printed)
    assert main(["predict", "Great pizza 😀", "--model", str(TINY)]) == 0
    assert "Great pizza 😀" in printed.buffer.getvalue().decode()


def test_the_brief_form_has_only_the_detected_aspects(command):
    text = "The pizza was divine, but our waiter ignored us."
    whole, brief = (json.loads(command("predict", text, flag)[1]) for flag in ("--json", "--brief"))
    fields = ("aspect", "probability", "detected", "polarity")
    detected = [{name: r[name] for name in fields} for r in whole["aspects"] if r["detected"]]
    assert brief["aspects"] == sorted(detected, key=lambda result: -result["probability"])
    assert len(detected) == 2
