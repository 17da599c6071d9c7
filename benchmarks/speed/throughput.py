"""Sentences per second, against the baseline on the same sentences."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch

from absa_demo import Analyzer
from absa_demo.checkpoint.config import Checkpoint
from absa_demo.checkpoint.locate import DEFAULT_MODEL
from absa_demo.checkpoint.weights import build_network
from absa_demo.inference.runtime import TorchRuntime
from absa_demo.models.presets import PRESETS
from absa_demo.text.tokens import word_keys
from benchmarks.speed.baseline import baseline_rate
from benchmarks.speed.tools import (
    best_seconds,
    distinct_texts,
    row,
    run_command,
    write_spliced,
)

_FILE_ROWS, _BASELINE_SHARE = 60_000, 4  # the baseline reads one sentence in so many
_SENTENCE = "The pizza was divine, but our waiter ignored us."


def _compared(work: str, rate: float, base: float) -> str:
    rates = f"{rate:,.0f} sentences a second against {base:,.0f}"
    return row(f"{work}, against the baseline", f"{rate / base:.1f} times as fast", rates)


def through_the_command(sentences: Path, scratch: Path) -> Iterator[str]:
    texts = distinct_texts(sentences)
    start_up, whole = (
        run_command(
            *("predict", "--json", "--model", DEFAULT_MODEL, "--device", "cpu", "--file"),
            write_spliced(texts, rows, scratch / "texts.jsonl"),
        )
        for rows in (2, _FILE_ROWS)
    )
    yield _compared(
        "The default model through `predict --file --json`, start-up aside",
        _FILE_ROWS / (whole.seconds - start_up.seconds),
        baseline_rate(texts[::_BASELINE_SHARE]),
    )


@torch.inference_mode()
def _paper_size_rate(default: Analyzer, texts: list[str]) -> float:
    """With random weights, as the baseline has."""
    config = replace(default.config, architecture=PRESETS["as-capsules"].architecture)
    vocabulary = default.checkpoint.vocabulary
    network = build_network(config, vocabulary)
    network.encoder.pretrained[0].normal_()
    runtime = TorchRuntime(Checkpoint(config, vocabulary, network), default.device)
    sentences = [word_keys(text) for text in texts]
    return len(texts) / best_seconds(lambda: list(runtime.run(sentences)), 2)


def _predict_rate(analyzer: Analyzer, texts: list[str]) -> float:
    return len(texts) / best_seconds(lambda: analyzer.predict(texts))


def in_python(sentences: Path) -> Iterator[str]:
    texts = distinct_texts(sentences)
    base = baseline_rate(texts[::_BASELINE_SHARE])
    default = Analyzer.from_pretrained(DEFAULT_MODEL, device="cpu")
    joint = Analyzer.from_pretrained("joint-restaurants", device="cpu")
    yield _compared("The default model in Python", _predict_rate(default, texts), base)
    yield _compared("`joint-restaurants` in Python", _predict_rate(joint, texts), base)
    yield _compared("AS-Capsules at the paper's size", _paper_size_rate(default, texts), base)
    times = sorted(best_seconds(lambda: default.predict([_SENTENCE]), 1) for _ in range(201))
    yield f"One sentence in Python: median {1000 * times[100]:.1f} ms"
