import csv
import re
from datetime import datetime

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.browser import choose, click_mark, download, drop, open_tab, press
from tests.support.examples import MARKUP

EXPORT = f"""Reviews of March
Branch;Date;Stars;Review;{MARKUP}
North;02/03/2024;1;The waiter was rude. {MARKUP};a
North;03/03/2024;5;The pizza was delicious.;b
{MARKUP};04/03/2024;2;The waiter was slow.;=1+1
{MARKUP};05/03/2024;3;;d
"""


@pytest.fixture
def uploaded(page, write):
    tab = open_tab(page, "Reviews")
    drop(page, "reviews-file", write("March <b>.CSV", EXPORT))
    expect(tab.get_by_text("4 rows: 3 to analyze, 1 empty")).to_be_visible()
    return tab


def test_an_upload_is_analyzed_drilled_into_and_exported(page, uploaded, tmp_path):
    expect(uploaded.get_by_text("read both day first and month first")).to_be_visible()
    uploaded.get_by_label("Day first").check()
    expect(uploaded.locator(".preview")).to_contain_text("02 Mar 2024")
    press(uploaded, "Analyze 3 reviews")
    evidence = uploaded.locator(".evidence").first
    expect(evidence.locator("h3")).to_have_text("Service · complaints")
    expect(evidence).to_contain_text("2 sentences")
    expect(uploaded.locator("#by-group")).to_contain_text("<img src=x")
    expect(uploaded.locator("img")).to_have_count(0)

    expect(uploaded.locator("#by-aspect")).to_contain_text("Food")
    food = uploaded.locator("#by-aspect .ytick").all_text_contents().index("Food")
    click_mark(page, uploaded.locator("#by-aspect .trace").last.locator(".point path").nth(food))
    expect(evidence.locator(".lit")).to_have_text(["The pizza was delicious."])

    with download(page, "CSV", tmp_path).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0])[:6] == ["Branch", "Date", "Stars", "Review", MARKUP, "status"]
    assert [row["service_polarity"] for row in rows] == ["negative", "", "negative", ""]
    assert (rows[2][MARKUP], rows[3]["status"]) == ("'=1+1", "empty")
    assert download(page, "Excel", tmp_path).read_bytes().startswith(b"PK")
    sheets = pd.read_excel(download(page, "Summary (Excel)", tmp_path), None, engine="openpyxl")
    assert sheets["Aspects"].set_index("Aspect")["Only complaint"]["Service"] == 2
    figures = sheets["Aspects in detail"].query("Aspect == 'Service'")
    complaints = figures.set_index(["By", "Value"])["Only complaint"]
    assert complaints["Group"].to_dict() == {"North": 1, MARKUP: 1}
    assert complaints["Day"].to_dict() == {datetime(2024, 3, 2): 1, datetime(2024, 3, 4): 1}


def test_a_wrong_guess_can_be_corrected_and_a_bad_file_loses_nothing(page, uploaded, write):
    choose(page, "Review text", "Branch")
    expect(uploaded.locator(".preview td").first).to_contain_text("North")
    uploaded.locator(".token", has_text="Review").get_by_role("button").click()
    expect(uploaded.locator(".preview td").first).to_have_text("North")
    drop(page, "reviews-file", write("broken.json", "[{"))
    expect(uploaded.get_by_role("alert")).to_contain_text("broken.json is not valid JSON")
    expect(uploaded.locator(".preview")).to_be_visible()


def test_every_chart_of_the_sample_leads_to_its_sentences(page):
    tab = open_tab(page, "Reviews")
    press(tab, "Try 150 invented reviews")
    expect(tab.get_by_text("These reviews are invented")).to_be_visible()
    title = tab.locator(".evidence h3").first
    expect(title).to_contain_text(" · complaints")
    opening = title.text_content()
    for chart, mark, expected in (
        ("by-rating", ".point", "1 ★"),
        ("by-period", ".point", " from 20"),
    ):
        click_mark(page, tab.locator(f"#{chart} {mark}").first)
        expect(title).to_contain_text(expected)
    tab.locator("#by-group .cell").nth(1).click()
    expect(title).to_contain_text(re.compile(r"^Food · \w"))
    tab.locator(".tinted .chip").first.click()
    expect(title).to_contain_text("complaints · “")
    tab.get_by_label("Groups", exact=True).click()
    branch = page.get_by_role("option").last.get_attribute("aria-label")
    page.get_by_role("option").last.click()
    expect(title).to_have_text(opening)
    facts = tab.locator(".evidence .facts").all_text_contents()
    assert facts
    assert all(branch in fact for fact in facts)


def test_stop_keeps_what_is_done_and_continue_goes_on(page, write):
    tab = open_tab(page, "Reviews")
    lines = (f"Table {number} had a rude waiter. " * 8 for number in range(20_000))
    drop(page, "reviews-file", write("many.txt", "\n".join(lines)))
    press(tab, "Analyze 20,000 reviews")
    expect(tab.locator(".working")).to_contain_text("left")
    press(tab, "Stop")
    expect(tab.get_by_text(re.compile(r"[1-9][\d,]* analyzed.* not reached"))).to_be_visible()
    expect(tab.locator(".evidence").first).to_contain_text("rude waiter")
    account = tab.locator(".account").last
    before = account.text_content()
    press(tab, "Continue")
    expect(tab.locator(".working")).to_contain_text("left")
    press(tab, "Stop")
    expect(account).not_to_have_text(before)
    done = [
        int(re.search(r"([\d,]+) analyzed", text)[1].replace(",", ""))
        for text in (before, account.text_content())
    ]
    assert done[0] < done[1]


def test_every_group_and_every_sentence_can_be_reached(page, write):
    rows = [
        f"Branch {group},2024-03,The waiter was {'rude' if group == 7 else 'kind'} at {table}.,x"
        for group in range(40)
        for table in range(5 if group == 7 else 6)
    ]
    tab = open_tab(page, "Reviews")
    lines = ["branch,date,review,status", *rows, "Branch 1,soon,Lovely staff.,x"]
    drop(page, "reviews-file", write("chain.csv", "\n".join(lines)))
    press(tab, "Analyze 240 reviews")
    groups = tab.locator("#by-group tbody td:first-child")
    expect(groups).to_have_count(40)
    expect(groups.first).to_have_text("Branch 7")
    expect(tab.locator("#by-period .xtick")).to_have_text(["Mar 2024"])
    expect(tab.get_by_text("No date can be read").last).to_be_visible()
    expect(tab.get_by_text("the column “status (2)” says")).to_be_visible()

    tab.locator(".figures").get_by_role("button", name="Service").click()
    evidence = tab.locator(".evidence").first
    for first in (1, 51, 101, 151):
        expect(evidence).to_contain_text(f"{first} to {first + 49} of 240 sentences")
        press(evidence, "Next")
    expect(evidence.locator(".passages > li")).to_have_count(40)


def test_liked_and_disliked_are_one_review_and_a_quote_names_its_column(page, write):
    lines = ["Liked,Disliked", "The pizza was delicious.,The waiter was rude.", "Good soup.,"]
    tab = open_tab(page, "Reviews")
    drop(page, "reviews-file", write("stay.csv", "\n".join(lines)))
    expect(tab.get_by_text("“Disliked” is read as what they disliked")).to_be_visible()
    press(tab, "Analyze 2 reviews")
    expect(tab.locator(".evidence .facts")).to_contain_text("under “Disliked”")


def test_the_encoding_is_shown_and_can_be_overruled(page, write):
    tab = open_tab(page, "Reviews")
    drop(page, "reviews-file", write("r.csv", "review\nThe crème brûlée at this café was great.\n"))
    expect(tab.get_by_label("Encoding")).to_have_value("Unicode (UTF-8)")
    choose(page, "Encoding", "Western European")
    expect(tab.locator(".preview")).to_contain_text("crÃ¨me")


def test_results_name_their_model_and_follow_the_picker(page):
    tab = open_tab(page, "Reviews")
    press(tab, "Try 150 invented reviews")
    expect(tab.locator(".account").last).to_contain_text("by as-capsules-restaurants")
    choose(page, "Model", "joint-restaurants")
    expect(tab.locator(".account").last).to_contain_text("by joint-restaurants")
    tab.locator(".figures").get_by_role("button", name="Price").click()
    expect(tab.locator(".evidence h3")).to_have_text("Price")


def test_issues_are_opened_edited_filtered_extended_and_sent(page, write, tmp_path):
    def export(month):
        lines = [f"Quay,{month}-1{n},1,The waiter at table {n} was rude to us." for n in range(6)]
        return lines + [f"Mill,{month}-1{n},4,Our soup number {n} was bland." for n in range(5)]

    tab, header = open_tab(page, "Reviews"), "branch,date,stars,review"
    drop(page, "reviews-file", write("may.csv", "\n".join([header, *export("2024-05")])))
    press(tab, "Analyze 11 reviews")
    names, groups = tab.locator("ol.issues h4"), tab.locator("#groups tbody td:first-child")
    expect(names).to_have_text(["Service", "Food"])
    expect(tab.get_by_text("only the chosen model's aspects")).to_be_visible()
    expect(tab.get_by_role("button", name="Try 150")).to_be_hidden()
    press(tab.locator("ol.issues"), "6 reviews")
    expect(tab.locator(".drawer li")).to_have_count(6)
    press(tab, "Close")
    expect(groups).to_have_text(["All reviews", "Quay", "Mill"])
    tab.locator("#groups").get_by_role("button", name="Group").click()
    expect(groups).to_have_text(["All reviews", "Mill", "Quay"])

    press(tab, "Rename, merge")
    choose(page, "Issue", "Service")
    tab.get_by_label("Its new name").fill("Rude <b>waiters")
    tab.get_by_label("Its new name").press("Enter")
    expect(names).to_have_text(["Rude <b>waiters", "Food"])
    choose(page, "Groups", "Quay")
    expect(names).to_have_text(["Rude <b>waiters"])
    words = open_tab(page, "Words")
    expect(words.get_by_text("Showing 6 of 11 reviews")).to_be_visible()
    expect(words.locator("#word-lists")).to_contain_text("waiter")

    press(open_tab(page, "Reviews"), "Use another file")
    both = [header, *export("2024-05"), *export("2024-06")]
    drop(page, "later-file", write("june.csv", "\n".join(both)))
    expect(tab.get_by_text("Showing 12 of 22 reviews")).to_be_visible()
    expect(tab.locator("ol.issues")).to_contain_text("12 reviews")
    report = download(page, "Download the report", tmp_path).read_text()
    assert "Rude &lt;b&gt;waiters" in report
    assert "bland" not in report
    press(tab, "Show all")
    expect(names).to_have_text(["Rude <b>waiters", "Food"])
