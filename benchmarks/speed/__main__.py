"""Measure the figures of docs/speed.md. Run it on an idle machine.

python -m benchmarks.speed --data DATA [--bertopic PYTHON] [--only PART ...]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.speed import gpu, page, report, small_models, transformers_on_cpu

USUAL_PARTS = ("bare", "predict", "report", "reviews")
LONG_PARTS = ("tenfold", "hundredfold", "rounding", "gpu")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
parser.add_argument("--only", nargs="+", choices=USUAL_PARTS + LONG_PARTS, default=USUAL_PARTS)
parser.add_argument("--release", type=Path, help=f"a checkout of {report.RELEASE}; default: made")
parser.add_argument("--bertopic", type=Path, metavar="PYTHON", help="a Python that has BERTopic")
options = parser.parse_args()
with tempfile.TemporaryDirectory() as folder:
    data, scratch = options.data.resolve(), Path(folder)
    sentences = data / "restaurants-2014/train.xml"
    parts = {  # generators, which do nothing until they are read
        "bare": transformers_on_cpu.against_bare_base(sentences),
        "predict": small_models.through_the_command(sentences, scratch),
        "report": report.against_others(data, scratch, options.release, options.bertopic),
        "reviews": page.measure(data, scratch),
        "tenfold": report.tenfold(data, scratch),
        "hundredfold": report.hundredfold(data, scratch),
        "rounding": transformers_on_cpu.rounding(data),
        "gpu": gpu.measure(sentences),
    }
    for name in options.only:
        for line in parts[name]:
            print(line, flush=True)
