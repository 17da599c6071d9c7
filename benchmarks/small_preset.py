"""`absa-demo train` with no options, on each data set: scores, time and memory.

python -m benchmarks.small_preset --data DATA --baseline plain_capsules.py

The baseline is a program that takes a SemEval file and prints sentences per second. Machines
differ, so the time is also given in passes of that baseline over the 2014 test set.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from absa_demo.analysis.metrics import percent
from absa_demo.data.tables import read_table

SETS = (
    "restaurants-2014",
    "restaurants-2016-es",
    "restaurants-2016-nl",
    "restaurants-2016-ru",
    "laptops-2016-reviews",
)
_METRICS = ("detection_f1", "polarity_accuracy", "joint_accuracy", "pair_f1")


def baseline_seconds(baseline: Path, texts: Path) -> float:
    rate = float(subprocess.check_output([sys.executable, baseline, texts]))
    return len(read_table(texts).frame) / rate


def measure(folder: Path, one_pass: float) -> str:
    """One row of the table. The clock runs from before Python starts until the model is saved."""
    with tempfile.TemporaryDirectory() as scratch:
        command: list[str | Path] = [sys.executable, "-m", "absa_demo", "train", "--json"]
        command += [folder / "train.xml", "--test", folder / "test.xml", "--output", scratch]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            scores = json.load(process.stdout)
            _, _, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    cells = [folder.name, *(percent(scores[metric]) for metric in _METRICS)]
    cells += [f"{seconds:.0f} s", f"{seconds / one_pass:.1f}", f"{gigabytes:.1f} GB"]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--baseline", type=Path, required=True)
    parser.add_argument("sets", nargs="*", default=SETS)
    arguments = parser.parse_args()
    one_pass = baseline_seconds(arguments.baseline, arguments.data / SETS[0] / "test.xml")
    print(f"One pass of the baseline: {one_pass:.1f} s")
    for name in arguments.sets:
        print(measure(arguments.data / name, one_pass), flush=True)
