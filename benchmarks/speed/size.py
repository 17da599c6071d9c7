"""Time and memory of the commands that stream, at two sizes."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from absa_demo.checkpoint.locate import DEFAULT_MODEL
from benchmarks.speed.tools import distinct_texts, run_command, write_spliced

SIZES = (100_000, 1_000_000)


def measure(sentences: Path) -> Iterator[str]:
    texts = distinct_texts(sentences)
    with tempfile.TemporaryDirectory() as scratch:
        files = [write_spliced(texts, rows, Path(scratch, f"{rows}.jsonl")) for rows in SIZES]
        output = Path(scratch, "results.parquet")
        for command in (["predict", "--output", str(output)], ["words"]):
            small, large = (
                run_command(*command, "--model", DEFAULT_MODEL, "--file", path) for path in files
            )
            costs = [f"{cost.seconds:.0f} s, {cost.gigabytes:.2f} GB" for cost in (small, large)]
            ratios = [f"{many / few:.2f}" for few, many in zip(small, large, strict=True)]
            yield f"| `{command[0]}` | {' | '.join(costs + ratios)} |"
