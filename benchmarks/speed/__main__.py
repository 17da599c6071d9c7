"""Measure the figures of docs/speed.md. Run it on an idle machine.

python -m benchmarks.speed --data DATA --baseline BASELINE [--only PART ...]
"""

import argparse
import sys
from pathlib import Path

from benchmarks.speed import page, size, throughput, visitors

PARTS = ("throughput", "page", "aspects", "visitors", "size")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
parser.add_argument("--baseline", type=Path, required=True)
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
arguments = parser.parse_args()
sentences = arguments.data / "restaurants-2014/train.xml"
parts = {
    "throughput": throughput.measure(sentences, arguments.baseline),
    "page": page.measure(sentences, arguments.data / "exports/zomato-8bit.csv"),
    "aspects": visitors.measure_aspects(arguments.data / "exports/smart-speakers.tsv"),
    "visitors": visitors.measure_memory(sentences),
    "size": size.measure(sentences),
}
for name in arguments.only:
    for line in parts[name]:
        print(line)
        sys.stdout.flush()
