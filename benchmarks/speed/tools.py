"""Clocks, and texts to time."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from absa_demo.data.files.tables import read_table

ROOT = Path(__file__).resolve().parents[2]


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s and {self.gigabytes:.1f} GB"


def best_seconds(work: Callable[[], object], tries: int = 3) -> float:
    times = []
    for _ in range(tries):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _peak_gigabytes(command: subprocess.Popen[bytes]) -> float:
    """Look once a second at a process and its workers. Memory that they share counts once."""
    peak = 0
    while command.returncode is None:
        with suppress(psutil.Error):
            parent = psutil.Process(command.pid)
            sizes = [each.memory_full_info() for each in (parent, *parent.children())]
            peak = max(peak, sum(getattr(size, "pss", size.rss) for size in sizes))
        time.sleep(1)
    return peak / 1e9


def run(*command: str | Path, checkout: Path = ROOT) -> Cost:
    """The clock runs from before Python starts until it ends."""
    variables, started = os.environ | {"PYTHONPATH": str(checkout)}, time.perf_counter()
    with tempfile.TemporaryFile() as errors, ThreadPoolExecutor(1) as watcher:
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=errors, cwd=checkout, env=variables
        )
        peak = watcher.submit(_peak_gigabytes, process)
        if process.wait():
            errors.seek(0)
            raise RuntimeError(
                f"{command} failed: {errors.read()[-2000:].decode(errors='replace')}"
            )
        return Cost(time.perf_counter() - started, peak.result())


def run_command(*arguments: str | Path, checkout: Path = ROOT) -> Cost:
    return run(sys.executable, "-m", "absa_demo", *arguments, checkout=checkout)


def distinct_texts(sentences: Path) -> list[str]:
    return list(dict.fromkeys(read_table(sentences).frame["text"]))
