"""Each paper's data sets, split and set up as that paper describes."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from absa_demo import Example, read_examples
from absa_demo.evaluation.reproduction import ALL_TEXTS, FIRST_SET, TEST
from absa_demo.models.network import Architecture
from absa_demo.models.presets import PRESETS, Preset, Schedule
from absa_demo.training.splits import hold_out

SEEDS = 3
_THRESHOLD = 0.25  # the second paper's


@dataclass(frozen=True)
class Protocol:
    training: list[Example]
    validation: list[Example]
    tests: dict[str, list[Example]]
    language: str


def with_opinions(examples: list[Example]) -> list[Example]:
    return [example for example in examples if example.labels]


def as_published(examples: list[Example]) -> list[Example]:
    """The papers remove a `conflict` label, and then count a detection of its aspect as wrong."""
    return [replace(example, unjudged=frozenset()) for example in examples]


def load_protocol(data: Path, name: str) -> Protocol:
    """Return a paper's split. Texts that the official files repeat stay on both sides."""
    protocol = _split(data, name)
    tests = {title: as_published(test) for title, test in protocol.tests.items()}
    return replace(protocol, validation=as_published(protocol.validation), tests=tests)


def _split(data: Path, name: str) -> Protocol:
    examples, test = (read_examples(data / name / f"{part}.xml") for part in ("train", "test"))
    if name == FIRST_SET:
        random.Random(0).shuffle(examples)
        eighth = len(examples) // 8
        return Protocol(examples[eighth:], examples[:eighth], {TEST: test}, "en")
    if name.endswith("-zh"):
        tests = {TEST: with_opinions(test), ALL_TEXTS: test}
        return Protocol(*hold_out(with_opinions(examples), 0.1), tests, "zh")
    return Protocol(*hold_out(examples, 0.1), {TEST: test}, "en")


def has_many_aspects(name: str) -> bool:
    return not name.startswith("restaurants")


def find_settings(name: str, system: str) -> Preset:
    if name == FIRST_SET:
        return PRESETS[system]
    many = has_many_aspects(name)
    architecture, schedule = (
        Architecture(system, 100, 0.5),
        Schedule(epochs=30, batch_size=10, learning_rate=4e-3, pretrained_learning_rate=1e-4),
    )
    if name.endswith("-zh"):
        schedule = Schedule(
            epochs=20,
            batch_size=32,
            learning_rate=8e-3,
            pretrained_learning_rate=2e-3,
            weight_decay=0.1,
        )
    elif many:
        schedule = replace(schedule, epochs=20)
    if system == "as-capsules":  # an RNN per aspect: at its own width one run would take hours
        architecture = replace(architecture, width=32 if many else 64)
    elif system.startswith("joint"):
        architecture = replace(
            architecture,
            attention_width=16 if many else 32,
            polarity_weight=1.0 if many else 0.6,
            l2=1e-5 if name.endswith("-zh") else 1e-4,
        )
    return Preset(architecture, schedule, _THRESHOLD)
