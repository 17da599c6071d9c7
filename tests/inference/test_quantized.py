"""The 8-bit runtime, against torch."""

import numpy as np
import pytest

from absa_demo import Analyzer, read_examples
from absa_demo.inference import quantized, quantized_graph
from absa_demo.inference.quantized import QuantizedRuntime
from absa_demo.inference.runtime import TorchRuntime
from tests.support.examples import ADAPTER, numbers, parking_and_soup


def probabilities(model, texts):
    return np.array([[r.probability for r in p.aspects] for p in model.predict(texts)])


@pytest.mark.parametrize("name", ["any-aspect", "accurate-restaurants", "multilingual-restaurants"])
def test_it_stays_near_torch_and_ignores_a_texts_neighbours(data, bundled, name):
    texts = [example.text for example in read_examples(data / "mams/val.xml")[:30]]
    model = bundled(name, device="cpu")
    assert isinstance(model.runtime, QuantizedRuntime)
    together = probabilities(model, texts)
    alone = [probabilities(model, [text])[0] for text in texts[:8]]
    assert alone == pytest.approx(together[:8], abs=1e-5)
    model.runtime = TorchRuntime(model.checkpoint, model.device)
    assert 0 < np.abs(probabilities(model, texts) - together).max() <= 0.05


@pytest.mark.parametrize("largest_byte", [127, 255])
def test_it_works_with_the_bytes_that_a_processor_allows(
    offer_base, hub, monkeypatch, largest_byte
):
    offer_base()
    texts = [example.text for example in parking_and_soup()[::7]]
    reference = Analyzer.from_pretrained(ADAPTER, device="cpu")
    allowed = min(largest_byte, quantized_graph._largest_byte())
    monkeypatch.setattr(quantized_graph, "_largest_byte", lambda: allowed)
    monkeypatch.setattr(quantized, "_LEAST_WIDTH", 1)
    model = Analyzer.from_pretrained(ADAPTER, device="cpu")
    assert isinstance(model.runtime, QuantizedRuntime)
    for ours, theirs in zip(model.predict(texts), reference.predict(texts), strict=True):
        assert numbers(ours) == pytest.approx(numbers(theirs), abs=0.02)


def test_the_reference_can_be_asked_for(monkeypatch):
    monkeypatch.setenv("ABSA_DEMO_RUNTIME", "torch")
    assert type(Analyzer.from_pretrained("any-aspect", device="cpu").runtime) is TorchRuntime
