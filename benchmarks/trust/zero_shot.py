"""What a user would pick instead: the `zero-shot-classification` pipeline."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from transformers import pipeline

from absa_demo import Example
from absa_demo.evaluation.metrics import Answer
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE
from recipes.restaurant_data import GENERAL

MODEL = "facebook/bart-large-mnli"
RESTAURANT_TOPICS = {
    "the food": "food",
    "the service": "service",
    "the price": "price",
    "the atmosphere": "ambience",
    "the restaurant in general": GENERAL,
}


@cache
def load_pipeline() -> Any:
    return pipeline("zero-shot-classification", model=MODEL, batch_size=8)


def zero_shot(topics: Mapping[str, str]) -> Callable[[Sequence[Example]], list[Answer]]:
    """Ask one question per aspect, at the usual 0.5, then three about each that is found.

    `topics` maps the words that the questions use to the aspects.
    """
    classify = load_pipeline()

    def answer(example: Example) -> Answer:
        about = classify(
            example.text,
            list(topics),
            hypothesis_template="This review is about {}.",
            multi_label=True,
        )
        found = {
            topic for topic, p in zip(about["labels"], about["scores"], strict=True) if p >= 0.5
        }
        # Polarity accuracy also counts the labelled aspects that were not found.
        asked = [
            t for t, aspect in topics.items() if t in found or aspect in (example.labels or ())
        ]
        polarities = {
            topics[topic]: classify(
                example.text,
                [POSITIVE, NEUTRAL, NEGATIVE],
                hypothesis_template=f"The opinion of {topic} is {{}}.",
            )["labels"][0]
            for topic in asked
        }
        return Answer({topics[topic]: polarities[topics[topic]] for topic in found}, polarities)

    return lambda examples: [answer(example) for example in examples]
