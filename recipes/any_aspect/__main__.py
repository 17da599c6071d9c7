"""Train a model that reads complaints and named aspects. A rerun goes on where the last stopped.

python -m recipes.any_aspect any-aspect --data DATA
"""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from absa_demo import Analyzer
from absa_demo.checkpoint.bases import MULTILINGUAL_BASE, find_base
from absa_demo.checkpoint.card import percent
from absa_demo.checkpoint.config import Config, Provenance
from absa_demo.models.network import Architecture, Network
from recipes.any_aspect import cards, scoring, sets, stages, translated
from recipes.any_aspect.filing import Tree, read_trees
from recipes.any_aspect.lessons import Lessons, draw
from recipes.any_aspect.scoring import NamedSet
from recipes.any_aspect.sentences import POLARITIES, Sentence, held_out
from recipes.any_aspect.training import embed, train_once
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
LANGUAGES = ("en", "ar", "de", "es", "fr", "id", "pt", "ru", "th", "tr", "zh")


def new_config(base_id: str, rank: int, languages: tuple[str, ...] = ()) -> Config:
    base, width = find_base(base_id)
    return Config(
        architecture=Architecture("any-aspect", 96, dropout=0.0, rank=rank, meaning_width=128),
        aspects=DEFAULT_ASPECTS,
        polarities=POLARITIES,
        language="mul" if languages else "en",
        level="sentence",
        threshold=0.5,
        vector_width=width,
        languages=languages,
        joins_letters=True,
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
    scoring.calibrate_meaning(trained)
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


def english_lessons(
    data: Path, lessons: Lessons, trees: list[Tree], network: Network
) -> list[Sentence]:
    wordings = [sentence for tree in trees for sentence in tree.sentences()]
    return draw(data, lessons, partial(embed, network), 2 * wordings)


def english(run: Namespace) -> None:
    config = new_config(ENGLISH_BASE, rank=24)
    trained: list[Analyzer] = []
    for number, (stage, lessons) in enumerate(stages.ENGLISH, 1):
        start = trained[-1] if trained else None
        trees = read_trees(trained[-1]) if stage.learns_names else []
        read = partial(english_lessons, run.data, lessons, trees)
        folder = run.runs / f"{run.name}-{number}"
        trained.append(train_once(folder, stage, config, read, start, trees))
    if not (unmet := run.runs / f"{run.name}-without-hotels").exists():
        card = cards.english(stages.ENGLISH[: stages.WITHOUT_HOTELS])
        tests = english_tests(run.data, "not met")
        publish(trained[stages.WITHOUT_HOTELS - 1], run.data, tests, card, unmet)
    card = cards.english(stages.ENGLISH)
    publish(trained[-1], run.data, english_tests(run.data, "met"), card, run.output / run.name)


def multilingual_lessons(
    data: Path, teacher: Analyzer, number: int, trees: list[Tree], network: Network
) -> list[Sentence]:
    """Every vector to learn is the English model's kind, so both models share one space."""
    teacher.prepare()
    _, lessons, foreign = stages.MULTILINGUAL[number]
    sentences = english_lessons(data, lessons, trees, teacher.checkpoint.network)
    taken = held_out(data, lessons.sets)
    sentences += translated.from_mabsa(data, teacher, taken, foreign.from_mabsa)
    sentences += translated.from_bank(teacher, taken, foreign.bank_passes)
    sentences += translated.from_foreign(data, teacher, taken, foreign.own_passes)
    if number == 0:
        translated.align(network, sentences)
    return sentences


def multilingual(run: Namespace) -> None:
    config = new_config(MULTILINGUAL_BASE, 12, LANGUAGES)
    teacher = Analyzer.from_pretrained(run.teacher)
    trained = start = Analyzer.from_pretrained(run.start) if run.start else None
    for number, (stage, *_) in enumerate(stages.MULTILINGUAL):
        trees = read_trees(teacher) if stage.learns_names else []
        read = partial(multilingual_lessons, run.data, teacher, number, trees)
        folder = run.runs / f"{run.name}-{number + 1}"
        trained = train_once(folder, stage, config, read, trained, trees)
    assert trained is not None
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
    publish(trained, run.data, tests, cards.multilingual(bool(start)), run.output / run.name)


RECIPES = {"any-aspect": english, "any-aspect-multilingual": multilingual}

if __name__ == "__main__":
    parser = recipe_parser(__doc__, list(RECIPES))
    parser.add_argument("--teacher", default="any-aspect", help="of the multilingual model")
    parser.add_argument("--start", help="a multilingual checkpoint to go on from")
    arguments = parser.parse_args()
    RECIPES[arguments.name](arguments)
