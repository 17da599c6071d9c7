"""The released Python interface. See pins.py: its results are never re-recorded."""

import inspect
import shutil

import pandas as pd
import pytest

from absa_demo import (
    Analyzer,
    Example,
    InputError,
    Prediction,
    analyze,
    evaluate,
    read_examples,
    train,
)
from tests.released.pins import (
    CODES,
    COLUMNS,
    LABELLED,
    MODEL,
    REVIEWS,
    TEXTS,
    WIDE,
    columns,
    pinned,
)


def results(analyzer, **options):
    return [prediction.to_dict() for prediction in analyzer.predict(TEXTS, **options)]


def test_predictions(tiny):
    assert (list(tiny.aspects), list(tiny.polarities)) == (
        ["food", "parking"],
        ["positive", "negative"],
    )
    assert str(tiny.device) == "cpu"
    pinned("predict", results(tiny))
    pinned("strict", results(tiny, threshold=0.992))
    pinned("strict", [p.with_threshold(0.992).to_dict() for p in tiny.predict(TEXTS)])
    first = tiny.predict(TEXTS)[0]
    assert isinstance(first, Prediction)
    assert (first.text, list(first.notes)) == (TEXTS[0], first.to_dict()["notes"])
    pinned("detected", [result.aspect for result in first.detected])
    fields = ("aspect", "probability", "detected", "polarity", "sentiment")
    pinned("attributes", [{name: getattr(a, name) for name in fields} for a in first.aspects])
    words = [*first.aspects[0].aspect_words, *first.aspects[0].sentiment_words]
    pinned("word attributes", [[w.word, w.start, w.end, w.weight] for w in words])


def test_encoder(hub, offer_base):
    offer_base()
    pinned("encoder", results(Analyzer.from_pretrained(f"{MODEL}-encoder", device="cpu")))


def test_saving(tiny, tmp_path):
    tiny.save_pretrained(folder=tmp_path / "saved")
    for model in (tmp_path / "saved", shutil.make_archive(tmp_path / "zipped", "zip", MODEL)):
        pinned("predict", results(Analyzer.from_pretrained(model=model, device="cpu")))


def test_analysis(tiny, write):
    path, named = write("reviews.csv", REVIEWS), {f"{k}_column": v for k, v in COLUMNS.items()}
    pinned("file table", columns(analyze(tiny, path, date_order="day-first").table()))
    analysis = analyze(tiny, pd.read_csv(path), **named, date_order="day-first", progress=False)
    assert isinstance(analysis.notes, list)
    assert list(analysis.table())[:4] == list(COLUMNS.values())
    pinned("table", columns(analysis.table()))
    pinned("summary", columns(analysis.summary()))
    for by in ("group", "period", "rating"):
        pinned(f"summary by {by}", columns(analysis.summary(by=by)))
    pinned("words", columns(analysis.words()))
    options = {
        "rank": "mean",
        "attention": "sentiment",
        "polarity": "negative",
        "min_count": 2,
        "max_count": 1,
        "top": 2,
        "stop_words": True,
        "unseen_only": True,
    }
    for name, value in options.items():
        pinned(f"words {name}", columns(analysis.words("food", **{name: value})))


def test_examples_and_scores(tiny, write):
    long, wide = write("long.csv", LABELLED), write("wide.csv", WIDE)
    examples = read_examples(long)
    pinned("examples", [[e.id, e.text, sorted(e.labels.items()), e.level] for e in examples])
    pinned("two files", [sorted(e.labels.items()) for e in read_examples(long, wide, codes=CODES)])
    pinned("scores", evaluate(tiny, examples))
    pinned("strict scores", evaluate(tiny, examples, threshold=0.992))
    assert Example("a", "Soup.", None) == Example(
        id="a", text="Soup.", labels=None, level="sentence"
    )


def test_training(write, tmp_path):
    wide, options = write("wide.csv", WIDE), {"epochs": 1, "device": "cpu", "progress": False}
    model = train(
        wide, tmp_path / "new", preset="small", seed=1, vectors="none", codes=CODES, **options
    )
    assert sorted(model.aspects) == ["food", "parking"]
    assert Analyzer.from_pretrained(tmp_path / "new").aspects == model.aspects
    examples = read_examples(wide, codes=CODES)
    assert isinstance(train(examples[4:], test=examples[:4], start_from=MODEL, **options), Analyzer)


@pytest.mark.parametrize(
    ("function", "required", "optional"),
    [
        (Analyzer.predict, "self texts", "threshold"),
        (Analyzer.push_to_hub, "self repo_id", "private token"),
        (analyze, "analyzer reviews", "date_order progress"),
        (evaluate, "analyzer examples", "threshold"),
        (
            train,
            "data",
            "output test preset epochs seed vectors base start_from codes device progress",
        ),
    ],
)
def test_arguments(function, required, optional):
    bind = inspect.signature(function).bind
    assert all(name == value for name, value in bind(*required.split()).arguments.items())
    bind(**dict.fromkeys(f"{required} {optional}".split()))


def test_mistakes(tiny, tmp_path):
    assert issubclass(InputError, ValueError)
    with pytest.raises(InputError):
        Analyzer.from_pretrained(tmp_path)
    with pytest.raises(InputError):
        tiny.predict(TEXTS, threshold=2)
    with pytest.raises(InputError):
        evaluate(tiny, [Example("a", "Soup.", None)])
    assert tiny.predict(["The soup." + " " * 49_991])[0].detected
