"""The transformers that teach the laptop and Chinese models."""

import random
import re
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from absa_demo import Analyzer, Example
from absa_demo.models.network import Architecture
from absa_demo.models.presets import Preset, Schedule
from absa_demo.text.tokens import fingerprint
from benchmarks.papers.protocols import with_opinions
from benchmarks.recipes.any_aspect.reading import as_examples, read_set
from benchmarks.recipes.bundling import train_once
from benchmarks.recipes.product_data import Products

CHINESE_BASE = "google-bert/bert-base-chinese@8f23c25b06e129b6c986331a13d8d025a92cf0ea"
ENGLISH_BASE = "sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130"
_WITHOUT_OPINION = 200  # of each Chinese set
_OTHER_LAPTOPS = 1500  # sentences from other labellers, who should not outweigh SemEval's


def _preset(epochs: int, bfloat16: bool) -> Preset:
    return Preset(
        Architecture("joint", 64, 0.1, attention_width=8, rank=16),
        Schedule(
            epochs=epochs,
            batch_size=16,
            learning_rate=2e-3,
            pretrained_learning_rate=8e-4,
            word_dropout=0.0,
            bfloat16=bfloat16,
        ),
    )


def of_device(aspect: str) -> str:
    """Cameras and phones share a teacher, so the whole product goes by one name."""
    return re.sub("^(CAMERA|PHONE)#", "DEVICE#", aspect)


def _pooled(sets: Sequence[list[Example]]) -> list[Example]:
    """Join sets of examples. One says nothing of the aspects that only the others have."""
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


def chinese_teacher(run: Namespace, both: Sequence[Products]) -> Analyzer:
    held_out = set().union(*(sets.held_out for sets in both))
    usable = [[e for e in s.training if fingerprint(e.text) not in held_out] for s in both]
    chosen = [
        with_opinions(examples)
        + random.Random(0).sample([e for e in examples if not e.labels], _WITHOUT_OPINION)
        for examples in usable
    ]
    validation = {"validation": _pooled([with_opinions(sets.validation) for sets in both])}
    folder, preset = run.runs / "chinese-teacher", _preset(6, run.bfloat16)
    return train_once(
        folder, _pooled(chosen), validation, preset, CHINESE_BASE, language="zh", seed=0
    )


def other_laptop_sentences(data: Path, sets: Products) -> list[Example]:
    """Return the sentences of MEMD and DimABSA, under SemEval's aspects."""
    aspects = {aspect for example in sets.training for aspect in example.labels or ()}
    categories = {aspect: f"^{re.escape(aspect.lower())}$" for aspect in sorted(aspects)}
    texts = [text for name in ("memd-laptop", "dimabsa-laptop") for text in read_set(data, name)]
    found = {fingerprint(e.text): e for e in as_examples(texts, categories) if e.labels}
    held_out = "\n".join(sets.held_out)
    return [example for key, example in found.items() if key not in held_out]


def laptop_teacher(run: Namespace, sets: Products) -> Analyzer:
    """It reads sentences, of which SemEval has far more than of reviews."""
    others = random.Random(0).sample(other_laptop_sentences(run.data, sets), _OTHER_LAPTOPS)
    folder, preset = run.runs / "laptop-teacher", _preset(6, run.bfloat16)
    validation = {"validation": sets.validation_sentences}
    return train_once(
        folder, sets.sentences + others, validation, preset, ENGLISH_BASE, language="en", seed=0
    )
