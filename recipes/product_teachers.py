"""The transformers that teach the laptop and Chinese models."""

import random
import re
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from absa_demo import Analyzer, Example
from absa_demo.models.network import Architecture
from absa_demo.models.presets import PRESETS, Preset
from absa_demo.text.tokens import fingerprint
from benchmarks.papers.protocols import with_opinions
from recipes.any_aspect.reading import as_examples, read_set
from recipes.bundling import train_once
from recipes.product_data import Products

BASES = {
    "zh": "google-bert/bert-base-chinese@8f23c25b06e129b6c986331a13d8d025a92cf0ea",
    "en": "sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130",
}
OPINION = "opinion"  # the one aspect of a teacher of polarity
_WITHOUT_OPINION = 200  # of each Chinese set
_OTHER_LAPTOPS = 1500  # sentences from other labellers, who should not outweigh SemEval's


class Teachers(NamedTuple):
    """A teacher for each task, since the joint head on a transformer hardly learns polarity."""

    detection: Analyzer
    polarity: Analyzer  # gives a whole text one polarity, so it cannot label mixed texts


def _leanings(examples: list[Example]) -> list[Example]:
    """Give each text its one polarity, and leave out the mixed ones."""
    sides = [set((example.labels or {}).values()) for example in examples]
    return [
        replace(example, labels={OPINION: min(side)} if side else {}, unjudged=frozenset())
        for example, side in zip(examples, sides, strict=True)
        if len(side) <= 1
    ]


def _train(
    run: Namespace, name: str, language: str, training: list[Example], validation: list[Example]
) -> Teachers:
    def teacher(
        folder: str, preset: Preset, taught: list[Example], checked: list[Example]
    ) -> Analyzer:
        preset = replace(preset, schedule=replace(preset.schedule, bfloat16=run.bfloat16))
        held_out, base = {"validation": checked}, BASES[language]
        return train_once(
            run.runs / folder, taught, held_out, preset, base, language=language, seed=0
        )

    usual = PRESETS["encoder"]
    joint = Preset(
        Architecture("joint", 64, 0.1, attention_width=8, rank=16),
        replace(usual.schedule, epochs=4, learning_rate=2e-3, pretrained_learning_rate=8e-4),
    )
    brief = replace(usual, schedule=replace(usual.schedule, epochs=3))
    return Teachers(
        teacher(f"{name}-teacher", joint, training, validation),
        teacher(f"{name}-polarity", brief, _leanings(training), _leanings(validation)),
    )


def of_device(aspect: str) -> str:
    """Rename the entities CAMERA and PHONE to DEVICE, so that both sets can share teachers."""
    return re.sub("^(CAMERA|PHONE)#", "DEVICE#", aspect)


def _pooled(sets: Sequence[list[Example]]) -> list[Example]:
    """Join sets of examples, leaving unjudged the aspects that an example's own set lacks."""
    own = [{of_device(aspect) for e in each for aspect in e.labels or ()} for each in sets]
    return [
        replace(
            example,
            labels={of_device(aspect): p for aspect, p in (example.labels or {}).items()},
            unjudged=frozenset().union(*own) - aspects,
        )
        for examples, aspects in zip(sets, own, strict=True)
        for example in examples
    ]


def chinese_teachers(run: Namespace, both: Sequence[Products]) -> Teachers:
    held_out = set().union(*(sets.held_out for sets in both))
    usable = [[e for e in s.training if fingerprint(e.text) not in held_out] for s in both]
    chosen = [
        with_opinions(examples)
        + random.Random(0).sample([e for e in examples if not e.labels], _WITHOUT_OPINION)
        for examples in usable
    ]
    validation = _pooled([with_opinions(sets.validation) for sets in both])
    return _train(run, "chinese", "zh", _pooled(chosen), validation)


def other_laptop_sentences(data: Path, sets: Products) -> list[Example]:
    """Return the sentences of MEMD and DimABSA, under SemEval's aspects."""
    aspects = {aspect for example in sets.training for aspect in example.labels or ()}
    categories = {aspect: f"^{re.escape(aspect.lower())}$" for aspect in sorted(aspects)}
    texts = [text for name in ("memd-laptop", "dimabsa-laptop") for text in read_set(data, name)]
    found = {fingerprint(e.text): e for e in as_examples(texts, categories) if e.labels}
    held_out = "\n".join(sets.held_out)
    return [example for key, example in found.items() if key not in held_out]


def laptop_teachers(run: Namespace, sets: Products, others: list[Example]) -> Teachers:
    """Train the teachers on sentences, since SemEval has far more sentences than reviews."""
    some = random.Random(0).sample(others, _OTHER_LAPTOPS)
    return _train(run, "laptop", "en", sets.sentences + some, sets.validation_sentences)
