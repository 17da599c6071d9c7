"""Stars lost and changes, on made-up tables whose truth is known."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact, ttest_ind

from absa_demo.issues.breakdowns import CHANCE, rating_verdicts
from absa_demo.issues.changes import compare, with_overall
from absa_demo.issues.statistics import adjusted_p_values, stars_lost

NAMES = [f"issue {number}" for number in range(15)]


def made_up(rng, reviews=3000, days=365):
    """Return which review has which issue, at rates that differ by branch, and the rows."""
    branch = rng.integers(6, size=reviews)
    has = rng.random((reviews, len(NAMES))) < rng.uniform(0.01, 0.25, (6, len(NAMES)))[branch]
    dates = np.datetime64("2024-12-31") - rng.integers(days, size=reviews).astype("m8[D]")
    return has, pd.DataFrame({"date": dates, "group": [f"branch {n}" for n in branch]})


def test_an_issue_is_not_charged_for_the_one_that_it_comes_with():
    rng = np.random.default_rng(0)
    costly = rng.random(2000) < 0.2
    companion = rng.random(2000) < np.where(costly, 0.7, 0.05)
    ratings = 4.5 - 1.5 * costly + rng.normal(0, 0.6, 2000)
    ratings[:100] = np.nan
    first, second = stars_lost(np.column_stack([costly, companion]), ratings)
    assert 1.35 < first.low < 1.5 < first.high < 1.65
    assert first.in_all == pytest.approx(first.each * costly[100:].sum())
    assert second.low < 0 < second.high


def test_stars_are_withheld_where_the_data_cannot_tell():
    rng = np.random.default_rng(1)
    twin, other, rare = rng.random(200) < 0.3, rng.random(200) < 0.3, np.arange(200) < 4
    has, ratings = np.column_stack([twin, twin, rare, other]), 5.0 - twin - other
    assert [each is None for each in stars_lost(has, ratings)] == [True, True, True, False]
    for thin in (np.full(200, 5.0), np.where(np.arange(200) < 25, ratings, np.nan)):
        assert stars_lost(has, thin) == [None] * 4


@pytest.mark.parametrize("period", ["", "month"])
def test_with_dates_shuffled_at_most_one_run_in_twenty_flags_anything(period):
    rng = np.random.default_rng(2)
    has, rows = made_up(rng)
    runs = [
        compare(has, NAMES, rows.assign(date=rng.permutation(rows["date"])), period)
        for _ in range(100)
    ]
    assert min(run.comparisons for run in runs) > 20
    assert sum(bool(run.changes) for run in runs) <= 5


@pytest.mark.parametrize("seed", range(5))
def test_an_issue_planted_in_thirty_recent_reviews_of_one_branch_is_flagged(seed):
    has, rows = made_up(np.random.default_rng(seed))
    recent = rows.index[(rows["group"] == "branch 2") & (rows["date"] > "2024-10-02")]
    planted = np.column_stack([has, rows.index.isin(recent[:30])])
    found = compare(planted, [*NAMES, "planted"], rows)
    assert (found.since, found.start) == (date(2024, 7, 5), date(2024, 10, 3))
    assert {(c.name, c.group) for c in found.changes} == {
        ("planted", None),
        ("planted", "branch 2"),
    }
    [change] = (c for c in found.changes if c.group)
    assert (change.before, change.after) == (0, 30 / len(recent))
    table = [[30, len(recent) - 30], [0, change.total_before]]
    expected = 2 * fisher_exact(table, "greater").pvalue * found.comparisons
    assert change.p_value == pytest.approx(expected)


def test_the_periods_follow_the_choice_and_the_length_of_the_file():
    has, rows = made_up(np.random.default_rng(3), reviews=600, days=60)
    halves, months = compare(has, NAMES, rows), compare(has, NAMES, rows, "month")
    assert (halves.since, halves.start) == (date(2024, 11, 2), date(2024, 12, 2))
    assert (months.since, months.start) == (date(2024, 11, 1), date(2024, 12, 1))
    assert not compare(has, NAMES, rows, "year").is_possible
    assert compare(has, NAMES, rows.assign(date=pd.NaT)).end is None


@pytest.mark.parametrize(
    "chances", [(0.5, 0.25, 0.15, 0.05, 0.05), (0.2,) * 5, (0.7, 0.1, 0.1, 0.05, 0.05)]
)
@pytest.mark.parametrize("size", [8, 30])
def test_the_interval_of_stars_lost_covers_the_truth_also_for_a_small_issue(chances, size):
    rng, stars, usual = np.random.default_rng(4), np.arange(1.0, 6), (0.05, 0.05, 0.1, 0.3, 0.5)
    truth, has, covered = stars @ usual - stars @ chances, np.arange(300)[:, None] < size, 0
    for _ in range(1000):
        ratings = np.r_[rng.choice(stars, size, p=chances), rng.choice(stars, 300 - size, p=usual)]
        [found] = stars_lost(has, ratings)
        covered += found.low <= truth <= found.high
    assert 935 <= covered <= 995


def test_the_rating_and_the_share_that_complains_are_compared_too():
    rng = np.random.default_rng(5)
    has, rows = made_up(rng)
    periods, is_late = compare(has, NAMES, rows), rows["date"] > "2024-10-02"
    complains = rows.assign(value=rng.random(len(rows)) < 0.4)
    rated = rows.assign(value=rng.integers(1, 4, len(rows)) + 0.2 * is_late)
    found = with_overall(periods, complains, rated)
    assert (found.rating.verdict, found.complaints.verdict) == ("better", "too early to tell")
    before = rated["value"][~is_late & (rows["date"] >= "2024-07-05")]
    welch = ttest_ind(before, rated["value"][is_late], equal_var=False)
    assert found.rating.p_value == pytest.approx(3 * welch.pvalue)
    fallen = rated.assign(
        value=rated["value"] - 0.2 * is_late - is_late * rows["group"].eq("branch 2")
    )
    [change] = with_overall(periods, complains, fallen).group_ratings
    assert (change.group, change.verdict) == ("branch 2", "worse")


def test_groups_that_differ_only_by_chance_seldom_get_a_verdict_on_their_rating():
    rng, flagged = np.random.default_rng(6), 0
    groups = np.repeat(list("abcdef"), [3, 10, 20, 50, 100, 200])
    for _ in range(200):
        reviews = pd.DataFrame(
            {"group": groups, "rating": rng.choice([1, 3, 4, 5, 5], len(groups))}
        )
        flagged += set(rating_verdicts(reviews).values()) != {CHANCE}
    assert flagged <= 14  # a rate of 5% gives more in under one run of ten
    reviews.loc[groups == "d", "rating"] = 2
    assert (rating_verdicts(reviews)["d"], "a" in rating_verdicts(reviews)) == ("worse", False)


@pytest.mark.parametrize("is_mix", [True, False])
def test_a_change_that_comes_only_from_the_mix_of_groups_is_marked(is_mix):
    rng = np.random.default_rng(7)
    has, rows = made_up(rng)
    is_late = rows["date"] > "2024-10-02"
    is_good = rng.random(len(rows)) < np.where(is_late & is_mix, 0.8, 0.2)
    rows["group"] = np.where(is_good, "good", "poor")
    rated = rows.assign(value=rng.integers(1, 4, len(rows)) + is_good + is_late * (not is_mix))
    found = with_overall(compare(has, NAMES, rows), rows.assign(value=False), rated)
    assert (found.rating.verdict, found.is_from_mix) == ("better", is_mix)


def test_p_values_are_fishers_at_any_size():
    rng = np.random.default_rng(0)
    for then, now in (10 ** rng.uniform(1.5, 5, (60, 2))).astype(int):
        hits = rng.binomial([then, now], rng.uniform(0.3, 0.6) * rng.uniform(0.9, 1.1, 2))
        table = [hits, [then, now] - hits]
        tail = min(fisher_exact(table, side).pvalue for side in ("less", "greater"))
        [found], _ = adjusted_p_values(np.array([[*hits, then, now]]), 0.05)
        assert found == pytest.approx(min(1, 2 * tail), rel=1e-6)
