import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from absa_demo import InputError
from absa_demo.inference.turns import Turns
from absa_demo.server.store import ModelStore
from tests.support.examples import TINY


def test_a_single_text_is_answered_between_the_batches_of_a_long_job(monkeypatch):
    monkeypatch.setattr("absa_demo.inference.turns._TURN_SECONDS", 0)
    monkeypatch.setattr("absa_demo.inference.runtime._CPU_BATCH_UNITS", 1)
    model = ModelStore([str(TINY)], "cpu").get(TINY.name)
    batches, clicks = [], []

    def click_during_the_first_batch(_, inputs):
        batches.append(len(inputs[0].ids))
        if not clicks:
            clicks.append(pool.submit(model.predict, "Parking was easy."))
            while len(model.turns._line) < 2 and not clicks[0].done():
                time.sleep(0.001)

    model.checkpoint.network.encoder.register_forward_pre_hook(click_during_the_first_batch)
    with ThreadPoolExecutor(1) as pool:
        model.predict(f"Parking {number} awful." for number in range(750))
    assert batches == [250, 1, 250, 250]
    assert clicks[0].result()[0].detected


def test_a_full_waiting_room_refuses_a_single_text_but_ends_no_run():
    model = ModelStore([str(TINY)], "cpu").get(TINY.name)
    model.turns = Turns(max_waiting=1)
    with model.turns.waiting_room():
        with pytest.raises(InputError, match="Many people are waiting"):
            model.predict("Parking was easy.")
        assert len(model.predict(["Parking was easy.", "Parking was awful."])) == 2
    assert model.predict("Parking was easy.")


def test_a_failure_gives_up_the_turn():
    turns = Turns()
    with pytest.raises(ZeroDivisionError), turns.take():
        _ = 1 / 0
    assert not turns._line
