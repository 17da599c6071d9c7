"""The English models on an accelerator. It does not need Gradio."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from absa_demo import Analyzer, train
from absa_demo.checkpoint.locate import bundled_configs
from benchmarks.speed.baseline import baseline_rate
from benchmarks.speed.tools import best_seconds, distinct_texts
from benchmarks.speed.transformers_on_cpu import differences

_COMPARED = 500


def measure(sentences: Path, device: str) -> Iterator[str]:
    texts = distinct_texts(sentences)
    base = baseline_rate(texts, device)
    yield f"| The baseline on {device} | {base:,.0f} | 1.0 | | | |"
    for name, config in bundled_configs().items():
        if config.language == "en":
            model, cpu = (Analyzer.from_pretrained(name, device=each) for each in (device, "cpu"))
            agreement = differences(*(each.predict(texts[:_COMPARED]) for each in (model, cpu)))
            rate = len(texts) / best_seconds(partial(model.predict, texts))
            yield f"| `{name}` | {rate:,.0f} | {rate / base:.1f} | {agreement} |"
    started = time.perf_counter()
    train(sentences, device=device)
    yield f"The small preset trains on {sentences.name} in {time.perf_counter() - started:.0f} s"
