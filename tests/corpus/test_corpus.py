"""Summaries and word lists, against plain counts over the Predictions."""

import math
from collections import Counter, defaultdict
from statistics import fmean

import pandas as pd
import pytest

from absa_demo import InputError, analyze
from absa_demo.analysis.run import Run
from absa_demo.corpus.summary import Selection
from absa_demo.data.reviews.reviews import open_reviews
from absa_demo.data.sample import sample_reviews
from absa_demo.schema import word_key

SAMPLE = sample_reviews()


@pytest.fixture(scope="module")
def analysis(analyzer):
    return analyze(analyzer, SAMPLE.frame)


@pytest.fixture(scope="module")
def predictions(analyzer):
    return analyzer.predict(SAMPLE.frame["review"])


@pytest.mark.parametrize(("attention", "polarity"), [("aspect", None), ("sentiment", "negative")])
def test_a_words_weight_is_probability_times_attention(analysis, predictions, attention, polarity):
    food, weights = predictions[0].info.aspects.index("food"), defaultdict(list)
    for prediction in predictions:
        for sentence in prediction.sentences:
            probability = sentence.probabilities[food]
            if probability >= 0.5 and polarity in (None, sentence.polarity(food)):
                shares = sentence.attention(food, attention)
                for start, end, share in zip(sentence.starts, sentence.ends, shares, strict=True):
                    weights[word_key(prediction.text[start:end])].append(probability * share)
    for rank, factor in (("mean", lambda count: 1), ("significant", math.log)):
        found = analysis.words(
            "food", attention=attention, polarity=polarity, rank=rank, top=None, stop_words=True
        )
        expected = {word: fmean(each) * factor(len(each)) for word, each in weights.items()}
        assert dict(found[["word", "score"]].to_numpy()) == pytest.approx(expected, abs=1e-4)
        assert found["score"].is_monotonic_decreasing


def test_the_filters(analysis):
    assert set(analysis.words("food", min_count=2, max_count=3, top=None)["count"]) == {2, 3}
    assert {"the", "."} <= set(analysis.words("food", stop_words=True, top=None)["word"])
    assert not {"the", "."} & set(analysis.words("food", top=None)["word"])
    unseen = analysis.words("food", unseen_only=True, top=None)
    assert (len(unseen) > 50, "pizza" in set(unseen["word"])) == (True, False)
    with pytest.raises(InputError, match="It has: food"):
        analysis.words("drinks")


def test_the_summary_counts_reviews(analysis, predictions):
    counts = Counter((r.aspect, r.polarity) for p in predictions for r in p.detected)
    for row in analysis.summary().itertuples():
        assert row.praise == counts[row.aspect, "positive"]
        assert row.net == pytest.approx((row.praise - counts[row.aspect, "negative"]) / row.reviews)
    for facet in ("period", "group", "rating"):
        assert analysis.summary(facet)["reviews"].sum() == counts.total()


def test_three_reviews_do_not_look_like_a_trend(analyzer):
    few, many = (
        analyze(
            analyzer, pd.DataFrame({"text": [f"Delicious pizza, all {n}." for n in range(size)]})
        )
        .summary()
        .iloc[0]
        for size in (3, 300)
    )
    assert few.net == many.net == 1
    assert few.low < 0 < 0.9 < many.low


def test_a_selection_lists_the_sentences_behind_it(analysis):
    reviews, summary = analysis.file, analysis.summaries
    cell = summary.by("group").iloc[0]
    passages, total = summary.passages(Selection(cell.aspect, by="group", value=cell.value), 999)
    rows = reviews.rows.iloc[sorted({passage.row for passage in passages})]
    assert (len(passages), len(rows), set(rows["group"])) == (total, cell.reviews, {cell.value})
    assert all(passage.text in reviews.rows["text"][passage.row] for passage in passages)


def test_a_complaint_keeps_its_negation(analyzer):
    table = analyze(analyzer, pd.DataFrame({"text": ["The pizza was not good."]})).table()
    assert table["food_words"][0] == "pizza, not good"


def test_a_run_that_is_left_keeps_what_is_done(analyzer, monkeypatch):
    monkeypatch.setattr("absa_demo.analysis.predictions._CHUNK_TEXTS", 40)
    run = Run(analyzer, open_reviews(SAMPLE))
    next(run.steps())
    analysis = run.analysis()
    assert (analysis.account["analyzed"], analysis.account["not reached"]) == (40, 110)
    table = analysis.table()
    is_judged = table.filter(like="_polarity").notna().any(axis=1)
    assert is_judged.equals(table["status"] == "analyzed")


def test_a_frame_keeps_its_index_and_columns(analyzer):
    frame = pd.DataFrame({"status": [1, 2], "text": ["Good pie.", None]}, index=["b", "a"])
    table = analyze(analyzer, frame).table()
    pd.testing.assert_frame_equal(table[frame.columns], frame)
    assert list(table["status (2)"]) == ["analyzed", "empty"]


def test_complaints_lead_a_list_and_one_group_can_be_seen_alone(analysis):
    summary = analysis.summaries
    passages, _ = summary.passages(Selection("food"), limit=10)
    assert [passage.polarity for passage in passages[:5]] == ["negative"] * 5
    assert "positive" in {passage.polarity for passage in passages[5:]}
    by_group = summary.by("group").set_index(["value", "aspect"])["complaint"]
    for group in summary.corpus.reviews["group"].dropna().unique():
        alone = analysis.within(groups=[group]).summary().set_index("aspect")["complaint"]
        assert alone.to_dict() == by_group[group].to_dict()
