"""Guesses on tables that are shaped like real exports. Their contents are model-written."""

import csv
import io

import pandas as pd
import pytest

from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import guess_columns
from absa_demo.data.reviews.contents import is_placeholder
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import open_reviews
from absa_demo.data.reviews.text_columns import column_side

CELLS = {
    "body": "The pie was superb.|We waited for an hour|Fine, but far too dear.|A calm place.",
    "more": "I would come again.||Put up a sign outside.|More tables by the window",
    "title": "Superb pie|Never again|Pricey|A quiet corner",
    "good": "Breakfast|The kind staff|No Positive|Close to the station.",
    "bad": "Nothing|Parking|The lift was out of order.|",
    "reply": "Dear guest, we thank you for these kind words about us.||Hello! We are sorry.|",
    "about": "A family firm that has baked by the quay since 1950, and is open on every day.",
    "place": "Quay Inn|Mill House|Quay Inn|Mill House",
    "person": "Ann Lee|Bo Diaz|Cy van Dam|Di Rao",
    "country": "Spain|Spain|Peru|Peru",
    "choice": "Very satisfied|Not at all satisfied|Very satisfied|Very satisfied",
    "boxes": "Soup, Main course|Main course, Cake|Soup, Cake|Soup, Main course, Cake",
    "verdict": "Positive|Negative|Negative|Positive",
    "day": "2024-03-25|2024-04-02|2024-05-19|2024-06-30",
    "five": "5|1|3|4",
    "ten": "9.6|2.5|7|8",
    "hundred": "95|20|60|80",
    "stars": "5.0 out of 5 stars|1.0 out of 5 stars|3.0 out of 5 stars|4.0 out of 5 stars",
    "mean": "4.3|3.9|4.3|3.9",
    "count": "0|2|0|1",
    "id": "r-1|r-2|r-3|r-4",
    "version": "4.12.10|4.12.10|4.11.22|4.11.22",
}
# A column is `name=cells`, after its role: T text, + liked, - disliked, D date, R rating, G group.
SHAPES = {
    "amazon": "reviewerID=id; G asin=place; reviewerName=person; T reviewText=body; R overall=five;"
    " T summary=title; D reviewTime=day",
    "amazon with products": "G product_title=place; R star_rating=five; helpful_votes=count;"
    " T review_headline=title; T review_body=body; D review_date=day",
    "amazon scraped": "Name=person; R a-icon-alt=stars; T Title=title; T Description=body",
    "trustpilot": "Review Id=id; D Review Created (UTC)=day; Review Username=person;"
    " T Review Title=title; T Review Content=body; R Review Stars=five; Company Response=reply;"
    " Company Reply Date (UTC)=day; G Location Name=place",
    "glassdoor": "G firm=place; D date_review=day; job_title=title; location=country;"
    " work_life_balance=five; R overall_rating=five; T headline=title; + pros=good; - cons=bad",
    "play": "reviewId=id; userName=person; T content=body; R score=five; thumbsUpCount=count;"
    " reviewCreatedVersion=version; D at=day; replyContent=reply; repliedAt=day",
    "app store": "D date=day; T review=body; R rating=five; T title=title; userName=person;"
    " developerResponse=reply; G app_name=place",
    "app store feed": "author.name.label=person; D updated.label=day; R im:rating.label=five;"
    " im:version.label=version; T title.label=title; T content.label=body",
    "maps": "G title=place; description=about; rating=mean; R review_rating=five;"
    " T review_text=body; owner_answer=reply; D review_datetime_utc=day",
    "airbnb": "G listing_id=place; id=id; D date=day; reviewer_name=person; T comments=body",
    "booking": "Hotel_Address=country; Average_Score=mean; G Hotel_Name=place;"
    " Reviewer_Nationality=country; - Negative_Review=bad; + Positive_Review=good;"
    " Review_Total_Positive_Word_Counts=count; R Reviewer_Score=ten",
    "tripadvisor": "Date of stay=day; D Published=day; T Title=title; T Text=body; R Rating=five;"
    " Rating service=five; Management comment=reply",
    "forms": "D Timestamp=day; What is your name?=person; G Which shop did you visit?=place;"
    " How was the waiting time?=choice; What did you order?=boxes; How do you rate the food?=five;"
    " R Overall, how do you rate us?=five; + What did you like most?=good;"
    " - What could we do better?=bad; T Anything else you would like to tell us?=more",
    "typeform": "#=id; R How likely are you to recommend us?=ten; T Why that score?=body;"
    " T Is there anything we should know?=more; Response Type=verdict; D Submit Date (UTC)=day",
    "a comment per topic": "T Food comments=body; T Service comments=more; R Q3=five",
    "prepared": "T review=body; review_clean=body; review_es=more; sentiment=verdict",
    "a label named feedback": "feedback=verdict; T what they said=body; R points=stars",
    "spanish": "D Fecha=day; T Título=title; + Lo que gustó=good; - Lo que no gustó=bad;"
    " Respuesta=reply; R Puntuación=ten; G Sucursal=place",
    "german": "D Datum=day; T Titel=title; + Vorteile=good; - Nachteile=bad; R Bewertung=five",
    "by content": "T review=body; nights=five; R x=five; G y=place; likes=count",
    "numbered shops": "T review=body; G Store number=count; Number of photos=count",
    "percent": "T review=body; R score=hundred",
}


@pytest.mark.parametrize("times", [1, 12])
@pytest.mark.parametrize("shape", SHAPES)
def test_an_export_needs_no_option(shape, times):
    cells, roles = {}, {role: [] for role in "T+-DRG"}
    for column in SHAPES[shape].split("; "):
        name, _, kind = column.rpartition("=")
        if name[1:2] == " ":
            role, name = name.split(" ", 1)
            roles[role].append(name)
        values = (CELLS[kind].split("|") * 4)[:4]
        is_unique = kind in ("body", "more", "title", "good", "bad", "id", "person")
        cells[name] = [
            f"{cell} ({n}{'abcd'[at]})" if n and cell and is_unique else cell
            for n in range(times)
            for at, cell in enumerate(values)
        ]
    found = guess_columns(Table(shape, pd.DataFrame(cells, dtype=object)))
    assert set(found.text) == {*roles["T"], *roles["+"], *roles["-"]}
    assert found.sides == dict.fromkeys(roles["+"], 1) | dict.fromkeys(roles["-"], -1)
    assert [found.date, found.rating, found.group] == [(roles[r] or [None])[0] for r in "DRG"]


@pytest.mark.parametrize(
    ("name", "side"),
    [
        ("review_text_liked", 1),
        ("What went well?", 1),
        ("Достоинства", 1),
        ("What didn't you like?", -1),
        ("What do you like least about it?", -1),
        ("How can we improve?", -1),
        ("Was hat Ihnen nicht gefallen?", -1),
        ("What did you like or dislike?", 0),
        ("Pros and cons", 0),
        ("What would you like to add?", 0),
        ("How did you like the room?", 0),
        ("Experiencia con el personal", 0),
    ],
)
def test_what_a_columns_name_asks_for(name, side):
    assert column_side(name) == side


def test_placeholders_are_blanks_and_a_title_alone_is_a_review(write):
    assert all(map(is_placeholder, ["No Negative", " n/a", "Nothing!", "--", "Nada."]))
    assert not any(map(is_placeholder, ["No parking", "Nothing worked", "👎"]))
    rows = "Pie.,No Negative,Fine\nNo Positive,Parking,\nN/A,-,Too dear\n,None,\n"
    reviews = open_reviews(write("a.csv", f"liked,disliked,title\n{rows}"))
    assert list(reviews.rows["text"]) == ["Fine\nPie.", "Parking", "Too dear", ""]


def test_chosen_columns_have_their_sides_and_scale(write):
    path = write("a.csv", "text,cons,stars,points\nGood pie.,Parking,5,80\n")
    columns = open_reviews(path, ReviewOptions(text=("cons",), rating="points")).columns
    assert (columns.sides, columns.scale) == ({"cons": -1}, 100)
    assert open_reviews(path, ReviewOptions(rating="")).columns.scale is None


@pytest.mark.parametrize(
    ("name", "cells", "scale"),
    [
        ("rating", [5, 1], 5),
        ("rating", [7.5, 1], 10),
        ("rating", ["4/10", "2/10"], 10),
        ("Score (0-10)", [4, 2], 10),
        ("rating", [5] * 300 + [55], 5),
    ],
)
def test_the_scale_of_ratings(name, cells, scale):
    frame = pd.DataFrame({"text": "Good pie.", name: cells})
    assert guess_columns(Table("a", frame)).scale == scale


def test_a_row_of_totals_does_not_hide_the_ratings(write):
    columns = open_reviews(write("a.csv", "text,stars\n" + "Good pie.,5\n" * 30 + ",150\n")).columns
    assert (columns.rating, columns.scale) == ("stars", 5)


def test_a_table_typed_with_spaces_after_its_commas_is_not_prose(write):
    reviews = open_reviews(write("a.csv", "Why?, Stars\nGood pie., 5\nSlow staff., 2\n"))
    assert list(reviews.rows["text"]) == ["Good pie.", "Slow staff."]


def test_text_that_is_left_out_is_pointed_out(write):
    path = write("a.csv", "review,parking\nGood pie.,There was no space.\nDry.,It costs a lot.\n")
    assert "'parking' is not read" in open_reviews(path).notes[0].text
    [note] = open_reviews(path, ReviewOptions(text=("review",))).notes
    assert (note.about, "'parking' (other text)" in note.text) == ("columns", True)


ANSWERS = [[71, "2024-03-25", 5, "Good pie."], [72, "2024-04-02", 2, "Slow staff."]]
QUESTIONS = ["Number", "Start Date", "Please rate us.", "Say a word on the pie."]
CODES = ["Number", "StartDate", "Q1", "Q2"]
HEADERS = {
    "sentences": [QUESTIONS],
    "no first name": [["", *QUESTIONS[1:]]],
    "a title and no first name": [["Spring survey", "", "", ""], ["", *QUESTIONS[1:]]],
    "qualtrics": [CODES, QUESTIONS, [f'{{"ImportId":"{code}"}}' for code in CODES]],
    "qualtrics for excel": [CODES, QUESTIONS],
    "surveymonkey": [QUESTIONS, ["", "", "Response", "Open-Ended Response"]],
}


def saved(write, rows):
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return open_reviews(write("a.csv", buffer.getvalue()))


@pytest.mark.parametrize("kind", HEADERS)
def test_a_surveys_answers_stand_under_its_questions(write, kind):
    reviews = saved(write, HEADERS[kind] + ANSWERS)
    assert reviews.names[1:] == QUESTIONS[1:]
    assert reviews.rows[["text", "rating"]].to_numpy().tolist() == [
        ["Good pie.", 5],
        ["Slow staff.", 2],
    ]


def test_a_questions_choices_are_named_after_it(write):
    header = [["Id", "Eaten?", "", "Why?"], ["", "Soup", "Pie", "Open-Ended Response"]]
    reviews = saved(write, [*header, [1, "Soup", "", "It was cold out."]])
    assert reviews.names == ["Id", "Eaten? Soup", "Eaten? Pie", "Why?"]


@pytest.mark.parametrize(
    "rows",
    [
        [["kind", "said", "stars"], ["Review", "Good pie.", 5], ["Tip", "Go early.", 4]],
        [["Great pie", "north"], ["Slow staff", "north"]],
        [["Great pie.", "N/A"], ["Slow staff.", 2]],
    ],
)
def test_data_is_not_taken_for_a_header(write, rows):
    assert saved(write, rows).account.total() == 2
