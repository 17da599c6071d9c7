"""Measure the figures of docs/speed.md. Run it on an idle machine.

python -m benchmarks.speed --data DATA [--bertopic PYTHON] [--only PART ...]
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from absa_demo.inference.devices import choose_device
from benchmarks.speed import gpu, report, size, throughput, transformers_on_cpu
from benchmarks.speed.tools import row

USUAL_PARTS = ("bare", "predict", "report", "reviews")
LONG_PARTS = ("tenfold", "rounding", "small", "page", "aspects", "visitors", "size", "gpu")
_PAGE_REVIEWS = 10_000


def _in_the_page(part: str, data: Path, scratch: Path) -> Iterator[str]:
    """These are imported only when they are asked for, since a GPU machine may lack Gradio."""
    from benchmarks.speed import page, reviews_page, visitors

    sentences = data / "restaurants-2014/train.xml"
    if part == "reviews":
        reviews = report.write_reviews(data, _PAGE_REVIEWS, scratch / "page.csv")
        first, whole, milliseconds = reviews_page.measure_reviews(reviews)
        work = f"First findings in the page, for {_PAGE_REVIEWS:,} reviews"
        yield row(work, f"{first / whole:.0%} of the run", f"{first:.0f} s of {whole:.0f} s")
        yield row("A filter, until all of Reviews is drawn", f"{milliseconds:.0f} ms", "the median")
    elif part == "page":
        yield from page.measure(sentences, data / "exports/zomato-8bit.csv")
    elif part == "aspects":
        yield from visitors.measure_aspects(data / "exports/smart-speakers.tsv")
    else:
        yield from visitors.measure_memory(sentences)


def measure(part: str, options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    data = options.data.resolve()
    sentences = data / "restaurants-2014/train.xml"
    return {
        "bare": transformers_on_cpu.against_bare_base(sentences),
        "predict": throughput.through_the_command(sentences, scratch),
        "report": report.against_others(data, scratch, options.release, options.bertopic),
        "tenfold": report.tenfold(data, scratch),
        "rounding": transformers_on_cpu.rounding(data),
        "small": throughput.in_python(sentences),
        "size": size.measure(sentences),
        "gpu": gpu.measure(sentences, str(choose_device())),
    }.get(part, _in_the_page(part, data, scratch))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
parser.add_argument("--only", nargs="+", choices=USUAL_PARTS + LONG_PARTS, default=USUAL_PARTS)
parser.add_argument("--tenfold", action="store_true", help="add the report on 30,000 reviews")
parser.add_argument("--release", type=Path, help=f"a checkout of {report.RELEASE}; default: made")
parser.add_argument("--bertopic", type=Path, metavar="PYTHON", help="a Python that has BERTopic")
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as folder:
    for name in [*arguments.only, *["tenfold"] * arguments.tenfold]:
        for line in measure(name, arguments, Path(folder)):
            print(line, flush=True)
