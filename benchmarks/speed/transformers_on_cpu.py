"""The 8-bit runtime against float32: how much faster it is, and how far it differs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from absa_demo import Analyzer, evaluate, read_examples
from absa_demo.checkpoint.bases import fetch_base
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL, bundled_configs
from absa_demo.inference.quantized import QuantizedRuntime
from absa_demo.inference.runtime import TorchRuntime
from benchmarks.papers.protocols import as_published
from benchmarks.speed.tools import best_seconds, distinct_texts, row
from recipes.any_aspect.sets import SEMEVAL_2014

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


def against_bare_base(sentences: Path) -> Iterator[str]:
    texts = distinct_texts(sentences)[::3]
    model = Analyzer.from_pretrained(ANY_ASPECT_MODEL, device="cpu").with_aspects(_TWELVE_ASPECTS)
    ours, theirs = best_seconds(lambda: model.predict(texts)), _bare_seconds(model, texts)
    yield row(
        f"`{ANY_ASPECT_MODEL}` with all its outputs, against its bare base in float32",
        f"{theirs / ours:.1f} times as fast",
        f"{len(texts) / ours:,.0f} sentences a second against {len(texts) / theirs:,.0f}",
    )


def rounding(data: Path) -> Iterator[str]:
    """Score each transformer both ways on the SemEval-2014 test set."""
    test = as_published(read_examples(data / "restaurants-2014/test.xml"))
    yield row("Model", "Largest move on loading", "Pair F1 in 8 bits", "In float32")
    for name in (name for name, config in bundled_configs().items() if config.base):
        model = Analyzer.from_pretrained(name, device="cpu")
        model.prepare()
        assert isinstance(model.runtime, QuantizedRuntime)
        _, move = model.runtime.round_layers()
        model = model.with_aspects(list(SEMEVAL_2014)) if model.takes_names else model
        rounded = evaluate(model, test)["pair_f1"]
        model.runtime = TorchRuntime(model.checkpoint, model.device)
        exact = evaluate(model, test)["pair_f1"]
        yield row(f"`{name}`", f"{move:.3f}", f"{100 * rounded:.1f}", f"{100 * exact:.1f}")
