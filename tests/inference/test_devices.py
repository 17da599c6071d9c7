"""The rules of CUDA, MPS, ZeroGPU and Windows, checked on a CPU under Linux."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from absa_demo import Analyzer, Example, InputError, SentenceCache, train
from absa_demo.inference import analyzer as analyzers
from absa_demo.models import network as networks
from absa_demo.training.update import update
from tests.support.examples import NAMED, TINY, parking_and_soup

FIX = [Example("1", "Parking was easy.", {"parking": "negative"})]
FEW = parking_and_soup()[::8]


@pytest.fixture
def named(hub, offer_base):
    offer_base()
    model = Analyzer.from_pretrained(NAMED, device="cpu")
    model.prepare()
    return model


def test_an_update_never_asks_cudnn_for_a_backward_pass_in_eval_mode(tiny):
    modes = []

    def record(layer, _):
        if isinstance(layer, nn.RNNBase) and torch.is_grad_enabled():
            modes.append(layer.training)

    with nn.modules.module.register_module_forward_pre_hook(record):
        updated = train(FIX, start_from=tiny, keep_aspects=True)
    assert set(modes) == {True}
    assert not any(layer.training for layer in updated.checkpoint.network.modules())


def test_on_mps_all_work_holds_the_device_and_takes_it_before_the_caches_lock(named, monkeypatch):
    cache, device, unguarded = SentenceCache(), threading.RLock(), []

    def exclusive(_):
        assert not cache._lock._is_owned()
        return device

    class Watch(TorchFunctionMode):
        def __torch_function__(self, function, types, arguments=(), options=None):
            is_work = function.__name__ in ("linear", "matmul", "backward", "cpu", "item")
            if is_work and (not device._is_owned() or cache._lock._is_owned()):
                unguarded.append(function.__name__)
            return function(*arguments, **(options or {}))

    own = networks.exclusive
    for module in list(sys.modules.values()):
        if module.__name__.startswith("absa_demo") and vars(module).get("exclusive") is own:
            monkeypatch.setattr(module, "exclusive", exclusive)
    with Watch():
        model = named.with_aspects(["parking", "food"], cache=cache)
        assert model.predict("Parking was easy.")[0].sentences
        assert (len(model.capsules(["soup"])), model.notes is not None) == (1, True)
        update(model, FEW, lambda step: True)
    assert unguarded == []
    assert own(torch.device("mps")) is networks._MPS_LOCK


@pytest.mark.parametrize("keep_aspects", [True, False])
def test_an_update_on_another_device_leaves_the_callers_model_where_it_is(
    named, keep_aspects, monkeypatch
):
    start = Analyzer.from_pretrained(TINY, device="cpu") if keep_aspects else named
    own, moved, choose = set(start.checkpoint.network.modules()), set(), analyzers.choose_device
    monkeypatch.setattr(
        analyzers, "choose_device", lambda name: choose(name.replace("cuda", "cpu"))
    )
    monkeypatch.setattr(networks.Network, "to", lambda self, _: moved.update(self.modules()))
    train(
        FIX if keep_aspects else FEW, start_from=start, keep_aspects=keep_aspects, device="cuda:0"
    )
    assert moved
    assert not moved & own


ON_ZERO_GPU = """
import sys, torch
# What a CUDA build of torch says of itself. `spaces` insists on one, and Adam asks it.
torch.version.cuda, torch._C._cuda_init, torch.cuda._is_in_bad_fork = "12.8", None, bool
import spaces
torch._C._accelerator_getAccelerator = lambda: torch.device("cuda")
assert torch.cuda.is_available()
"""
TRAINING = """
from pathlib import Path
from absa_demo import Analyzer, Example, train
from absa_demo.training.jobs import Job, TrainingLimits, TrainingQueue
from absa_demo.training.options import TrainingOptions
from absa_demo.training.splits import split_data
from absa_demo.data.labels.reading import open_labels
from absa_demo.data.labels.choices import GUESS_ALL
from tests.support.examples import TINY, parking

if __name__ == "__main__":
    labels = open_labels(parking(), GUESS_ALL).require()
    split, options = split_data(labels.training), TrainingOptions(epochs=1, vectors="none")
    TrainingQueue(TrainingLimits()).run(Job(split, options, Path(sys.argv[1])))
    fix = [Example("1", "Parking was easy.", {"parking": "negative"})]
    updated = train(fix, start_from=Analyzer.from_pretrained(TINY), keep_aspects=True)
    print(updated.device, updated.predict(fix[0].text)[0].detected[0].polarity)
"""


def test_under_the_patches_of_zero_gpu_an_update_and_a_trainings_process_run_on_the_cpu(
    hub, write, tmp_path
):
    variables = {
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "SPACES_ZERO_GPU": "true",
        "SPACES_ZERO_DEVICE_API_URL": hub.url,
        "ZEROGPU_OFFLOAD_DIR": str(tmp_path / "offload"),
    }
    command = [sys.executable, write("app.py", ON_ZERO_GPU + TRAINING), tmp_path / "model"]
    output = subprocess.check_output(command, env=os.environ | variables, text=True)
    assert output.split() == ["cpu", "negative"]
    assert Analyzer.from_pretrained(tmp_path / "model").aspects == ("parking",)


def test_a_folder_that_denies_writing_is_tried_once_and_explained(tiny, tmp_path, monkeypatch):
    """On Windows, `tempfile` takes this error for a name that is in use, and tries another."""
    tries = []

    def deny(path, *_, **__):
        tries.append(path)
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as windows:
        windows.setattr(os, "open", deny)
        windows.setattr("tempfile._os", type("os", (), vars(os) | {"name": "nt"}))
        windows.setattr("tempfile.TMP_MAX", 50)
        with pytest.raises(InputError, match="cannot be written: Permission denied"):
            tiny.save_pretrained(tmp_path / "model")
    assert len(tries) == 1
