from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_demo import InputError
from absa_demo.data.reviews.columns import Columns
from absa_demo.data.reviews.dates import exact_moment, parse_dates
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.ratings import parse_rating
from absa_demo.data.reviews.reviews import open_reviews
from tests.support.examples import zipped

LONG = "The soup came late and cold. " * 4
EXPORTS = {
    "yelp-restaurants.json": (1000, Columns(("text",), "date", "stars")),
    "yelp-mixed.json": (3994, Columns(("text",), "date", "stars")),
    "google-maps.csv": (1433, Columns(("text",), "publishedAtDate", "stars")),  # of one restaurant
    "tripadvisor.csv": (
        1502,
        Columns(("Review Title", "Review"), "Review Date", None, "Restaurant Name"),
    ),
    "zomato-8bit.csv": (10_000, Columns(("Review",), "Time", "Rating", "Restaurant")),
    "short-reviews.tsv": (1000, Columns(("Review",))),
    "five-branches.xlsx": (1558, None),
    "phones-ambiguous-dates.csv": (1165, Columns(("Reviews",), "Date", "Ratings", "Country")),
    "phones-gb18030.csv": (1721, Columns(("评论内容",), "购买时间")),  # and 5 repeats of the header
    "hotel-booking.csv": (
        1000,
        Columns(
            ("title_review", "pos_review", "neg_review"),
            "date",
            "score",
            "room_type",
            {"pos_review": 1, "neg_review": -1},
        ),
    ),
    "bank-apps.csv": (1200, Columns(("review",), "date", "rating", "bank")),
    "smart-speakers.tsv": (3150, Columns(("verified_reviews",), "date", "rating", "variation")),
    "semicolons-turkish.csv": (399, Columns(("veri",))),
}


def prepared(path, order=None, **chosen):
    return open_reviews(path, ReviewOptions(date_order=order, **chosen))


@pytest.mark.parametrize("name", EXPORTS)
def test_a_real_export_needs_no_option(data, name):
    reviews, (rows, columns) = prepared(data / "exports" / name), EXPORTS[name]
    assert sum(reviews.account.values()) == rows
    if columns:
        assert reviews.columns == columns
    else:
        assert (reviews.columns.text, reviews.rows["group"].nunique()) == (("review",), 5)
    assert bool(reviews.date_question) == ("ambiguous" in name)


def test_the_traps_of_real_exports_are_accounted_for(data):
    maps, zomato = (prepared(data / "exports" / n) for n in ("google-maps.csv", "zomato-8bit.csv"))
    assert (maps.account["empty"], zomato.account["empty"]) == (721, 45)
    assert "'Like'" in dict(zomato.notes)["rating"]


def test_every_row_has_one_status(write):
    rows = f"text,branch\n{LONG},a\n,a\n{LONG},A\n{LONG},b\n{'long ' * 10_001},a\n"
    statuses = prepared(write("a.csv", rows)).rows["status"]
    assert list(statuses) == ["analyzed", "empty", "duplicate", "analyzed", "too long"]


def test_spellings_of_a_branch_are_one_and_a_branch_is_never_the_review(write):
    rows = "text,branch\nGood.,North\nBad.,north.\nFine.,Ｎｏｒｔｈ\nPoor.,South\n"
    many = write("a.csv", f"```csv\n{rows}Good pie.,South\n```\n")
    assert list(prepared(many, group="branch").rows["group"]) == [*["North"] * 3, *["South"] * 2]
    with pytest.raises(InputError, match="looks like review text"):
        prepared(write("b.csv", "branch,stars\nOld Town,5\nSouth,1\n"))


def test_a_guess_can_be_overruled_in_any_letter_case(write):
    path = write("a.csv", "Review,Reply,Stars\nGood pie.,Thank you so much for coming.,5\n")
    assert prepared(path).columns == Columns(("Review",), rating="Stars")
    assert prepared(path, text=("reply",), rating="").columns == Columns(("Reply",))
    with pytest.raises(InputError, match="The columns are: Review, Reply, Stars"):
        prepared(path, text=("body",))


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "2024-03-25",
            "2024/3/25 14:00",
            "2024-03-25T23:10:00.5Z",
            "25.03.2024",
            "3/25/24 9:05 PM",
        ),
        *("25 March 2024", "Mar 25th, 2024", "25-MAR-24", "2024年3月25日", "20240325", "45376"),
    ],
)
def test_spellings_of_a_date(typed):
    assert parse_dates([typed]).values == [date(2024, 3, 25)]


@pytest.mark.parametrize(
    ("typed", "moment"),
    [
        ("3/25/24 9:05 PM", datetime(2024, 3, 25, 21, 5)),
        ("25.03.2024 00:10:30", datetime(2024, 3, 25, 0, 10, 30)),
        ("Mar 25th, 2024", datetime(2024, 3, 25)),
        ("March 2024", None),
        ("Reviewed in Peru on March 25, 2024", None),
        ("1711324800", None),
    ],
)
def test_an_export_replaces_a_date_only_by_all_that_it_says(typed, moment):
    assert exact_moment(typed, parse_dates([typed]).values[0]) == moment


def test_day_and_month_are_never_guessed():
    assert parse_dates(["02/03/2024", "04/04/2024"]).ambiguous == "02/03/2024"
    assert parse_dates(["02/03/2024", "25/03/2024", "03/25/2024"]).ambiguous == "02/03/2024"
    assert parse_dates(["02/03/2024", "25/03/2024"]).values[0] == date(2024, 3, 2)
    assert parse_dates(["02/03/2024"], "month-first").values == [date(2024, 2, 3)]


@given(
    st.lists(st.dates(date(1950, 1, 1), date(2049, 12, 31)), min_size=1, max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y-%m-%d", "%A, %B %d, %Y"]),
)
def test_dates_are_read_rightly_or_not_at_all(days, spelling):
    found = parse_dates(day.strftime(spelling) for day in days)
    assert found.values == ([None] * len(days) if found.ambiguous else days)


@pytest.mark.parametrize(
    ("typed", "rating"),
    [
        ("4", 4),
        ("4,5", 4.5),
        ("4/5", 4),
        ("4 stars", 4),
        ("４", 4),
        ("4.00E+00", 4),
        ("FOUR", 4),
        ("★★★★☆", 4),
        ("5 - Very satisfied", 5),
        ("4,0 von 5 Sternen", 4),
        ("Rated 4 out of 5 stars", 4),
        ("Two Stars", 2),
        ("85%", 85),
        ("3-4", None),
        ("Like", None),
    ],
)
def test_ratings(typed, rating):
    assert parse_rating(typed) == rating


def test_a_long_text_under_two_groups_is_pointed_out(write):
    rows = f"review,branch\nGood.,Quay\nGood.,Mill\n{LONG},Quay\n{LONG},Mill\n"
    [(_, note)] = prepared(write("branches.csv", rows), group="branch").notes
    assert "1 review stands under more than one 'branch', such as reviews 3 and 4" in note


def test_a_zip_says_which_of_its_files_lacks_the_date_column(write):
    files = {"a.csv": "review,date\nGood pie.,2024-03-25\n", "b.csv": "review\nSlow staff.\n"}
    reviews = prepared(write("both.zip", zipped(files)))
    assert reviews.table.name == "both.zip"
    assert reviews.notes == [
        ("date", "'date' is empty in b.csv, so those rows are left out of its chart.")
    ]
