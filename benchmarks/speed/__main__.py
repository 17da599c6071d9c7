"""Measure the figures of docs/speed.md. Run it on an idle machine.

python -m benchmarks.speed --data DATA [--only PART ...]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from absa_demo.inference.devices import choose_device

PARTS = ("throughput", "transformers", "page", "aspects", "visitors", "size", "report", "gpu")


def measure(part: str, data: Path) -> Iterator[str]:
    """Import a part only when it is asked for, since a GPU machine may lack Gradio."""
    sentences, exports = data / "restaurants-2014/train.xml", data / "exports"
    if part in ("page", "aspects", "visitors", "report"):
        from benchmarks.speed import page, report, visitors

        return {
            "page": page.measure(sentences, exports / "zomato-8bit.csv"),
            "aspects": visitors.measure_aspects(exports / "smart-speakers.tsv"),
            "report": report.measure(sentences),
            "visitors": visitors.measure_memory(sentences),
        }[part]
    from benchmarks.speed import gpu, size, throughput, transformers_on_cpu

    return {
        "throughput": throughput.measure(sentences),
        "transformers": transformers_on_cpu.measure(sentences),
        "size": size.measure(sentences),
        "gpu": gpu.measure(sentences, str(choose_device())),
    }[part]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
arguments = parser.parse_args()
for name in arguments.only:
    for line in measure(name, arguments.data):
        print(line, flush=True)
