"""The English models on an accelerator. It does not need Gradio."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from absa_demo import Analyzer, Prediction, train
from absa_demo.checkpoint.locate import bundled_configs
from absa_demo.inference.devices import choose_device
from benchmarks.speed.baseline import baseline_rate
from benchmarks.speed.tools import best_seconds, distinct_texts

_COMPARED = 500


def _differences(ours: Sequence[Prediction], theirs: Sequence[Prediction]) -> str:
    """Describe the largest differences in the probability of an aspect, and of a polarity."""
    pairs = [
        pair
        for a, b in zip(ours, theirs, strict=True)
        for pair in zip(a.aspects, b.aspects, strict=True)
    ]
    detection = max(abs(a.probability - b.probability) for a, b in pairs)
    detected = [(a.sentiment, b.sentiment) for a, b in pairs if a.detected and b.detected]
    polarity = max(abs(a[name] - b[name]) for a, b in detected for name in a)
    changed = np.mean([a.polarity != b.polarity for a, b in pairs if a.detected or b.detected])
    return f"{detection:.3f} | {polarity:.3f} | {changed:.1%}"


def measure(sentences: Path) -> Iterator[str]:
    texts, device = distinct_texts(sentences), str(choose_device())
    base = baseline_rate(texts, device)
    yield f"| The baseline on {device} | {base:,.0f} | 1.0 | | | |"
    for name, config in bundled_configs().items():
        if config.language == "en":
            model, cpu = (Analyzer.from_pretrained(name, device=each) for each in (device, "cpu"))
            agreement = _differences(*(each.predict(texts[:_COMPARED]) for each in (model, cpu)))
            rate = len(texts) / best_seconds(partial(model.predict, texts))
            yield f"| `{name}` | {rate:,.0f} | {rate / base:.1f} | {agreement} |"
    started = time.perf_counter()
    train(sentences, device=device)
    yield f"The small preset trains on {sentences.name} in {time.perf_counter() - started:.0f} s"
