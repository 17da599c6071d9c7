"""The bundled sample: invented reviews, model-written and model-labelled."""

import json
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd

from absa_demo.data.files.tables import Table
from absa_demo.text.tokens import fingerprint

SAMPLE_NAME = "invented-sample"


def _reviews() -> list[dict[str, Any]]:
    lines = (files("absa_demo.data") / "sample.jsonl").read_bytes().splitlines()
    return [json.loads(line) for line in lines]


def sample_reviews() -> Table:
    reviews = _reviews()
    for review in reviews:
        review["review"] = " ".join(sentence["text"] for sentence in review.pop("sentences"))
    return Table(SAMPLE_NAME, pd.DataFrame(reviews, dtype=object))


def sample_labels() -> Table:
    """Return the same sentences as a long table, one row per label."""
    rows = [
        (sentence["text"], aspect, polarity)
        for review in _reviews()
        for sentence in review["sentences"]
        for aspect, polarity in sentence["labels"].items()
    ]
    return Table(SAMPLE_NAME, pd.DataFrame(rows, columns=["text", "aspect", "polarity"]))


@cache
def _fingerprints() -> frozenset[str]:
    texts = [*sample_reviews().frame["review"], *sample_labels().frame["text"]]
    return frozenset(map(fingerprint, texts))


def is_sample(texts: Iterable[str]) -> bool:
    """Say if most of these texts are the sample's reviews or sentences, under whatever name."""
    found = [fingerprint(text) in _fingerprints() for text in texts]
    return 2 * sum(found) > len(found)


def label_template() -> Table:
    """Return a long table to fill in. A text with no opinion has blank labels."""
    rows = [
        ("The soup was great, but parking was hard.", "food", "positive"),
        ("The soup was great, but parking was hard.", "parking", "negative"),
        ("We had the set menu.", "food", "neutral"),
        ("We came on a Tuesday.", "", ""),
    ]
    return Table("template", pd.DataFrame(rows, columns=["text", "aspect", "polarity"]))
