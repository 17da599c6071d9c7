"""Sentences per second, against the baseline on the same sentences."""

import tempfile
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
    run_command,
    write_spliced,
)

_FILE_ROWS = 40_000
_SENTENCE = "The pizza was divine, but our waiter ignored us."


def _command_rate(texts: list[str]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        start_up, whole = (
            run_command(
                *("predict", "--json", "--device", "cpu", "--file"),
                write_spliced(texts, rows, Path(scratch, "texts.jsonl")),
            )
            for rows in (2, _FILE_ROWS)
        )
    return _FILE_ROWS / (whole.seconds - start_up.seconds)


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


def measure(sentences: Path) -> Iterator[str]:
    texts = distinct_texts(sentences)
    base = baseline_rate(texts)
    default = Analyzer.from_pretrained(DEFAULT_MODEL, device="cpu")

    def row(work: str, rate: float) -> str:
        return f"| {work} | {rate:,.0f} | {rate / base:.1f} |"

    yield row("The baseline", base)
    yield row("The default model, from strings to `Prediction`s", _predict_rate(default, texts))
    yield row("The same through `predict --file --json`, start-up aside", _command_rate(texts))
    yield row(
        "AS-Capsules at the paper's size, the network alone", _paper_size_rate(default, texts)
    )
    joint = Analyzer.from_pretrained("joint-restaurants", device="cpu")
    yield row("`joint-restaurants`", _predict_rate(joint, texts))
    times = sorted(best_seconds(lambda: default.predict([_SENTENCE]), 1) for _ in range(201))
    yield f"One sentence in Python: median {1000 * times[100]:.1f} ms"
