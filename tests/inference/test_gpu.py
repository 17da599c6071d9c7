import pytest
import torch

from absa_demo import Analyzer, train
from absa_demo.checkpoint.locate import bundled_models
from absa_demo.models.heads import ANY_ASPECT, SYSTEMS
from tests.support.examples import BASE_ID, numbers, parking, verdicts

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
TOLERANCE = 0.02  # a GPU predicts in 16 bits


@pytest.mark.parametrize("name", bundled_models())
def test_the_gpu_is_chosen_and_agrees_with_the_cpu(bundled, name, monkeypatch):
    monkeypatch.setenv("ABSA_DEMO_RUNTIME", "torch")
    gpu, cpu = bundled(name), bundled(name, device="cpu")
    assert gpu.device.type == "cuda"
    texts = cpu.config.provenance.examples
    for ours, theirs in zip(gpu.predict(texts), cpu.predict(texts), strict=True):
        assert numbers(ours) == pytest.approx(numbers(theirs), abs=TOLERANCE)


@pytest.mark.parametrize("preset", [system for system in SYSTEMS if system != ANY_ASPECT])
def test_a_model_trained_on_the_gpu_saves_from_it_and_loads_on_the_cpu(
    preset, tmp_path, offer_base
):
    offer_base()
    base = BASE_ID if preset == "encoder" else None
    gpu = train(parking(), tmp_path / "model", preset=preset, epochs=5, base=base, device="cuda")
    cpu = Analyzer.from_pretrained(tmp_path / "model", device="cpu")
    ours, theirs = (numbers(model.predict("Parking was easy.")[0]) for model in (gpu, cpu))
    assert ours == pytest.approx(theirs, abs=TOLERANCE, nan_ok=True)


def test_training_on_the_gpu_learns():
    model = train(parking(), device="cuda")
    assert verdicts(model, "Parking was awful.") == {"parking": "negative"}
