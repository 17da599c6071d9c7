"""Clocks, and texts to time."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from absa_demo.data.files.tables import read_table

# A process starts with its parent's peak memory, so a small one stands between us and a command.
_PEAK_MEMORY_OF = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def best_seconds(work: Callable[[], object], tries: int = 3) -> float:
    times = []
    for _ in range(tries):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def run_command(*arguments: str | Path, output: IO[bytes] | int = subprocess.DEVNULL) -> Cost:
    """The clock runs from before Python starts until it ends."""
    command = [sys.executable, "-m", "absa_demo", *map(str, arguments)]
    started = time.perf_counter()
    measured = [sys.executable, "-c", _PEAK_MEMORY_OF, *command]
    peak = int(subprocess.run(measured, stdout=output, stderr=subprocess.PIPE, check=True).stderr)
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e6)
    return Cost(time.perf_counter() - started, gigabytes)


def distinct_texts(sentences: Path) -> list[str]:
    return list(dict.fromkeys(read_table(sentences).frame["text"]))


def write_spliced(texts: Sequence[str], count: int, path: Path) -> Path:
    """Any number of distinct sentences, as long as the real ones: two halves of different texts."""
    halves = [(w[: len(w) // 2], w[len(w) // 2 :]) for w in map(str.split, texts) if len(w) > 3]
    starts, ends = (list(dict.fromkeys(map(" ".join, side))) for side in zip(*halves, strict=True))
    with path.open("w") as file:
        for number in range(count):
            turn, at = divmod(number, len(starts))
            text = f"{starts[at]} {ends[(at + turn) % len(ends)]}"
            file.write(json.dumps({"id": number, "text": text}) + "\n")
    return path
