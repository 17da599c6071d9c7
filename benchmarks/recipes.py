"""Train a bundled checkpoint. A rerun skips the seeds that are done. See docs/models.md.

python -m benchmarks.recipes as-capsules-restaurants --data DATA --spacy PIPELINE
"""

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean

import torch

from absa_demo import Analyzer, Example, evaluate
from absa_demo.data.vocabulary import WordVectors
from absa_demo.engine.checkpoint import Provenance
from absa_demo.engine.devices import choose_device
from absa_demo.engine.evaluation import examine
from absa_demo.engine.fitting import fit_checkpoint
from absa_demo.engine.loop import Progress
from absa_demo.models.base import Architecture
from absa_demo.models.presets import Preset, Schedule
from benchmarks.papers.protocols import with_opinions
from benchmarks.product_data import load_chinese, load_laptops
from benchmarks.restaurant_data import joined_sentences, load_restaurants
from benchmarks.word_vectors import choose_vectors, count_words, english_reviews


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
        data=(
            f"Trained on {len(sets.training):,} restaurant sentences of SemEval-2014 Task 4, and "
            f"{len(sets.extra):,} of SemEval-2016 Task 5 (both Pontiki et al.) and MEMD-ABSA (Cai "
            "et al.) mapped to the same five aspects, with 1,500 pairs of them joined by a "
            "program. "
            "Unlabelled public reviews helped to choose the vocabulary. No validation or test text "
            "was used for either. These sets state no licence or allow research use only, and "
            "that may bind the weights too."
        ),
        examples=(
            "The pizza was divine, but our waiter ignored us.",
            "Cheap wine, lovely patio.",
            "The terrine was superb, though it is far too expensive.",
            "We came for a birthday. The chilaquiles were delicious and the staff could not have "
            "been kinder.\n\nSadly the fish was dry and bland. The room gets painfully loud.",
        ),
    )


_TERMS = (
    "No validation or test text was used for training or to choose the vocabulary. The set states "
    "no licence or allows research use only, and that may bind the weights too."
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
            f"sentence by sentence: {len(sets.training):,} texts. {_TERMS}"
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
            f"Task 5 (Pontiki et al.), of which {len(opinions):,} hold an opinion. {_TERMS}"
        ),
        examples=examples,
    )


_CHINESE = Preset(
    Architecture("joint", 100, 0.5, attention_width=16, l2=1e-5), Schedule(6, 32, 6e-3, 2e-3, 0.1)
)
RECIPES = {
    "as-capsules-restaurants": Recipe(
        "The default model: AS-Capsules, narrowed from the paper's 256 to 64 for speed.",
        restaurants,
        Preset(
            Architecture("as-capsules", 64, 0.5, "gru"), Schedule(10, 32, 2e-3, 2e-4, 0.05), 0.5
        ),
    ),
    "joint-restaurants": Recipe(
        "The joint model at its paper's size, with the default model's five aspects.",
        restaurants,
        Preset(Architecture("joint", 100, 0.5, l2=1e-4), Schedule(12, 32, 3e-3, 5e-4, 0.05), 0.5),
    ),
    "joint-laptops": Recipe(
        "The joint model for whole laptop reviews.",
        laptops,
        Preset(
            Architecture("joint", 100, 0.5, attention_width=16, l2=2e-5),
            Schedule(14, 16, 4e-3, 2e-4),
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


def _log(step: Progress) -> None:
    if step.validation:
        print(f"  {step.seconds:.0f} s, {step.validation}", file=sys.stderr)


def train_seed(recipe: Recipe, materials: Materials, seed: int, folder: Path) -> Analyzer:
    if not folder.exists():
        checkpoint = fit_checkpoint(
            materials.training,
            [example for examples in materials.validation.values() for example in examples],
            recipe.preset,
            materials.vectors,
            language=materials.language,
            seed=seed,
            device=choose_device(),
            watch=_log,
        )
        Analyzer(checkpoint, folder.name).save_pretrained(folder)
    return Analyzer.from_pretrained(folder)


def validation_merit(analyzer: Analyzer, materials: Materials) -> float:
    scores = [evaluate(analyzer, examples) for examples in materials.validation.values()]
    metrics = ("detection_f1", "polarity_accuracy", "pair_f1")
    merit = fmean(found[metric] for found in scores for metric in metrics)
    print(f"{analyzer.name}: {merit:.4f} on validation", file=sys.stderr)
    return merit


def bundle(name: str, data: Path, pipeline: Path, runs: Path, output: Path) -> None:
    recipe = RECIPES[name]
    materials = recipe.materials(data, pipeline)
    trained = [
        train_seed(recipe, materials, seed, runs / f"{name}-{seed}") for seed in range(recipe.seeds)
    ]
    best = max(trained, key=lambda analyzer: validation_merit(analyzer, materials))
    # The test sets are read only now, when the choice is made.
    provenance = Provenance(
        summary=recipe.summary
        + f" The best of {recipe.seeds} seeds on validation data." * (recipe.seeds > 1),
        data=materials.data,
        vectors=materials.vectors.source,
        settings=best.config.provenance.settings,
        scores={title: examine(best, test).headline for title, test in materials.tests.items()},
        examples=materials.examples,
    )
    checkpoint = replace(best.checkpoint, config=replace(best.config, provenance=provenance))
    Analyzer(checkpoint, name).save_pretrained(output / name)
    print(provenance.scores)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--spacy", type=Path, required=True, help="the folder with meta.json")
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--output", type=Path, default=Path("checkpoints"))
    arguments = parser.parse_args()
    torch.set_num_threads(1)  # the order of sums, and so the model, depends on the thread count
    bundle(arguments.name, arguments.data, arguments.spacy, arguments.runs, arguments.output)
