"""Files as people and programs really save them. Their contents are model-written."""

import json
from datetime import date, timedelta

import pyarrow
import pytest
from pyarrow import parquet

from absa_demo import InputError
from absa_demo.data.files.tables import read_table
from absa_demo.data.reviews.additions import add_exports, named_columns
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import open_reviews, stream_reviews
from tests.support.examples import zipped

TEXTS = ["The zip broke.", "A warm coat.", "It came late.", "The hood is snug."]
STARS = [1, 5, 2, 4]
RECORDS = [{"text": text, "stars": stars} for text, stars in zip(TEXTS, STARS, strict=True)]
BODY = "".join(f"{text},{stars}\n" for text, stars in zip(TEXTS, STARS, strict=True))
LONG = "The lining came loose after two washes, and the shop would neither mend it nor refund me."


@pytest.fixture
def read(write):
    def read(content, name="a.csv", **options):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        return open_reviews(write(name, content), ReviewOptions(**options))

    return read


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def said(reviews):
    return " ".join(note.text for note in reviews.notes)


def rated(reviews):
    return reviews.rows[["text", "rating"]].to_numpy().tolist()


EXPECTED = [list(record.values()) for record in RECORDS]
LAYOUTS = {
    "keyed by id": {f"k{n}": record for n, record in enumerate(RECORDS)},
    "keyed by number": dict(enumerate(RECORDS)),
    "keyed, beside a summary": {"meta": {"n": 4}, "reviews": dict(enumerate(RECORDS, 500))},
    "a list per shop": {"North": RECORDS[:1], "South": RECORDS[1:]},
    "equal lists per shop": {"North": RECORDS[:2], "South": RECORDS[2:]},
    "lists in a list": [RECORDS[:3], RECORDS[3:]],
    "pages": [{"page": 1, "hits": RECORDS[:2]}, {"page": 2, "hits": RECORDS[2:]}],
    "rows of a sheet": {"range": "A1:B5", "values": [["text", "stars"], *EXPECTED]},
    "beside more links": {"items": RECORDS, "photos": [{"url": f"/{n}"} for n in range(9)]},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_json_gives_every_review_wherever_it_keeps_them(read, layout):
    reviews = read(LAYOUTS[layout], "a.json")
    assert rated(reviews) == EXPECTED
    assert set(reviews.rows["group"].dropna()) == (
        {"North", "South"} if "shop" in layout else set()
    )


def test_a_json_list_that_is_not_read_is_named(read):
    assert "not 'faq'" in said(read({"items": RECORDS, "faq": ["Is it warm?"]}, "a.json"))


@pytest.mark.parametrize(
    "parts",
    [
        [{"Liked": "Deep pockets."}, {"Disliked": "Thin cuffs."}],
        [
            {"question": "Liked", "answer": "Deep pockets."},
            {"question": "Cons", "a": "Thin cuffs."},
        ],
        {"pros": ["Deep pockets."], "cons": ["Thin cuffs."]},
    ],
)
def test_the_sections_of_a_json_review_are_its_text(read, parts):
    reviews = read([{"role": "Bought it for a son.", "parts": parts}], "a.json")
    assert list(reviews.rows["text"]) == ["Deep pockets.\nThin cuffs."]
    assert list(reviews.columns.sides.values()) == [1, -1]


def test_a_zip_or_a_folder_loses_no_file_silently(read, tmp_path):
    files = {"Licensee shop.csv": f"text,stars\n{BODY}", "readme cafe.txt": "Warm buns.\n"}
    files |= {"LICENSE": "Free to use.", "logo.png": "x", "May.csv": ""}
    (folder := tmp_path / "shops").mkdir()
    for name, content in files.items():
        (folder / name).write_text(content)
    for reviews in read(zipped(files), "a.zip"), stream_reviews(folder):
        assert list(reviews.rows["text"]) == [*TEXTS, "Warm buns."]
        assert all(f"'{name}'" in said(reviews) for name in ("LICENSE", "logo.png", "May.csv"))


def test_one_cut_letter_leaves_the_file_utf8(read):
    reviews = read("text,tag\nIt’s naïve.,a\nWe’d buy it.,".encode() + "é".encode()[:1] + b"\n")
    assert list(reviews.rows["text"]) == ["It’s naïve.", "We’d buy it."]
    assert "1 letter is damaged" in said(reviews)


@pytest.mark.parametrize(
    ("items", "repeats", "cause"),
    [(None, 11_000_000, "10,000,000 items in lists"), ("x" * 100_000, 6000, "over 500 MB")],
    ids=["many", "long"],
)
def test_a_tiny_parquet_file_with_huge_lists_is_refused(tmp_path, items, repeats, cause):
    places = pyarrow.repeat(pyarrow.scalar(items and 0, pyarrow.int8()), repeats)
    values = pyarrow.DictionaryArray.from_arrays(places, [items or ""])
    lists = pyarrow.ListArray.from_arrays([0, repeats], values)
    parquet.write_table(pyarrow.table({"text": ["Warm."], "tags": lists}), tmp_path / "a.parquet")
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "a.parquet")


@pytest.mark.parametrize(
    "above", ["Shop,Reviews\nOutfitters,4\n,\n", "Comments,Period\nAll,Spring\nNew,12\n"]
)
def test_a_summary_above_the_header_is_skipped(read, above):
    reviews = read(f"{above}Review,Stars\n{BODY}")
    assert rated(reviews) == EXPECTED
    assert "Skipped above the header" in said(reviews)


@pytest.mark.parametrize(
    "question",
    ["What could be better?", f"Thinking of {'the fit, the price, ' * 12}what do you say?"],
)
def test_a_question_is_a_header(read, question):
    for columns in {}, {"Shop": "NSNS"}:
        reviews = read(table(**columns, **{question: TEXTS}))
        assert (reviews.columns.text, list(reviews.rows["text"])) == ((question,), TEXTS)


def test_a_first_review_may_be_a_question(read):
    assert read("Why is it so thin?\nA warm coat.\n").account.total() == 2


@pytest.mark.parametrize("last", ["TOTAL,12", "Average,3", ",\nSum:,12\nMean rating,3.0"])
def test_a_row_of_totals_is_left_out(read, last):
    reviews = read(f"text,stars\n{BODY}{last}\n")
    assert (rated(reviews), reviews.columns.scale) == (EXPECTED, 5)
    assert "sums it up, and is left out" in said(reviews)


def test_a_row_that_is_taken_for_totals_can_be_kept(read, command, write):
    content = f"text,stars\n{BODY}Total,1\n"
    for name, saved in {"a.csv": content, "a.zip": zipped({"a.csv": content})}.items():
        assert rated(read(saved, name)) == EXPECTED
        assert rated(read(saved, name, keep_totals=True)) == [*EXPECTED, ["Total", 1]]
    assert "5 rows" in command("predict", "--file", write("a.csv", content), "--keep-totals")[2]


def test_a_last_review_may_say_average(read):
    assert rated(read(f"text,stars\n{BODY}Average,2\n"))[-1] == ["Average", 2]


def test_a_mark_for_a_missing_value_is_no_review_but_its_rating_counts(read):
    rows = read(table(text=["NA", "null", "Warm.", "#N/A"], stars=[5, 4, "NA", 3])).rows
    assert list(rows["status"]) == ["empty", "empty", "analyzed", "empty"]
    assert rows["rating"].mean() == 4


@pytest.mark.parametrize(
    ("columns", "duplicates"),
    [
        ({"text": ["Nice"] * 3}, 0),
        ({"text": ["Nice"] * 3, "date": ["2024-01-20 00:00"] * 3}, 0),
        ({"text": ["Nice", "Nice", "Warm", "Thin"], "author": ["Anonymous"] * 4}, 0),
        ({"text": [LONG] * 3, "buyer_id": [71, 72, 75]}, 0),
        ({"text": [LONG] * 3, "Order number": [71, 72, 75]}, 0),
        ({"id": [5, 6, 7], "text": [LONG] * 3, "at": [f"2024-01-20 9:1{n}" for n in "010"]}, 1),
        ({"text": ["Nice"] * 3, "buyer_id": [71, 72, 71]}, 1),
        ({"text": ["Nice"] * 3, "date": [f"2024-01-20 9:{n}" for n in (10, 25, 10)]}, 1),
        ({"text": [LONG, LONG.replace(" ", "  ")], "index": [0, 1], "helpful_votes": [2, 7]}, 1),
        ({"text": [LONG, "Nice", "Nice"] * 2}, 3),  # a block that was pasted twice
    ],
)
def test_a_duplicate_needs_evidence(read, columns, duplicates):
    assert read(table(**columns)).account["duplicate"] == duplicates
    assert read(table(**columns), keep_duplicates=True).account["duplicate"] == 0


@pytest.mark.parametrize(
    ("first", "second", "added"),
    [
        (
            {"text": ["Nice", "So thin."], "date": ["2024-01-20 08:00:30", "2024-01-20 09:00:10"]},
            {"text": ["So  thin.", "Nice"], "date": ["20/01/2024 09:00", "20/01/2024 17:00"]},
            ["Nice"],
        ),
        (
            {"id": [1, 2], "text": ["Nice", "Warm"], "date": ["2024-01-20", "2024-01-19"]},
            {"id": [1, 2], "text": ["Nice", "Nice"], "date": ["2024-01-20", "2024-01-20"]},
            ["Nice"],
        ),
        ({"text": ["Nice", "Warm"]}, {"text": ["Nice", "Thin"]}, ["Nice", "Thin"]),
        ({"text": ["Nice", LONG]}, {"text": ["Nice", LONG, "Thin"]}, ["Thin"]),
    ],
)
def test_an_added_export_brings_only_its_new_reviews(read, first, second, added):
    earlier, later = read(table(**first)), read(table(**second), "b.csv")
    options = named_columns(earlier)
    both = open_reviews(add_exports(earlier.table, [later.table], options), options)
    assert (both.name, list(both.rows["text"])) == ("a.csv + b.csv", first["text"] + added)
    assert both.account["duplicate"] == 0


def test_every_answer_of_a_form_is_read(read):
    answers = {"pros": TEXTS, "cons": ["Sleeves", "None", "", "Price"]}
    answers |= {"advice_for_the_owner": ["Add a size.", "", "Ship it sooner.", ""]}
    answers |= {"misc": ["", "I wear it daily.", "", "My aunt has one too."]}
    assert read(table(**answers)).columns.text == tuple(answers)


def test_columns_in_a_script_with_no_spaces_have_their_sides(read):
    columns = read("満足度,満足した点,不満な点\n4,軽くて暖かい。,袖が短い。\n").columns
    assert (columns.rating, columns.sides) == ("満足度", {"満足した点": 1, "不満な点": -1})


@pytest.mark.parametrize(
    "other",
    [
        {"the_product_fits": ["Agree", "Strongly disagree"] * 2},
        {"buyer_country": ["NO", "SE"] * 2},
        {"country": ["Norway", "Sweden"] * 2},
    ],
)
def test_the_group_is_neither_an_answer_nor_where_a_reviewer_lives(read, other):
    assert read(table(**other, kiosk=["Pier", "Dock"] * 2, text=TEXTS)).columns.group == "kiosk"


def test_reviews_with_no_group_are_counted(read):
    assert "2 reviews have no 'shop'" in said(
        read(table(shop=["Pier", "", "Dock", ""], text=TEXTS))
    )


@pytest.mark.parametrize("name", ["downvotes", "vote_score", "x"])
def test_votes_are_no_rating(read, name):
    assert read(table(text=TEXTS, **{name: [10, 7, 9, 2]})).columns.rating is None


@pytest.mark.parametrize(
    ("name", "cells", "ratings", "scale"),
    [
        ("How was it?", ["Poor", "Excellent", "Fair", "Good"], [2, 5, 3, 4], 5),
        ("Q1", ["Not at all satisfied", "Very satisfied", "Neutral", "Satisfied"], [1, 5, 3, 4], 5),
        ("verdict", ["Not recommended", "Recommended"] * 2, [0, 1, 0, 1], 1),
        ("Would you recommend it?", ["No", "Yes"] * 2, [0, 1, 0, 1], 1),
        ("rating", ["1/6", "6/6", "2/6", "4/6"], [1, 6, 2, 4], 6),
        ("Fit, from 1 to 7", [1, 6, 2, 4], [1, 6, 2, 4], 7),
        ("nps", [9, 10, 3, 99], [9, 10, 3, -1], 10),
    ],
)
def test_ratings_in_words_and_on_other_scales(read, name, cells, ratings, scale):
    reviews = read(table(text=TEXTS, **{name: cells}))
    assert (list(reviews.rows["rating"].fillna(-1)), reviews.columns.scale) == (ratings, scale)


@pytest.mark.parametrize("stray", ["2042-03-09", "1970-01-01", "2026-01-09"])
def test_a_stray_date_is_left_out_with_a_note(read, stray):
    days = [date(2024, 1, 1) + timedelta(9 * n) for n in range(12)]
    reviews = read(content := table(text=TEXTS * 3 + ["Thin."], date=[*days, stray]))
    assert (sorted(reviews.days), reviews.account["analyzed"]) == (days, 13)
    assert f"such as '{stray}'" in said(reviews)
    kept = read(content, keep_stray_dates=True)
    assert (set(kept.days), said(kept)) == ({*days, date.fromisoformat(stray)}, "")


@pytest.mark.parametrize(
    ("text", "typed", "day"),
    [
        ("Warm.", "1958-02-17", date(1958, 2, 17)),
        ("Warm.", "17/02/58", date(1958, 2, 17)),
        ("Warm.", "17 февраля 2024 г.", date(2024, 2, 17)),
        ("Warm.", "Sat Feb 17 2024 10:00:00 GMT+0100", date(2024, 2, 17)),
        *(
            ("เสื้ออุ่นดี", typed, date(2024, 2, 17))
            for typed in ("17/02/2567", "17/2/67", "17 ก.พ. 67")
        ),
    ],
)
def test_dates_of_other_times_and_places(read, text, typed, day):
    assert list(read(table(text=[text], when=[typed])).days) == [day]


def test_every_column_has_a_role_or_a_reason(read):
    others = {"owner_reply": ["We are on it.", "", "It is on its way.", ""], "votes": [0, 3, 1, 0]}
    reviews = read(table(text=TEXTS, stars=STARS, **others, spare=[""] * 4))
    assert reviews.notes[-1].text.endswith(
        "'owner_reply' (the business's replies); 'votes' (other numbers); 'spare' (empty)."
    )


def test_the_commands_options_reach_the_reader(command, write):
    path = write("a.csv", table(text=TEXTS, more=["Thin cuffs."] * 4, stars=STARS))
    options = ["--complaint-column", "more", "--praise-column", "text", "--rating-scale", 6]
    notes = command("predict", "--file", path, *options)[2]
    expected = ("'more' counts as a complaint", "'text' counts as praise", "out of 6")
    assert all(part in notes for part in expected)


def test_the_header_the_scale_and_a_side_can_be_overruled(read):
    content = f"text,stars\nCons,points\n{BODY}"
    reviews = read(content, header_row=2, rating="points", scale=6, sides=(("cons", 0),))
    assert (rated(reviews), reviews.columns.scale, reviews.columns.sides) == (EXPECTED, 6, {})
    assert read(content, header_row=0).account.total() == 6
    with pytest.raises(InputError, match="cannot be row 9"):
        read(content, header_row=9)
