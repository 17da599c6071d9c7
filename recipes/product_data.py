"""The laptop, camera and phone sets, as the bundled models train on them."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from absa_demo import Example, read_examples
from absa_demo.text.tokens import fingerprint
from absa_demo.training.splits import hold_out
from benchmarks.papers.protocols import with_opinions


@dataclass(frozen=True)
class Products:
    training: list[Example]
    validation: list[Example]
    tests: dict[str, list[Example]]
    # Where the texts are reviews: the sentences of the training and the validation ones.
    sentences: list[Example] = field(default_factory=list)
    validation_sentences: list[Example] = field(default_factory=list)

    @property
    def held_out(self) -> set[str]:
        sets = [self.validation, *self.tests.values()]
        return {fingerprint(example.text) for examples in sets for example in examples}


def load_laptops(data: Path) -> Products:
    """Load the laptop reviews. Training also gets their single sentences, to learn short texts."""
    reviews, test = (
        read_examples(data / f"laptops-2016-reviews/{p}.xml") for p in ("train", "test")
    )
    training, validation = hold_out(reviews, 0.1)
    test_sentences = read_examples(data / "laptops-2016-sentences/test.xml")
    tests = {"SemEval-2016 test, reviews": test, "SemEval-2016 test, sentences": test_sentences}
    aspects = {aspect for example in training for aspect in example.labels or ()}
    in_validation, in_test = (
        "\n".join(fingerprint(example.text) for example in part) for part in (validation, test)
    )
    usable = [
        example
        for example in read_examples(data / "laptops-2016-sentences/train.xml")
        if fingerprint(example.text) not in in_test and aspects.issuperset(example.labels or ())
    ]
    sentences = [e for e in usable if fingerprint(e.text) not in in_validation]
    held_out = [e for e in usable if fingerprint(e.text) in in_validation]
    training += [replace(example, level="review") for example in sentences]
    return Products(training, validation, tests, sentences, held_out)


def load_chinese(data: Path, name: str) -> Products:
    """Load a Chinese set. Texts with no opinion stay, or the model finds an aspect in any text."""
    examples, test = (read_examples(data / name / f"{part}.xml") for part in ("train", "test"))
    taken = {fingerprint(example.text) for example in test}
    training, validation = hold_out([e for e in examples if fingerprint(e.text) not in taken], 0.1)
    tests = {
        "SemEval-2016 test, all texts": test,
        "SemEval-2016 test, opinions": with_opinions(test),
    }
    return Products(training, validation, tests)
