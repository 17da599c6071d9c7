"""The 8-bit runtime against torch in float32: how much faster it is, and how far it differs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from absa_demo import Analyzer, Prediction
from absa_demo.checkpoint.bases import fetch_base
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL
from absa_demo.inference.runtime import TorchRuntime
from benchmarks.speed.tools import best_seconds, distinct_texts

# Each reads one sentence in so many, which makes its passes about equally long.
_SPARSE = {ANY_ASPECT_MODEL: 2, "multilingual-restaurants": 4, "accurate-restaurants": 6}
_TWELVE_ASPECTS, _BARE_BATCH = "hotels", 32


@torch.inference_mode()
def _bare_seconds(model: Analyzer, texts: Sequence[str]) -> float:
    """Time the base as its own library runs it, in batches of similar length."""
    from transformers import AutoModel, AutoTokenizer

    assert model.config.base
    folder = fetch_base(model.config.base)
    base, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    ordered = sorted(texts, key=lambda text: len(tokenizer.encode(text)))

    def read() -> None:
        for first in range(0, len(ordered), _BARE_BATCH):
            base(
                **tokenizer(ordered[first : first + _BARE_BATCH], padding=True, return_tensors="pt")
            )

    return best_seconds(read, 2)


def _timed(model: Analyzer, texts: Sequence[str]) -> tuple[float, list[Prediction]]:
    model.predict(texts[:20])
    passes: list[list[Prediction]] = []
    return best_seconds(lambda: passes.append(model.predict(texts)), 2), passes[0]


def differences(ours: Sequence[Prediction], theirs: Sequence[Prediction]) -> str:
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
    for name, sparse in _SPARSE.items():
        texts, model = (
            distinct_texts(sentences)[::sparse],
            Analyzer.from_pretrained(name, device="cpu"),
        )
        model = model.with_aspects(_TWELVE_ASPECTS) if model.takes_names else model
        seconds, ours = _timed(model, texts)
        model.runtime = TorchRuntime(model.checkpoint, model.device)
        reference, theirs = _timed(model, texts)
        speeds = f"{len(texts) / seconds:,.0f} | {reference / seconds:.1f}"
        yield f"| `{name}` | {speeds} | {differences(ours, theirs)} |"
        if model.takes_names:
            ratio = _bare_seconds(model, texts) / seconds
            yield f"`{name}` against its bare base: {ratio:.1f} times"
