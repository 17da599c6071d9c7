"""Train a model for aspects that the user names. A rerun goes on where the last one stopped.

python -m recipes.any_aspect any-aspect --data DATA
"""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from absa_demo import Analyzer
from absa_demo.checkpoint.bases import MULTILINGUAL_BASE, find_base
from absa_demo.checkpoint.config import Config, Provenance
from absa_demo.checkpoint.scores import percent
from absa_demo.models.network import Architecture
from recipes.any_aspect import cards, scoring, sets
from recipes.any_aspect.scoring import NamedSet
from recipes.any_aspect.sentences import POLARITIES
from recipes.any_aspect.training import Stage, train_once
from recipes.bundling import recipe_parser

ENGLISH_BASE = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
DEFAULT_ASPECTS = (
    "price",
    "quality",
    "customer service",
    "ease of use",
    "reliability",
    "appearance",
    "delivery",
    "cleanliness",
)
WITHOUT_HOTELS = Stage(
    sets=(*sets.TRAINING, sets.WRITTEN_DOMAINS),
    sentences=70_000,
    adapter_learning_rate=5e-4,
    head_learning_rate=2e-3,
)
WITH_HOTELS = Stage(
    sets=(*WITHOUT_HOTELS.sets, *sets.HOTEL_TRAINING),
    sentences=14_000,
    adapter_learning_rate=3e-4,
    head_learning_rate=6e-4,
)
MULTILINGUAL = Stage(
    sets=(
        *sets.TRAINING,
        *(replace(each, share=each.share / 3) for each in sets.HOTEL_TRAINING),
        *sets.OTHER_LANGUAGES,
    ),
    sentences=28_000,
    adapter_learning_rate=8e-4,
    head_learning_rate=2e-3,
    frozen_layers=6,
)


def new_config(base_id: str, rank: int, languages: tuple[str, ...] = ()) -> Config:
    base, width = find_base(base_id)
    return Config(
        architecture=Architecture("any-aspect", width=96, dropout=0.0, rank=rank),
        aspects=DEFAULT_ASPECTS,
        polarities=POLARITIES,
        language="mul" if languages else "en",
        level="sentence",
        threshold=0.5,
        vector_width=width,
        languages=languages,
        base=base,
    )


def publish(
    trained: Analyzer,
    data: Path,
    tests: dict[str, dict[str, NamedSet]],
    card: Provenance,
    folder: Path,
) -> None:
    """Calibrate a model and write it. Only then are the test sets scored."""
    validation = scoring.validation_sets(data)
    scoring.calibrate(trained, validation).save_pretrained(folder)
    model = Analyzer.from_pretrained(folder)  # with its weights rounded, as users get it
    groups = tests | {"Five unseen validation domains, mean": validation}
    found = {
        title: [each.examine(model) for each in group.values()] for title, group in groups.items()
    }
    provenance = replace(
        card,
        scores={title: scoring.mean_scores(group) for title, group in found.items()},
        reliability=next(iter(found.values()))[0].scores["reliability"],
    )
    config = replace(model.config, provenance=provenance)
    Analyzer(replace(model.checkpoint, config=config), folder.name).save_pretrained(folder)
    for title, scores in provenance.scores.items():
        print(folder.name, title, *map(percent, scores.values()), sep=" | ", flush=True)


def english_tests(data: Path, hotels_are: str) -> dict[str, dict[str, NamedSet]]:
    return {
        "SemEval-2014 test, four named aspects (met)": {"": scoring.restaurants(data)},
        f"OATS hotels, seven names ({hotels_are})": {"": scoring.hotels(data)},
        "OpoSum, mean of six products (not met)": scoring.products(data),
    }


def english(run: Namespace) -> None:
    """Train without hotels first, to measure what a new domain gets, and then with them."""
    config = new_config(ENGLISH_BASE, rank=16)
    first = train_once(run.runs / f"{run.name}-first", run.data, WITHOUT_HOTELS, config)
    if not (unmet := run.runs / f"{run.name}-without-hotels").exists():
        card = cards.english(WITHOUT_HOTELS)
        publish(first, run.data, english_tests(run.data, "not met"), card, unmet)
    second = train_once(run.runs / f"{run.name}-second", run.data, WITH_HOTELS, config, first)
    card = cards.english(WITHOUT_HOTELS, WITH_HOTELS)
    publish(second, run.data, english_tests(run.data, "met"), card, run.output / run.name)


def multilingual(run: Namespace) -> None:
    config = new_config(MULTILINGUAL_BASE, 12, ("en", "de", "es", "id", "ru", "tr", "zh"))
    trained = train_once(run.runs / run.name, run.data, MULTILINGUAL, config)
    others = {
        "GERest test, German (met)": ("gerest-restaurant-de", sets.RESTAURANT_NAMES),
        "BDCI cars test, Chinese (met)": ("bdci18-cars-zh", sets.CARS_CHINESE),
        "SemEval-2016 test, Dutch (not met)": ("restaurants-2016-nl", sets.RESTAURANT_NAMES),
        "DimABSA hotels test, Japanese (not met)": ("dimabsa-hotel-ja", sets.HOTELS),
    }
    tests = english_tests(run.data, "met") | {
        title: {"": scoring.named_set(run.data, name, categories, "test")}
        for title, (name, categories) in others.items()
    }
    publish(trained, run.data, tests, cards.multilingual(MULTILINGUAL), run.output / run.name)


RECIPES = {"any-aspect": english, "any-aspect-multilingual": multilingual}

if __name__ == "__main__":
    arguments = recipe_parser(__doc__, list(RECIPES)).parse_args()
    RECIPES[arguments.name](arguments)
