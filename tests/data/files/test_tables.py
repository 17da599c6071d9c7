import csv
import io
import json
from datetime import datetime

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from absa_demo import InputError
from absa_demo.data.files.source import FileOptions
from absa_demo.data.files.tables import read_table
from tests.support.examples import zipped

ROWS = [
    ["Review", "Stars"],
    ["Crème brûlée, très bon; wow", "5"],
    ["NA", "007"],
    ['A "slow" café', "2"],
]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def delimited(rows=ROWS, separator=",", end="\n"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator=end).writerows(rows)
    return buffer.getvalue()


def workbook(**sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False, startrow=2)
    return buffer.getvalue()


def open_document(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="a">{body}</table:table>',
        }
    )


def cells(path):
    frame = read_table(path).frame
    return [list(frame.columns), *frame.to_numpy().tolist()]


SAVED_AS = {
    "Reviews.CSV": delimited(),
    "semicolons.csv": delimited(separator=";", end="\r\n"),
    "bars.csv": delimited(separator="|", end="\r"),
    "tabs.tsv": delimited(separator="\t"),
    "hint.csv": "sep=;\n" + delimited(separator=";"),
    "title.csv": "Guest feedback for May\n\n" + delimited() + ",\n\n",
    "repeated-header.csv": delimited([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "windows.csv": delimited().encode("cp1252"),
    "bom.csv": delimited().encode("utf-8-sig"),
    "unicode.txt": delimited(separator="\t").encode("utf-16"),
    "records.json": FRAME.to_json(orient="records"),
    "wrapped.json": json.dumps({"ok": True, "data": {"items": FRAME.to_dict("records")}}),
    "place.json": json.dumps({"photos": list("abcde"), "reviews": FRAME.to_dict("records")}),
    "fenced.json": f"```json\n{FRAME.to_json(orient='records', indent=1)}\n```\n",
    "fenced.jsonl": f"```\n{FRAME.to_json(orient='records', lines=True)}```",
    "pandas.json": FRAME.to_json(),
    "split.json": FRAME.to_json(orient="split"),
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "table.parquet": FRAME.to_parquet(),
    "book.xlsx": workbook(only=FRAME),
    "book.ods": open_document(ROWS),
    "text-named.xls": delimited(separator="\t"),
    "book-named.xls": workbook(only=FRAME),
    "book-named.csv": workbook(only=FRAME),
    "reviews.json.csv": delimited(),
    "reviews.csv.old": delimited(),
    "unicode.csv": delimited().encode("utf-16"),
    "one.zip": zipped({"folder/reviews.csv": delimited(), "__MACOSX/._x": "junk"}),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_however_it_is_saved_the_table_is_the_same(write, name):
    assert cells(write(name, SAVED_AS[name])) == ROWS


def test_a_workbook_of_one_sheet_keeps_the_files_name(write):
    assert read_table(write("may.xlsx", workbook(Sheet1=FRAME))).name == "may.xlsx"


def test_every_sheet_is_read_and_named(write):
    frame = read_table(write("a.xlsx", workbook(N=FRAME, S=FRAME.rename(columns=str.lower)))).frame
    assert list(frame["Review"]) == 2 * list(FRAME["Review"])
    assert list(frame["sheet"]) == list("NNNSSS")


@pytest.mark.parametrize("name", ["one.csv", "one.txt"])
def test_one_column_keeps_its_commas_and_blank_rows(write, name):
    text = "text\n" * name.endswith("csv") + "Tasty, but tiny.\n\nSlow staff, sadly.\n"
    assert cells(write(name, text)) == [
        ["text"],
        ["Tasty, but tiny."],
        [""],
        ["Slow staff, sadly."],
    ]


def test_a_first_review_is_not_taken_for_a_header(write):
    table = read_table(write("a.csv", "Great pie.,5\nSlow staff.,2\n"))
    assert len(table.frame) == 2
    assert "no header" in table.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "text,stars\nGood,5\nBad, sadly,1\n", "Row 3 .* lack its quotes"),
        ("a.csv", 'text,stars\nGood,5\n"Bad, sadly,1\nFine,3\n', "quote .* line 3"),
        ("a.csv", " \n", "is empty"),
        ("a.csv", "text,stars\n", "no rows"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "Line 2"),
        ("a.json", '{"a":' * 30 + "1" + "}" * 30, "nested over 20"),
        ("a.json", "[" * 100_000, "nested over 20"),
        ("a.xlsx", "not a workbook", "damaged"),
        ("a.xls", "<html><table><tr><td>Good pie.", "web page"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        ("a.csv", "text\n" + "\n" * 2_000_001, "blank lines in a row"),
        ("a.parquet", "not parquet", "as Parquet"),
        ("a.pdf", "%PDF", "Use CSV"),
        ("a.zip", zipped({"b.zip": "x"}), "another zip"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_cause(write, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(write(name, content))


def test_the_limits_of_size(write, monkeypatch):
    with pytest.raises(InputError, match="over 2 rows"):
        read_table(write("a.csv", delimited()), max_rows=2)
    with pytest.raises(InputError, match="unpacks to over 500 MB"):
        read_table(write("a.zip", zipped({f"{n}.csv": bytes(51_000_000) for n in range(10)})))
    monkeypatch.setattr("absa_demo.data.files.source.MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="Split it"):
        read_table(write("a.csv", delimited()))


def test_a_workbook_is_refused_under_its_own_name_as_soon_as_its_sheets_pass_the_limit(write):
    sheet = pd.DataFrame({"text": ["Good pie."] * 400})
    path = write("a.xlsx", workbook(first=sheet, second=sheet))
    with pytest.raises(InputError, match=r"a\.xlsx has over 200 rows"):
        read_table(path, max_rows=200)
    assert len(read_table(path, max_rows=800).frame) == 800


def test_a_zip_is_refused_at_the_file_that_passes_the_limit(write):
    files = {"a.csv": delimited(), "b.csv": delimited(), "never-read.json": "[{"}
    with pytest.raises(InputError, match=r"a\.zip has over 5 rows"):
        read_table(write("a.zip", zipped(files)), max_rows=5)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "text," * 16_385 + "\n" + "1," * 16_385, "over 16,384 columns"),
        ("a.json", json.dumps([dict.fromkeys(range(16_385))]), "over 16,384 columns"),
        ("a.json", "[" + "{}," * 10_000_000, "over 10,000,000 objects"),
        ("a.xml", "<a>" * 10_000_001, "over 10,000,000 tags"),
        ("a.jsonl", "{}\n[" + "{}," * 10_000_000 + "\n", "over 10,000,000 objects"),
        ("a.csv", "text,n\n" + "," * 10_000_001, "over 10,000,000 cells in one line"),
    ],
    ids=["wide-csv", "wide-json", "objects", "tags", "objects-in-a-line", "cells-in-a-line"],
)
def test_the_limits_of_shape(write, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(write(name, content))


def test_nested_parquet_has_the_columns_that_json_would(write):
    records = [
        {"review": {"text": "Good pie.", "by": {"age": 30}}, "tags": ["lunch"]},
        {"review": None, "tags": []},
    ]
    assert cells(write("a.parquet", pd.DataFrame(records).to_parquet())) == [
        ["review.text", "review.by.age", "tags"],
        ["Good pie.", 30, ["lunch"]],
        [None, None, []],
    ]


def test_text_that_parquet_stores_as_bytes_is_text(write):
    frame = pd.DataFrame({"text": ["Crème brûlée.".encode()], "photo": [b"\x89PNG"]})
    assert cells(write("a.parquet", frame.to_parquet()))[1] == ["Crème brûlée.", b"\x89PNG"]


def test_a_workbooks_cells_are_as_it_shows_them(write):
    row = ["Good pie.\r\nSlow staff.", 4, datetime(2024, 3, 25, 14, 30)]
    path = write("a.xlsx", workbook(only=pd.DataFrame([row], columns=["text", "stars", "date"])))
    assert list(map(str, cells(path)[1])) == ["Good pie.\nSlow staff.", "4", "2024-03-25 14:30:00"]


def test_a_small_workbook_that_asks_for_gigabytes_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "text")
        sheet.write(1_000_000, 16_000, "far away")
    with pytest.raises(InputError, match="too large"):
        read_table(tmp_path / "a.xlsx")


def test_the_encoding_is_reported_and_can_be_overruled(write):
    content = "text\nWe’d go again.\n".encode("utf-8-sig") + b"Dry cr\xeape.\n"
    for path in write("a.csv", content), write("a.zip", zipped({"a.csv": content})):
        table = read_table(path, FileOptions(encoding="utf-8"))
        assert list(table.frame["text"]) == ["We’d go again.", "Dry cr\ufffdpe."]
        assert table.encoding == "utf-8"
    assert read_table(write("b.csv", delimited().encode("utf-16"))).encoding.lower() == "utf-16"
    assert read_table(write("a.xlsx", workbook(only=FRAME))).encoding is None
    for wrong in ("klingon", "base64", "idna"):
        with pytest.raises(InputError, match=f"in the encoding '{wrong}'"):
            read_table(write("a.csv", content), FileOptions(encoding=wrong))


def test_places_that_each_list_their_reviews_give_a_row_per_review(write):
    places = [
        {"shop": "Quay", "reviews": [{"text": "Good pie."}, {"text": "Slow staff."}]},
        {"shop": "Mill", "reviews": []},
    ]
    rows = [["shop", "reviews.text"], ["Quay", "Good pie."], ["Quay", "Slow staff."]]
    assert cells(write("a.json", json.dumps(places))) == rows


def test_half_a_character_in_a_json_key(write):
    assert cells(write("a.json", r'[{"text": "Good pie.", "a\ud83d": 1}]'))[0] == ["text", "a?"]


def test_repeated_column_names_are_numbered(write):
    table = read_table(write("a.csv", "text,a,a (2),a,a\nGood.,1,2,3,4\n"))
    assert list(table.frame) == ["text", "a", "a (2)", "a (3)", "a (4)"]


@reusing_files
@given(
    st.lists(st.text('ab ,;|\t"\n', max_size=12).map("x{}y".format), min_size=1, max_size=8),
    st.sampled_from(",;|\t"),
)
def test_what_a_csv_writer_wrote_is_read_back(write, texts, separator):
    rows = [["id", "text", "stars"], *([str(n), text, "5"] for n, text in enumerate(texts))]
    assert cells(write("a.csv", delimited(rows, separator))) == rows


@reusing_files
@given(
    st.binary(max_size=60) | st.text('{}[]<>":,\n\t a1', max_size=30).map(str.encode),
    st.sampled_from(["csv", "json", "txt", "xml", "xlsx", "parquet", "zip"]),
)
def test_any_bytes_give_a_table_or_a_message(write, content, suffix):
    try:
        outcome = read_table(write(f"a.{suffix}", content)).name
    except InputError as error:
        outcome = str(error)
    assert f"a.{suffix}" in outcome
