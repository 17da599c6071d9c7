"""What a user would pick instead: the `zero-shot-classification` pipeline."""

from collections.abc import Callable, Sequence

from transformers import pipeline

from absa_demo import Example
from absa_demo.evaluation.metrics import Answer
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE
from benchmarks.recipes.restaurant_data import GENERAL

MODEL = "facebook/bart-large-mnli"
_TOPICS = {
    "the food": "food",
    "the service": "service",
    "the price": "price",
    "the atmosphere": "ambience",
    "the restaurant in general": GENERAL,
}


def zero_shot() -> Callable[[Sequence[Example]], list[Answer]]:
    """One question per aspect, at the usual 0.5, then three about each that is found."""
    classify = pipeline("zero-shot-classification", model=MODEL, batch_size=len(_TOPICS))

    def answer(example: Example) -> Answer:
        about = classify(
            example.text,
            list(_TOPICS),
            hypothesis_template="This review is about {}.",
            multi_label=True,
        )
        found = {
            topic for topic, p in zip(about["labels"], about["scores"], strict=True) if p >= 0.5
        }
        # Polarity accuracy also counts the labelled aspects that were not found.
        asked = [
            t for t, aspect in _TOPICS.items() if t in found or aspect in (example.labels or ())
        ]
        polarities = {
            _TOPICS[topic]: classify(
                example.text,
                [POSITIVE, NEUTRAL, NEGATIVE],
                hypothesis_template=f"The opinion of {topic} is {{}}.",
            )["labels"][0]
            for topic in asked
        }
        return Answer({_TOPICS[topic]: polarities[_TOPICS[topic]] for topic in found}, polarities)

    return lambda examples: [answer(example) for example in examples]
