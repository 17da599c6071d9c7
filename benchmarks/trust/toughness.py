"""How the small models hold up on reviews as people type them."""

import json
import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from statistics import fmean

from absa_demo import Analyzer, Example, evaluate
from absa_demo.schema import NEGATIVE, POSITIVE
from recipes.any_aspect.reading import as_examples, read_set
from recipes.restaurant_data import GENERAL

_FIVE_ASPECTS = {
    "price": "prices$",
    "food": "^(food|drinks).(?!prices)",
    "service": "^service.(?!prices)",
    "ambience": "^ambience.(?!prices)",
    GENERAL: "^(restaurant|location).(?!prices)",
}
# Model-written and model-labelled. For each entity: praise, and a complaint. Training has some of
# their words, and the recipe leaves these clauses out of its phrases.
_OPINIONS = {
    "joint-laptops": {
        "DISPLAY": ("the screen is gorgeous", "the screen is horrible"),
        "BATTERY": ("the battery is excellent", "the battery is terrible"),
        "KEYBOARD": ("the keyboard is fantastic", "the keyboard is awful"),
        "SUPPORT": ("customer support was excellent", "customer support was useless"),
        "MULTIMEDIA_DEVICES": ("the speakers are awesome", "the speakers are horrible"),
    },
    "joint-phones-zh": {
        "DISPLAY": ("屏幕很清晰", "屏幕太模糊了"),
        "BATTERY": ("电池很耐用", "电池续航太差了"),
        "MULTIMEDIA_DEVICES": ("拍照效果很好", "拍照效果不好"),
        "PHONE": ("外观很漂亮", "价格太贵了"),
    },
    "joint-cameras-zh": {
        "DISPLAY": ("屏幕很清晰", "屏幕太模糊了"),
        "BATTERY": ("电池很耐用", "电池续航太差了"),
        "FOCUS": ("对焦很快", "对焦太慢了"),
        "CAMERA": ("外观很漂亮", "价格太贵了"),
    },
}
PRODUCT_MODELS = tuple(_OPINIONS)


def suite_clauses(name: str) -> list[str]:
    return [clause for pair in _OPINIONS[name].values() for clause in pair]


def mixed_cases(name: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each pair of praise and complaint in both orders, with each entity's polarity."""
    forms = (
        ("{} but {}.", "{}, though {}.")
        if name == "joint-laptops"
        else ("{}，但是{}。", "{}，可是{}。")
    )
    for (good, (praise, _)), (bad, (_, complaint)) in permutations(_OPINIONS[name].items(), 2):
        for form in forms:
            for clauses in ((praise, complaint), (complaint, praise)):
                yield form.format(*clauses).capitalize(), {good: POSITIVE, bad: NEGATIVE}


def mixed_pass_rate(model: Analyzer, name: str) -> float:
    """A case passes if both entities are found, and every aspect of each has its polarity."""

    def passes(text: str, expected: Mapping[str, str]) -> bool:
        [prediction] = model.predict(text)
        found = {(r.aspect.partition("#")[0], r.polarity) for r in prediction.detected}
        return {pair for pair in found if pair[0] in expected} == set(expected.items())

    return fmean(passes(*case) for case in mixed_cases(name))


def with_slips(examples: list[Example]) -> list[Example]:
    """Swap, drop, double or replace a letter in a quarter of the words of five letters or more."""
    chooser = random.Random(0)

    def slip(match: re.Match[str]) -> str:
        word = match[0]
        if chooser.random() >= 0.25:
            return word
        at = chooser.randrange(len(word) - 1)
        first, second, other = word[at], word[at + 1], chooser.choice("abcdefghijklmnopqrstuvwxyz")
        typed = chooser.choice((second + first, first, first + second * 2, first + other))
        return word[:at] + typed + word[at + 2 :]

    return [replace(e, text=re.sub(r"[A-Za-z]{5,}", slip, e.text)) for e in examples]


def complaint_shares(model: Analyzer, data: Path) -> dict[int, float]:
    """Return the share of one-star and of five-star reviews in which a complaint is found."""
    reviews = list(
        map(json.loads, (data / "exports/yelp-restaurants.json").read_bytes().splitlines())
    )
    return {
        stars: fmean(
            any(s.polarity(at) == NEGATIVE for s in p.sentences for at in p.detected_in(s))
            for p in model.predict(review["text"] for review in reviews if review["stars"] == stars)
        )
        for stars in (1, 5)
    }


def new_restaurants_pair_f1(model: Analyzer, data: Path) -> float:
    """Score the model on DimABSA's restaurant sentences, which nothing was tuned on."""
    examples = as_examples(read_set(data, "dimabsa-restaurant"), _FIVE_ASPECTS)
    return float(evaluate(model, examples)["pair_f1"])
