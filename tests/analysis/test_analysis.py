"""An Analysis can be stopped, saved, opened again, continued and read page by page."""

from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from absa_demo import InputError, analyze
from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.run import Run
from absa_demo.analysis.words import WordFilter
from absa_demo.corpus.summary import Selection
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import open_reviews
from absa_demo.data.sample import sample_reviews
from absa_demo.text.names import unused_name

SAMPLE = sample_reviews().frame
ODD = pd.DataFrame(
    {"review": ["", "Good pie \ud83d", "!!!"], "branch": [None, "Quay\ud83d", None]}, dtype=object
)
REVIEWS = Table("a.csv", pd.concat([SAMPLE, ODD, SAMPLE[:3]], ignore_index=True))


def finished(run):
    list(run.steps())
    return run.analysis()


@pytest.fixture(scope="module")
def whole(analyzer):
    return finished(Run(analyzer, open_reviews(REVIEWS)))


def assert_same(found, expected):
    assert (found.notes, found.account, found.info) == (
        expected.notes,
        expected.account,
        expected.info,
    )
    by_facets = [partial(Analysis.summary, by=by) for by in ("group", "period", "rating")]
    for view in (Analysis.table, Analysis.summary, Analysis.words, *by_facets):
        pd.testing.assert_frame_equal(view(found), view(expected), atol=2e-4)
    mine, theirs = (a.summaries.passages(Selection("food"), 999)[0] for a in (found, expected))
    assert {(p.row, p.text, p.group) for p in mine} == {(p.row, p.text, p.group) for p in theirs}


def test_a_stopped_run_is_saved_and_goes_on(analyzer, whole, tmp_path, monkeypatch):
    monkeypatch.setattr("absa_demo.analysis.predictions._CHUNK_TEXTS", 40)
    run = Run(analyzer, whole.file)
    next(run.steps())
    run.analysis().save(tmp_path)
    reviews = open_reviews(REVIEWS)
    earlier = Analysis.load(tmp_path, reviews)
    again = Run(analyzer, reviews, earlier)
    assert (earlier.is_complete, again.done, sum(again.steps())) == (False, 40, 112)
    assert_same(again.analysis(), whole)
    assert Run(analyzer, open_reviews(REVIEWS, ReviewOptions(text=("branch",))), earlier).done == 0


def test_a_run_with_no_step_done_can_be_saved(analyzer, whole, tmp_path):
    Run(analyzer, whole.file).analysis().save(tmp_path)
    loaded = Analysis.load(tmp_path, whole.file)
    assert (loaded.summary().empty, loaded.summary("period").empty, loaded.words().empty) == (
        True,
    ) * 3
    assert_same(finished(Run(analyzer, whole.file, loaded)), whole)


def test_a_damaged_or_newer_analysis_is_refused(whole, tmp_path):
    whole.save(tmp_path)
    assert_same(Analysis.load(tmp_path, whole.file), whole)
    with pytest.raises(InputError, match="rows differ"):
        Analysis.load(tmp_path, open_reviews(Table("a.csv", SAMPLE[1:])))
    (tmp_path / "mentions.parquet").write_bytes(b"PAR1")
    with pytest.raises(InputError, match="cannot be opened"):
        Analysis.load(tmp_path, whole.file)
    (tmp_path / "analysis.json").write_text('{"format": 3}')
    with pytest.raises(InputError, match="newer release"):
        Analysis.load(tmp_path, whole.file)


def test_pages_hold_every_passage_once(whole):
    for page in (
        lambda *cut: whole.summaries.passages(Selection("food"), *cut),
        lambda *cut: whole.word_index.passages("the", WordFilter(), *cut),
        whole.summaries.unmatched_passages,
    ):
        everything, total = page(9999)
        assert len(everything) == total > 0
        assert [each for start in range(0, total, 70) for each in page(70, start)[0]] == everything


def test_reviews_that_match_no_aspect_are_counted(whole):
    table = whole.table().query("status == 'analyzed'").filter(like="_polarity")
    passages, total = whole.summaries.unmatched_passages(99)
    assert [p.row for p in passages] == list(table.index[table.isna().all(axis=1)])
    assert (whole.summaries.unmatched, passages[-1].text) == (total, "!!!")


def test_every_group_is_listed_and_the_worst_with_enough_reviews_leads(analyzer):
    def branch(name, rude, kind):
        texts = ["The waiter was rude."] * rude + ["The waiter was friendly."] * kind
        return [(f"{text}{' ' * n}!{n}", name) for n, text in enumerate(texts)]

    rows = branch("Busy", 2, 20) + branch("Tiny", 1, 0) + branch("Bad", 4, 1)
    analysis = analyze(analyzer, pd.DataFrame(rows, columns=["review", "branch"]))
    assert list(analysis.summaries.worst_groups("service")["value"]) == ["Bad", "Busy", "Tiny"]


def test_a_lexicon_holds_what_the_lists_show(whole):
    chosen = WordFilter(max_count=3)
    listed = whole.words(max_count=3, top=None).set_index("word")["count"].to_dict()
    assert whole.word_index.lexicon(chosen).set_index("word")["count"].to_dict() == listed


def test_the_status_column_is_named_as_it_is(analyzer):
    analysis = analyze(analyzer, pd.DataFrame({"text": ["Good pie."], "status": ["open"]}))
    assert analysis.table()[unused_name("status", analysis.file.names)][0] == "analyzed"


def test_format_1_still_opens():
    """The folder was saved by the release that brought the format. Never save it again."""
    folder = Path(__file__).parent / "format-1"
    analysis = Analysis.load(
        folder, open_reviews(folder / "reviews.csv", ReviewOptions(text=("title", "body")))
    )
    assert list(analysis.table()["food_polarity"].fillna("")) == ["positive", "", "", ""]
    assert analysis.table()["status"][3] == "not reached"  # it was a duplicate then, and is not now
    assert analysis.summary("group")[["group", "net"]].to_numpy().tolist() == [
        ["Quay", 1],
        ["Mill", -1],
    ]
    [passage], _ = analysis.summaries.passages(Selection("service"), limit=9)
    assert (passage.text, passage.column, passage.rating) == ("The waiter was rude.", "body", 1)
    assert analysis.words("food")["word"][0] == "pizza"


@pytest.mark.parametrize("texts", [[], [None, " "]])
def test_a_table_with_nothing_to_analyze_gives_empty_results(analyzer, texts):
    analysis = analyze(analyzer, pd.DataFrame({"text": texts}), text_column="text")
    assert (len(analysis.table()), analysis.is_complete) == (len(texts), True)
    assert all(
        found.empty for found in (analysis.summary(), analysis.summary("rating"), analysis.words())
    )


@pytest.mark.parametrize(
    ("ratings", "expected"),
    [
        ([1, 2, 4.5, 5], ["1", "2", "4.5", "5"]),
        ([n / 10 for n in range(75, 101)], ["8", "9", "10"]),
        (range(75, 101), ["80", "90", "100"]),
    ],
)
def test_ratings_are_summed_up_in_steps_that_suit_their_scale(analyzer, ratings, expected):
    analysis = analyze(analyzer, pd.DataFrame({"text": "Good pie.", "score": ratings}))
    assert list(analysis.summary("rating")["rating"]) == expected


def test_markup_is_never_a_word(analyzer):
    text = "<p>The soup wasn&#39;t hot.<br>Great pizza_x000D_\nand tasty wine.</p>"
    analysis = analyze(analyzer, pd.DataFrame({"text": [text]}))
    words = set(analysis.words(top=None, stop_words=True)["word"])
    assert ({"soup", "n't", "pizza"} <= words, words & {"p", "br", "39", "x000d"}) == (True, set())
