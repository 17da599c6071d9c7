"""Train a bundled joint model. A rerun skips the seeds that are done. See recipes/README.md.

python -m recipes.joint joint-restaurants --data DATA --spacy PIPELINE
"""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from absa_demo import Example
from absa_demo.models.network import Architecture
from absa_demo.models.presets import Preset, Schedule
from absa_demo.text.vocabulary import WordVectors
from benchmarks.papers.protocols import with_opinions
from recipes.bundling import (
    RESTAURANT_EXAMPLES,
    TERMS,
    publish,
    recipe_parser,
    train_once,
    validation_score,
)
from recipes.product_data import load_chinese, load_laptops
from recipes.restaurant_data import joined_sentences, load_restaurants
from recipes.word_vectors import choose_vectors, count_words, english_reviews


@dataclass(frozen=True)
class Materials:
    training: list[Example]
    validation: dict[str, list[Example]]
    tests: dict[str, list[Example]]
    vectors: WordVectors
    language: str
    data: str  # for the card
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Recipe:
    summary: str
    materials: Callable[[Path, Path], Materials]
    preset: Preset
    seeds: int = 3


def restaurants(data: Path, pipeline: Path) -> Materials:
    sets = load_restaurants(data)
    real = sets.training + sets.extra
    in_reviews = count_words(english_reviews(data / "exports"), sets.held_out)
    # The 2014 sentences go in twice, since their labellers' idea of "general" is the one to learn.
    training = sets.training + real
    return Materials(
        training=training + joined_sentences(training, 1500),
        validation=sets.validation,
        tests=sets.tests,
        vectors=choose_vectors(pipeline, "en", real, in_reviews, 30_000),
        language="en",
        data=f"{sets.described}, with 1,500 pairs of them joined by a program. {TERMS}",
        examples=RESTAURANT_EXAMPLES,
    )


def laptops(data: Path, pipeline: Path) -> Materials:
    sets = load_laptops(data)
    return Materials(
        training=sets.training,
        validation={"validation": sets.validation},
        tests=sets.tests,
        vectors=choose_vectors(pipeline, "en", sets.training, Counter(), 12_000),
        language="en",
        data=(
            "Trained on the laptop reviews of SemEval-2016 Task 5 (Pontiki et al.), whole and "
            f"sentence by sentence: {len(sets.training):,} texts. {TERMS}"
        ),
        examples=(
            "The screen is gorgeous and the battery lasts all day.",
            "Fast, light and worth every penny.",
            "It crashed twice in the first week, and customer support was useless.",
        ),
    )


def chinese(name: str, examples: tuple[str, ...], data: Path, pipeline: Path) -> Materials:
    sets = load_chinese(data, f"{name}-2016-zh")
    opinions = with_opinions(sets.training)
    return Materials(
        # Repeated, so that the texts with no opinion do not drown them.
        training=sets.training + opinions * 3,
        validation={"validation": sets.validation + with_opinions(sets.validation) * 3},
        tests=sets.tests,
        vectors=choose_vectors(pipeline, "zh", sets.training, Counter(), 8000),
        language="zh",
        data=(
            f"Trained on {len(sets.training):,} Chinese sentences about {name} of SemEval-2016 "
            f"Task 5 (Pontiki et al.), of which {len(opinions):,} hold an opinion. {TERMS}"
        ),
        examples=examples,
    )


_CHINESE = Preset(
    Architecture("joint", 100, 0.5, attention_width=16, l2=1e-5),
    Schedule(
        epochs=6, batch_size=32, learning_rate=6e-3, pretrained_learning_rate=2e-3, weight_decay=0.1
    ),
)
RECIPES = {
    "joint-restaurants": Recipe(
        "The joint model at its paper's size, with the default model's five aspects.",
        restaurants,
        Preset(
            Architecture("joint", 100, 0.5, l2=1e-4),
            Schedule(
                epochs=12,
                batch_size=32,
                learning_rate=3e-3,
                pretrained_learning_rate=5e-4,
                weight_decay=0.05,
            ),
            0.5,
        ),
    ),
    "joint-laptops": Recipe(
        "The joint model for whole laptop reviews.",
        laptops,
        Preset(
            Architecture("joint", 100, 0.5, attention_width=16, l2=2e-5),
            Schedule(epochs=14, batch_size=16, learning_rate=4e-3, pretrained_learning_rate=2e-4),
        ),
        seeds=1,
    ),
    "joint-cameras-zh": Recipe(
        "The joint model for Chinese reviews of cameras.",
        partial(
            chinese,
            "cameras",
            ("画质非常好。电池续航太差了。", "对焦速度很快。", "性价比很高。"),
        ),
        _CHINESE,
        seeds=1,
    ),
    "joint-phones-zh": Recipe(
        "The joint model for Chinese reviews of phones.",
        partial(
            chinese,
            "phones",
            ("屏幕很清晰。电池不耐用。", "拍照效果很好。", "信号不好。"),
        ),
        _CHINESE,
        seeds=1,
    ),
}


def bundle(run: Namespace) -> None:
    recipe = RECIPES[run.name]
    materials = recipe.materials(run.data, run.spacy)
    trained = [
        train_once(
            run.runs / f"{run.name}-{seed}",
            materials.training,
            materials.validation,
            recipe.preset,
            materials.vectors,
            language=materials.language,
            seed=seed,
        )
        for seed in range(recipe.seeds)
    ]
    chosen = f" The best of {recipe.seeds} seeds on validation data." if recipe.seeds > 1 else ""
    publish(
        max(trained, key=lambda analyzer: validation_score(analyzer, materials.validation)),
        materials.validation,
        materials.tests,
        run.output / run.name,
        summary=recipe.summary + chosen,
        data=materials.data,
        examples=materials.examples,
    )


if __name__ == "__main__":
    parser = recipe_parser(__doc__, list(RECIPES))
    parser.add_argument("--spacy", type=Path, required=True, help="the folder with meta.json")
    bundle(parser.parse_args())
