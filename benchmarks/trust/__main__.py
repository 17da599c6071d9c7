"""Print the tables of docs/models.md: python -m benchmarks.trust --data DATA"""

import argparse
import random
from pathlib import Path

from absa_demo import Analyzer, Example, evaluate, read_examples
from absa_demo.checkpoint.card import percent
from absa_demo.checkpoint.locate import bundled_models
from benchmarks.papers.protocols import as_published, with_opinions
from benchmarks.trust import few_labels
from benchmarks.trust import toughness as tough
from benchmarks.trust.behaviours import pass_rate, suite
from benchmarks.trust.faithfulness import removal_drops
from recipes.any_aspect.sets import SEMEVAL_2014

_OTHER_SETS = {
    "joint-laptops": "laptops-2016-sentences",
    "joint-cameras-zh": "cameras-2016-zh",
    "joint-phones-zh": "phones-2016-zh",
}
_REMOVAL_TEXTS = 300
Models = dict[str, Analyzer]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _sample(data: Path, name: str, size: int) -> list[Example]:
    folder = _OTHER_SETS.get(name, "restaurants-2014")
    return random.Random(0).sample(with_opinions(read_examples(data / folder / "test.xml")), size)


def highlights(models: Models, data: Path) -> None:
    for name, model in models.items():
        texts = [example.text for example in _sample(data, name, _REMOVAL_TEXTS)]
        row(f"`{name}`", *map(percent, removal_drops(model, texts)))


def behaviours(models: Models, data: Path) -> None:
    chosen = [name for name in models if name not in _OTHER_SETS]
    row("Behaviour", "Cases", *(f"`{name}`" for name in chosen))
    for title, cases in suite().items():
        row(title, len(cases), *(f"{100 * pass_rate(models[n], cases):.0f}" for n in chosen))


def toughness(models: Models, data: Path) -> None:
    test = as_published(read_examples(data / "restaurants-2014/test.xml"))
    for name, model in models.items():
        if name in tough.PRODUCT_MODELS:
            row(f"`{name}`", "mixed sentences", percent(tough.mixed_pass_rate(model, name)))
        elif not model.config.base:
            scores = [evaluate(model, each)["pair_f1"] for each in (test, tough.with_slips(test))]
            scores += [*tough.complaint_shares(model, data).values()]
            row(f"`{name}`", *map(percent, [*scores, tough.new_restaurants_pair_f1(model, data)]))


def labels(models: Models, data: Path) -> None:
    """Print what an update on a few labels gains. Pass a model that has not met these domains."""
    for model in filter(lambda each: each.takes_names, models.values()):
        for cells in few_labels.measure(model, data):
            row(*cells)


def _load(name: str) -> Analyzer:
    """Load a bundled model. A model that takes names gets the four aspects of SemEval-2014."""
    model = Analyzer.from_pretrained(name)
    return model.with_aspects(list(SEMEVAL_2014)) if model.takes_names else model


if __name__ == "__main__":
    every = highlights, behaviours, toughness, labels
    checks = {check.__name__: check for check in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--only", nargs="+", choices=checks, default=list(checks))
    parser.add_argument("--models", nargs="+", default=list(bundled_models()))
    arguments = parser.parse_args()
    bundled = {name: _load(name) for name in arguments.models}
    for chosen in arguments.only:
        print(f"\n{chosen}")
        checks[chosen](bundled, arguments.data)
