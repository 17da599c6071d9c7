"""Nothing that the product loads reports to anyone, or leaves an id behind."""

import os
import re
import subprocess
import sys

from tests.support.examples import ADAPTER, ROOT

SCRIPT = """
import multiprocessing, sys
from huggingface_hub import constants  # as on a Space, where `spaces` loads it first


def work(model):
    from absa_demo import Analyzer
    from absa_demo.inference import quantized

    quantized._LEAST_WIDTH = 1
    Analyzer.from_pretrained(model, device="cpu").predict("Parking was easy.")
    assert "onnxruntime" in sys.modules
    assert constants.HF_HUB_DISABLE_TELEMETRY


if __name__ == "__main__":
    worker = multiprocessing.get_context("spawn").Process(target=work, args=sys.argv[1:])
    worker.start()  # before the package is imported here, so it inherits no setting
    work(sys.argv[1])
    from gradio.analytics import analytics_enabled

    assert not analytics_enabled()
    worker.join()
    sys.exit(worker.exitcode)
"""


def test_a_fresh_process_and_its_worker_leave_an_empty_home_empty(hub, offer_base, write, tmp_path):
    offer_base()
    (home := tmp_path / "home").mkdir()
    quieting = re.compile("TELEMETRY|ANALYTICS|USAGE_STATS|DO_NOT_TRACK|^XDG_|^CI$")
    variables = {name: value for name, value in os.environ.items() if not quieting.search(name)}
    variables |= {"HOME": str(home), "PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, write("run.py", SCRIPT), ADAPTER], env=variables, check=True)
    assert list(home.rglob("*")) == []
