"""Time and memory from reviews to their report at three sizes, and the server's work for a filter.

Each review is two sentences of one pool, which any-aspect reads once: its time is that of the
distinct sentences, and is given as a rate. Times are the processor's, so other work counts less.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from absa_demo import Analyzer, analyze
from absa_demo.analysis.analysis import Analysis
from absa_demo.ui.reviews.cards import over_time, overview, tiles
from absa_demo.ui.reviews.groups import group_table
from benchmarks.speed.tools import distinct_texts

SIZES, FILTERED_SIZE = (3_000, 10_000, 30_000), 10_000
_POOL, _GROUPS, _DAYS = 1000, 12, 730


def _reviews(pool: Sequence[str], count: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    columns = {
        "review": [
            "\n".join(pool[n] for n in pair) for pair in rng.integers(_POOL, size=(count, 2))
        ],
        "date": (np.datetime64("2024-01-01") + rng.integers(_DAYS, size=count)).astype(str),
        "stars": rng.integers(1, 6, size=count),
        "branch": [f"Branch {n}" for n in rng.integers(_GROUPS, size=count)],
    }
    return pd.DataFrame(columns)


def _peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def _time_filters(analysis: Analysis) -> str:
    """Each filter keeps most of the reviews, which is the slow case."""
    times = []
    for day in range(1, 21):
        started = time.process_time()
        findings = analysis.within(start=f"2024-01-{day + 1:02}").findings
        for draw in (tiles, overview, over_time, group_table):
            draw(findings)
        times.append(1000 * (time.process_time() - started))
    return f"A filter, to the findings' HTML: median {median(times):.0f} ms, most {max(times):.0f}"


def measure(sentences: Path) -> Iterator[str]:
    pool = [text for text in distinct_texts(sentences) if text[0].isupper()][:_POOL]
    analyzer, reader = Analyzer.from_pretrained(), Analyzer.from_pretrained("any-aspect")
    reader.predict(pool[:1])
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "report.html")
        first = analyze(analyzer, _reviews(pool, _POOL).assign(review=pool))
        first, started = replace(first, analyzer=reader), time.process_time()
        reading = first.issue_index.reading
        rate = _POOL / (time.process_time() - started)
        yield f"Reading for issues: {rate:.0f} sentences a second"
        first.report(page)  # which imports the libraries for statistics
        at_rest = _peak_megabytes()
        yield f"With both models loaded: {at_rest:.0f} MB"
        for size in SIZES:
            table, started = _reviews(pool, size), time.process_time()
            analysis = replace(analyze(analyzer, table), analyzer=reader, earlier_reading=reading)
            analyzed = time.process_time()
            analysis.report(page)
            seconds = f"{analyzed - started:.1f} s | {time.process_time() - analyzed:.1f} s"
            yield f"| {size:,} | {seconds} | {_peak_megabytes():.0f} MB |"
            if size == FILTERED_SIZE:
                yield _time_filters(analysis)
