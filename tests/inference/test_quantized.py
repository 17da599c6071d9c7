"""The 8-bit runtime, against torch."""

import numpy as np
import pytest

from absa_demo import Analyzer, read_examples
from absa_demo.checkpoint.locate import bundled_configs
from absa_demo.inference import quantized, quantized_graph
from absa_demo.inference.quantized import QuantizedRuntime
from absa_demo.inference.runtime import TorchRuntime
from tests.support.examples import ADAPTER, parking_and_soup


def probabilities(model, texts):
    return np.array([[r.probability for r in p.aspects] for p in model.predict(texts)])


@pytest.mark.parametrize("name", [name for name, each in bundled_configs().items() if each.base])
def test_it_stays_near_torch_and_ignores_a_texts_neighbours(data, bundled, name):
    texts = [example.text for example in read_examples(data / "mams/val.xml")[:30]]
    model = bundled(name, device="cpu")
    assert isinstance(model.runtime, QuantizedRuntime)
    together = probabilities(model, texts)
    alone = [probabilities(model, [text])[0] for text in texts[:8]]
    assert alone == pytest.approx(together[:8], abs=1e-5)
    model.runtime = TorchRuntime(model.checkpoint, model.device)
    assert 1e-4 < np.abs(probabilities(model, texts) - together).max() <= 0.05


def test_a_processor_without_vnni_stays_near_torch_too(offer_base, hub, monkeypatch):
    offer_base()
    texts = [example.text for example in parking_and_soup()[::7]]
    reference = probabilities(Analyzer.from_pretrained(ADAPTER, device="cpu"), texts)
    monkeypatch.setattr(quantized, "_LEAST_WIDTH", 1)
    own = probabilities(Analyzer.from_pretrained(ADAPTER, device="cpu"), texts)
    monkeypatch.setattr(quantized_graph, "_pairs_overflow", lambda: True)
    narrower = probabilities(Analyzer.from_pretrained(ADAPTER, device="cpu"), texts)
    for answers in (own, narrower):
        assert 0 < np.abs(answers - reference).max() < 0.02


def test_a_model_that_rounding_would_move_too_far_runs_exactly(offer_base, hub, monkeypatch):
    offer_base()
    texts = [example.text for example in parking_and_soup()[::7]]
    reference = probabilities(Analyzer.from_pretrained(ADAPTER, device="cpu"), texts)
    monkeypatch.setattr(quantized, "_LEAST_WIDTH", 1)
    run = quantized._RoundedLayers.__call__
    monkeypatch.setattr(quantized._RoundedLayers, "__call__", lambda *a: [s / 9 for s in run(*a)])
    model = Analyzer.from_pretrained(ADAPTER, device="cpu")
    assert probabilities(model, texts) == pytest.approx(reference, abs=1e-6)
    assert model.runtime.round_layers()[1] > quantized.MAX_MOVE


def test_without_vnni_no_two_neighbouring_products_pass_16_bits(monkeypatch):
    monkeypatch.setattr(quantized_graph, "_pairs_overflow", lambda: True)
    exact = np.random.default_rng(0).normal(size=(50, 64))
    weights = np.rint(exact / quantized_graph._reach(exact)[:, None] * 127)
    assert 255 * np.abs(weights[:, ::2] + weights[:, 1::2]).max() < 2**15


def test_the_reference_can_be_asked_for(monkeypatch):
    monkeypatch.setenv("ABSA_DEMO_RUNTIME", "torch")
    assert type(Analyzer.from_pretrained("any-aspect", device="cpu").runtime) is TorchRuntime
