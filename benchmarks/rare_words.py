"""Do dishes, parts and features that a model never met reach the rare words of their aspect?

python -m benchmarks.rare_words MODEL --data DATA [--validation]

In up to 500 real texts, ten labelled terms give way to ten unseen words. A word is found if it is
then among the aspect's 20 rare finds, where it competes with the texts' own rare words.
"""

import argparse
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import pandas as pd

from absa_demo import Analyzer, analyze
from recipes.any_aspect.reading import Text, read_set

_TEXTS, _PLANTED, _LISTED = 500, 10, 20


class Domain(NamedTuple):
    validation_set: str
    test_set: str
    category: str  # a pattern for the set's categories whose terms are replaced
    aspects: tuple[str, ...]  # for a model that takes names. The first should list the words
    words: str  # model-written


DOMAINS = {
    "dishes": Domain(
        "memd-restaurants",
        "dimabsa-restaurant",
        "^food#quality",
        ("food", "service", "price", "ambience"),
        "khachapuri okonomiyaki chakalaka bobotie pelmeni mofongo tteokbokki feijoada zapiekanka "
        "galaktoboureko cevapcici waterzooi stamppot fesenjan mujaddara koshari thieboudienne "
        "caldereta lechazo tartiflette aligot pljeskavica khinkali lahmacun menemen sundubu "
        "chawanmushi moqueca anticuchos sancocho kibbeling smorrebrod bacalhau francesinha "
        "malfatti pizzoccheri varenyky mansaf shakshouka undhiyu",
    ),
    "hotel facilities": Domain(
        "oats-hotels",
        "oats-hotels",
        "^facilities",
        ("facilities", "room", "staff", "location", "food", "price"),
        "hammam onsen caldarium tepidarium solarium natatorium laconicum banya palapa rotenburo "
        "frigidarium lanai sanarium launderette velodrome orangery",
    ),
    "parts of a screen": Domain(
        "dimabsa-laptop",
        "dimabsa-laptop",
        "^display",
        ("screen", "battery", "keyboard", "performance", "price"),
        "digitizer subpixels polarizer antiglare microled truetone freesync pixelsense trinitron "
        "backlighting nanoedge infinityedge upscaler qled",
    ),
    "materials of shoes": Domain(
        "acosi-shoes",
        "acosi-shoes",
        "#material",
        ("material", "size", "comfort", "colour", "price"),
        "nubuck cordura lyocell flyknit primeknit ripstop alcantara vibram goretex shearling "
        "elastane pebax cordovan ortholite",
    ),
}


def _places(texts: Sequence[Text], category: str) -> Iterator[tuple[int, int, int]]:
    """Yield the number of each text that has a term of the category, and the term's offsets."""
    for number, text in enumerate(texts):
        for opinion in text.opinions:
            if opinion.term and re.search(category, opinion.category or "", re.IGNORECASE):
                if match := re.search(rf"\b{re.escape(opinion.term)}\b", text.text):
                    yield number, *match.span()
                break


def found_share(model: Analyzer, domain: Domain, data: Path, split: str, rounds: int = 6) -> float:
    """Return the share of planted words that reach the list. `split` is "dev" or "test"."""
    name = domain.test_set if split == "test" else domain.validation_set
    texts = [text for text in read_set(data, name) if text.split == split][:_TEXTS]
    places = list(_places(texts, domain.category))
    seen = model.checkpoint.vocabulary.training_words
    unseen = [word for word in domain.words.split() if word not in seen]
    if model.takes_names:
        model = model.with_aspects(list(domain.aspects))
    chooser, found = random.Random(0), []
    for _ in range(rounds):
        words = chooser.sample(unseen, min(_PLANTED, len(places), len(unseen)))
        reviews = [text.text for text in texts]
        for word, (at, start, end) in zip(words, chooser.sample(places, len(words)), strict=True):
            reviews[at] = reviews[at][:start] + word + reviews[at][end:]
        analysis = analyze(model, pd.DataFrame({"text": reviews}))
        listed = set(analysis.words(domain.aspects[0], rank="rare", top=_LISTED)["word"])
        found += [word in listed for word in words]
    return fmean(found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a bundled name, a folder or a Hub id")
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--validation", action="store_true", help="to choose a model by")
    parser.add_argument("--rounds", type=int, default=6, help="of ten words each")
    arguments = parser.parse_args()
    analyzer = Analyzer.from_pretrained(arguments.model)
    split = "dev" if arguments.validation else "test"
    for title, each in DOMAINS.items():
        if analyzer.takes_names or each.aspects[0] in analyzer.aspects:
            share = found_share(analyzer, each, arguments.data, split, arguments.rounds)
            print(f"| {title} | {share:.0%} |", flush=True)
