"""Reviews with the small models alone. The Hub is empty here, so aspects stand in for issues."""

import csv
import re
from datetime import datetime

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.browser import choose, download, drop, open_tab, press
from tests.support.examples import MARKUP

EXPORT = f"""Reviews of March
Branch;Date;Stars;Review;{MARKUP}
North;02/03/2024;1;The waiter was rude. {MARKUP};a
North;03/03/2024;5;The pizza was delicious.;b
{MARKUP};04/03/2024;2;The waiter was slow.;=1+1
{MARKUP};05/03/2024;3;;d
"""
HEADER = "branch,date,stars,review"


def export(month):
    lines = [f"Quay,{month}-1{n},1,The waiter at table {n} was rude to us." for n in range(6)]
    return lines + [f"Mill,{month}-1{n},4,Our soup number {n} was bland." for n in range(5)]


def section(tab, title):
    press(tab.locator(".sections"), title)
    expect(tab.locator(".sections [aria-current]")).to_contain_text(title)


def more_downloads(tab):
    tab.get_by_label("More downloads").click()


def change(tab):
    tab.get_by_role("button", name="Change", exact=True).click()


@pytest.fixture
def tab(page):
    return open_tab(page, "Reviews")


def test_an_upload_starts_by_itself_and_is_drilled_into_and_exported(page, tab, write, tmp_path):
    drop(page, "reviews-file", write("March <b>.CSV", EXPORT))
    expect(tab.locator(".account")).to_contain_text("March b.CSV · 3 reviews in 4 rows")
    expect(tab.locator(".guesses")).to_contain_text("Date: Date · Rating: Stars · Group: Branch")
    expect(tab.get_by_text("only the chosen model's aspects")).to_be_visible()
    expect(tab.get_by_text("read both day first and month first")).to_be_visible()
    press(tab, "Day first")
    section(tab, "Over time")
    section(tab, "Aspects")
    expect(tab.locator(".closer h3")).to_have_text("Service")
    expect(tab.locator("#aspect-groups")).to_contain_text("<img src=x")
    tab.locator("#by-aspect tr", has_text="Food").locator(".link").last.click()
    expect(tab.locator(".drawer .lit")).to_have_text(["The pizza was delicious."])
    page.keyboard.press("Escape")
    expect(tab.locator(".drawer")).to_have_count(0)
    expect(tab.locator("img")).to_have_count(0)

    more_downloads(tab)
    with download(page, "Your rows, as CSV", tmp_path).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0])[:6] == ["Branch", "Date", "Stars", "Review", MARKUP, "status"]
    assert [row["service_polarity"] for row in rows] == ["negative", "", "negative", ""]
    assert (rows[2][MARKUP], rows[3]["status"]) == ("'=1+1", "empty")
    table = pd.read_excel(download(page, "Excel", tmp_path), engine="openpyxl")
    expect(tab.locator(".summary")).to_contain_text(
        f"{sum(table['complains'] == 'yes')} of 3 reviews"
    )
    more_downloads(tab)
    workbook = download(page, "The figures, in Excel", tmp_path)
    sheets = pd.read_excel(workbook, None, engine="openpyxl")
    assert sheets["Aspects"].set_index("Aspect")["Only complaint"]["Service"] == 2
    figures = sheets["Aspects in detail"].query("Aspect == 'Service'")
    complaints = figures.set_index(["By", "Value"])["Only complaint"]
    assert complaints["Group"].to_dict() == {"North": 1, MARKUP: 1}
    assert complaints["Day"].to_dict() == {datetime(2024, 3, 2): 1, datetime(2024, 3, 4): 1}


def test_every_guess_can_be_overruled_and_a_bad_file_loses_nothing(page, tab, write):
    lines = [
        "Liked,Disliked,Shop,Stars",
        "The crème brûlée at this café was great.,The waiter was rude.,North,4",
        "Good soup.,,South,5",
    ]
    drop(page, "reviews-file", write("stay.csv", "\n".join(lines)))
    tab.locator(".finding .count button").first.click()
    expect(tab.locator(".drawer .facts")).to_contain_text("under “Disliked”")
    change(tab)
    expect(tab.locator(".drawer")).to_have_count(0)  # a click elsewhere closes it
    expect(tab.locator("#uploads")).to_be_visible()
    expect(tab.get_by_label("“Disliked” asks for")).to_have_value("-1")
    choose(page, "“Disliked” asks for", "Anything")
    expect(tab.locator(".summary")).to_contain_text("1 of 2 reviews")
    tab.get_by_label("Best rating").fill("ten")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Type a whole number")
    tab.get_by_label("Best rating").fill("10")
    page.keyboard.press("Enter")
    expect(tab.locator(".finding cite").first).to_contain_text("4/10")

    first = tab.locator(".preview td").first
    choose(page, "Add a column of text", "Shop")
    expect(first).to_contain_text("North")
    press(tab, "Do not read Liked")
    expect(first).to_have_text("The waiter was rude. North")
    expect(tab.get_by_label("Encoding")).to_have_value("utf-8")
    choose(page, "Encoding", "Western European")
    expect(first).to_contain_text("crÃ¨me")

    drop(page, "reviews-file", write("broken.json", "[{"))
    expect(tab.get_by_role("alert")).to_contain_text("broken.json is not valid JSON")
    expect(tab.locator(".account")).to_contain_text("stay.csv")
    expect(tab.locator(".finding").first).to_be_visible()


def test_every_count_of_the_sample_leads_to_its_sentences_which_stay_open(page, tab):
    press(tab, "Try 150 invented reviews")
    expect(tab.get_by_text("These reviews are invented")).to_be_visible()
    expect(tab.locator(".account")).to_contain_text("by Restaurants, fast (AS-Capsules)")
    count, title = tab.locator(".finding .count button").first, tab.locator(".drawer h3")
    reviews, quotes = int(count.text_content()), tab.locator(".drawer .passages > li")
    count.click()
    expect(tab.locator(".drawer")).to_contain_text(f"{reviews} reviews")
    denied = quotes.first.locator(".lit").text_content()
    press(quotes.first, "wrong?")
    expect(quotes.first.locator(".lit")).not_to_have_text(denied)
    press(tab, "Close")
    tab.get_by_text("Your edits (1)").click()
    expect(tab.locator(".edits")).to_contain_text(denied[:40])
    press(tab.locator(".edits"), "Undo")
    expect(count).to_have_text(str(reviews))
    expect(tab.locator(".edits")).to_have_count(0)

    for name, mark, expected in (
        ("By branch", ".standings button", re.compile(r" · \w")),
        ("Over time", ".timeline button", re.compile(r"^All complaints · .*2025")),
        ("Aspects", "#by-rating .point > :not(title)", re.compile("1 ★")),
        ("Aspects", "#by-period .point > :not(title)", re.compile(" from 20")),
        ("Aspects", ".tinted .chip", re.compile("complaints · “")),
    ):
        section(tab, name)
        tab.locator(mark).first.click()
        expect(title).to_contain_text(expected)
        page.keyboard.press("Escape")
        expect(title).to_have_count(0)

    tab.locator("#by-aspect tr", has_text="Ambience").locator(".link").first.click()
    expect(title).to_have_text("Ambience")
    quotes.first.get_by_text("wrong?").click()
    press(quotes.first, "neutral")
    expect(tab.get_by_text("checked by you")).to_be_visible()
    page.reload()
    expect(title).to_have_text("Ambience")
    press(tab, "Close")
    choose(page, "Model", "joint-restaurants")
    expect(tab.locator(".account")).to_contain_text("by Restaurants, fast (joint model)")


def test_a_run_is_stopped_continued_and_cancelled(page, tab, write):
    drop(page, "reviews-file", write("may.csv", "\n".join([HEADER, *export("2024-05")])))
    expect(tab.locator(".summary")).to_contain_text("of 11 reviews")
    lines = (f"Table {number} had a rude waiter. " * 8 for number in range(20_000))
    drop(page, "reviews-file", write("many.txt", "\n".join(lines)))
    sampled, done = tab.locator(".sampled"), []
    for _ in range(2):
        expect(tab.locator(".working")).to_contain_text("left")
        press(tab, "Stop")
        expect(tab.get_by_text("Stopped before all")).to_be_visible()
        expect(sampled).to_contain_text("of the 20,000 reviews")
        expect(sampled).not_to_contain_text(f": {done[0]:,} of" if done else ": 0 of")
        done.append(int(re.search(r"[\d,]{2,}", sampled.text_content())[0].replace(",", "")))
        expect(tab.locator(".finding").first).to_contain_text("rude waiter")
        press(tab, "Continue")
    assert done[0] < done[1]
    press(tab, "Cancel")
    expect(tab.locator(".account")).to_contain_text("may.csv")
    expect(tab.locator(".summary")).to_contain_text("of 11 reviews")


def test_every_group_and_every_sentence_can_be_reached(page, tab, write):
    rows = [
        f"Branch {group},2024-03,The waiter was {'rude' if group == 7 else 'kind'} at {table}.,x"
        for group in range(40)
        for table in range(5 if group == 7 else 6)
    ]
    lines = ["branch,date,review,status", *rows, "Branch 1,soon,Lovely staff.,x"]
    drop(page, "reviews-file", write("chain.csv", "\n".join(lines)))
    section(tab, "Aspects")
    groups = tab.locator("#aspect-groups tbody td:first-child")
    expect(groups).to_have_count(40)
    expect(groups.first).to_have_text("Branch 7")
    press(tab.locator(".guesses"), "note")
    expect(tab.get_by_text("No date can be read")).to_be_visible()

    tab.locator("#by-aspect tr", has_text="Service").locator(".link").first.click()
    drawer = tab.locator(".drawer")
    for first in (1, 51, 101, 151):
        expect(drawer).to_contain_text(f"{first} to {first + 49} of 240")
        press(drawer, "Next")
    expect(drawer.locator(".passages > li")).to_have_count(40)


def test_issues_are_edited_filtered_extended_and_sent(page, tab, write, tmp_path):
    drop(page, "reviews-file", write("may.csv", "\n".join([HEADER, *export("2024-05")])))
    names, counts = tab.locator(".finding .name"), tab.locator(".finding .count")
    expect(names).to_have_text(["Service", "Food"])
    expect(tab.get_by_role("button", name="Try 150")).to_be_hidden()
    press(counts.first, "6")
    expect(tab.locator(".drawer .passages > li")).to_have_count(6)
    tab.locator(".issue-editor summary").click()
    press(tab, "Rename")
    expect(page.get_by_role("alert")).to_contain_text("Type a new name")
    tab.get_by_label("Name", exact=True).fill("Rude <b>waiters")
    page.keyboard.press("Enter")
    expect(names).to_have_text(["Rude <b>waiters", "Food"])

    tab.get_by_text("Branch: all").click()
    tab.get_by_label("Quay").click()
    expect(names).to_have_text(["Rude <b>waiters"])
    words = open_tab(page, "Words")
    expect(words.locator(".filtered")).to_contain_text("Only the reviews of Quay")
    expect(words.locator("#word-lists")).to_contain_text("waiter")

    change(open_tab(page, "Reviews"))
    both = [HEADER, *export("2024-05"), *export("2024-06")]
    drop(page, "later-file", write("june.csv", "\n".join(both)))
    expect(tab.locator(".filtered")).to_contain_text("12 of 22 reviews")
    expect(tab.locator(".account")).to_contain_text("may.csv + june.csv")
    expect(counts).to_have_text(["12"])
    report = download(page, "Report", tmp_path).read_text()
    assert ("Rude &lt;b&gt;waiters" in report, "may.csv + june.csv" in report) == (True, True)
    assert "bland" not in report
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(tab, "Copy summary")
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert "was rude to us" in page.evaluate("navigator.clipboard.readText()")

    press(tab, "Show all")
    section(tab, "Over time")
    tab.get_by_label("Compare before and after").fill("2024-06-01")
    tab.get_by_role("button", name="Compare", exact=True).click()
    row = tab.locator(".changes tr", has_text="Food")
    expect(row).to_contain_text(re.compile(r"5 of 11.*5 of 11.*too early to tell", re.S))
    expect(tab.locator(".outcome")).to_contain_text("It is too early to tell")
    assert "It is too early to tell" in download(page, "Report", tmp_path).read_text()
    tab.locator(".changes tr", has_text="Share that complains").locator(".link").last.click()
    press(tab.locator(".drawer .passages > li").first, "wrong?")  # both months have the sentence
    expect(tab.locator(".summary")).to_contain_text("20 of 22 reviews")
    press(page.locator(".last-edit"), "Undo")
    press(tab.locator(".drawer"), "Close")
    section(tab, "Issues")
    change(tab)
    press(tab, "Remove june.csv")
    expect(counts).to_have_text(["6", "5"])
    press(counts.last, "5")
    tab.locator(".issue-editor summary").click()
    choose(page, "Merge into", "Rude <b>waiters")
    expect(counts).to_have_text(["11"])
