"""What holds for every system: it learns, saves, loads, ignores padding, and says what it lacks."""

import json

import pytest
import torch

from absa_demo import Analyzer, evaluate, train
from absa_demo.checkpoint.bases import find_base
from absa_demo.models.batch import Batch
from absa_demo.models.heads import ANY_ASPECT, SYSTEMS
from absa_demo.models.network import Architecture
from tests.support.examples import BASE_ID, numbers, parking_and_soup
from tests.support.networks import small_network

TRAINABLE = [system for system in SYSTEMS if system != ANY_ASPECT]  # which has tests of its own
TEXTS = ["Parking was awful.", "Last night the soup was tasty, and the soup was tasty again."]


@pytest.fixture(scope="module", params=TRAINABLE)
def model(request, offer_base):
    offer_base()
    source = {"base": BASE_ID} if request.param == "encoder" else {"vectors": "none"}
    return train(parking_and_soup(), preset=request.param, epochs=25, device="cpu", **source)


def test_it_learns_what_it_can_and_has_no_score_for_the_rest(model):
    scores, head = evaluate(model, parking_and_soup()), model.config.architecture.head
    expected = {
        "detection_f1": head != "atae-lstm",
        "polarity_accuracy": head != "rnn-capsule",
        "pair_f1": head not in ("atae-lstm", "rnn-capsule"),
    }
    for metric, has in expected.items():
        assert scores[metric] > 0.9 if has else scores[metric] is None


def test_it_predicts_the_same_after_saving(model, tmp_path):
    model.save_pretrained(tmp_path / "model")
    loaded = Analyzer.from_pretrained(tmp_path / "model", device="cpu")
    before, after = ([p.to_dict() for p in m.predict(TEXTS)] for m in (model, loaded))
    assert json.dumps(before, allow_nan=False) == json.dumps(after)


def test_a_neighbour_in_the_batch_changes_nothing(model):
    alone, together = model.predict(TEXTS[0])[0], model.predict(TEXTS)[0]
    assert numbers(alone) == pytest.approx(numbers(together), abs=1e-5, nan_ok=True)


def test_it_says_what_it_lacks(model, command, tmp_path):
    model.save_pretrained(tmp_path / "model")
    status, _, notes = command("predict", TEXTS[0], "--model", tmp_path / "model")
    whole = ("as-capsules", "joint", "joint-unshared", "at-lstm", "encoder")
    assert status == 0
    assert ("n/a" in notes) == (model.config.architecture.head not in whole)


@pytest.mark.parametrize("system", TRAINABLE)
def test_every_weight_gets_a_gradient_and_attention_stays_on_words(system, offer_base):
    torch.manual_seed(0)
    offer_base()
    base, width = find_base(BASE_ID) if system == "encoder" else (None, 5)
    architecture = Architecture(system, 8, 0.0, rank=2 if base else 0)
    network = small_network(architecture, labels=2, vector_width=width, base=base)
    network.encoder.prepare(trainable=True)
    for weights in network.encoder.pretrained:
        torch.nn.init.normal_(weights, std=0.5)
    batch = Batch.of([network.encoder.tokenizer.encode(words) for words in ("abcd", "ea")])
    scores = network(batch)
    network.head.loss(scores, torch.tensor([[0, -1], [1, 0]])).backward()
    assert [
        name for name, w in network.named_parameters() if w.requires_grad and not w.grad.any()
    ] == []
    assert all(w.requires_grad for w in [*network.head.parameters(), *network.encoder.pretrained])
    on_words = network.encoder(batch).mask
    assert set(scores.attentions) == set(network.head.attentions)
    for weights in scores.attentions.values():
        torch.testing.assert_close((weights * on_words[:, None]).sum(-1), torch.ones(2, 2))
