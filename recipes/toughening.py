"""The default model's third stage: low-rated reviews, and sentences as people type them."""

import random
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from absa_demo import Analyzer
from absa_demo.checkpoint.weights import build_network
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import stream_reviews
from absa_demo.models.presets import Preset
from absa_demo.schema import NEGATIVE, POSITIVE
from absa_demo.text.tokens import fingerprint
from absa_demo.training.dataset import SoftLabels
from recipes.any_aspect.reading import read_set
from recipes.teaching import label
from recipes.word_vectors import sentences_of, yelp_reviews

_EXPORTS = ("google-maps.csv", "yelp-mixed.json", "zomato-8bit.csv")
_WORDS = range(2, 31)
_SENTENCES = {1: 8000, 2: 4000, 3: 2000, 4: 2000, 5: 12_000}  # by the stars of their review
# How much likelier a complaint is, and less likely praise, than the teacher thinks. Set by eye.
_STAR_ODDS = {1: 3.0, 2: 1.5, 3: 1.0, 4: 1 / 1.5, 5: 1 / 3}


def rated_sentences(data: Path, taken: set[str]) -> dict[str, int]:
    """Return sentences with their reviews' stars, leaving out `taken` ones and all test texts."""
    case_study = sentences_of(yelp_reviews(data / "exports/yelp-restaurants.json"))
    new_test = (text.text for text in read_set(data, "dimabsa-restaurant"))
    taken = taken | set(map(fingerprint, [*case_study, *new_test]))
    found = {
        fingerprint(text): (text, stars)
        for review, stars in _rated_reviews(data)
        for text in sentences_of(iter([review]))
        if len(text.split()) in _WORDS
    }
    usable = [pair for key, pair in found.items() if key not in taken]
    random.Random(0).shuffle(usable)
    return {
        text: stars
        for stars, count in _SENTENCES.items()
        for text in [text for text, own in usable if own == stars][:count]
    }


def _rated_reviews(data: Path) -> Iterator[tuple[str, int]]:
    for name in _EXPORTS:
        for part in stream_reviews(data / "exports" / name, ReviewOptions()).parts():
            rated = part.rows.dropna(subset="rating")
            yield from zip(rated["text"], map(round, rated["rating"]), strict=True)


def with_stars(soft: SoftLabels, stars: int) -> SoftLabels:
    """Shift a teacher's polarities towards the review's stars, which serve as a prior."""
    prior, probabilities = {NEGATIVE: _STAR_ODDS[stars], POSITIVE: 1 / _STAR_ODDS[stars]}, {}
    for aspect, polarities in soft.probabilities.items():
        odds = {name: p * prior.get(name, 1) for name, p in polarities.items()}
        scale = sum(polarities.values()) / (sum(odds.values()) or 1)
        probabilities[aspect] = {name: scale * each for name, each in odds.items()}
    return SoftLabels(soft.text, probabilities)


def star_labels(run: Namespace, teacher: Analyzer, taken: set[str]) -> list[SoftLabels]:
    stars = rated_sentences(run.data, taken)
    return [
        with_stars(s, stars[s.text]) for s in label(teacher, list(stars), run.runs, run.bfloat16)
    ]


def with_anchor(model: Analyzer, preset: Preset) -> Analyzer:
    """Return the model with a new anchor: layers that must answer from the attended words."""
    config = replace(model.config, architecture=preset.architecture)
    network = build_network(config, model.checkpoint.vocabulary)
    network.load_state_dict(model.checkpoint.network.state_dict(), strict=False)
    return Analyzer(replace(model.checkpoint, config=config, network=network), model.name)
