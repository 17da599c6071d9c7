"""`absa-demo train` with no options, on each data set: scores, time and memory.

python -m benchmarks.speed.small_preset --data DATA

Machines differ, so the time is also given in passes of the baseline over the 2014 test set.
"""

import argparse
import json
import tempfile
from pathlib import Path

from absa_demo.checkpoint.card import percent
from benchmarks.speed.baseline import baseline_rate
from benchmarks.speed.tools import distinct_texts, run_command

SETS = (
    "restaurants-2014",
    "restaurants-2016-es",
    "restaurants-2016-nl",
    "restaurants-2016-ru",
    "laptops-2016-reviews",
)
_METRICS = ("detection_f1", "polarity_accuracy", "joint_accuracy", "pair_f1")


def measure(folder: Path, one_pass: float) -> str:
    """One row of the table."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as printed:
        files: list[str | Path] = [folder / "train.xml", "--test", folder / "test.xml"]
        seconds, gigabytes = run_command(
            "train", *files, "--output", scratch, "--json", output=printed
        )
        printed.seek(0)
        scores = json.load(printed)
    cells = [folder.name, *(percent(scores[metric]) for metric in _METRICS)]
    cells += [f"{seconds:.0f} s", f"{seconds / one_pass:.1f}", f"{gigabytes:.1f} GB"]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("sets", nargs="*", default=SETS)
    arguments = parser.parse_args()
    test = arguments.data / SETS[0] / "test.xml"
    one_pass = len(texts := distinct_texts(test)) / baseline_rate(texts)
    print(f"One pass of the baseline: {one_pass:.1f} s")
    for name in arguments.sets:
        print(measure(arguments.data.resolve() / name, one_pass), flush=True)
