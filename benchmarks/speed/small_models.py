"""The default model's sentences per second, against the baseline's."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from absa_demo.checkpoint.locate import DEFAULT_MODEL
from benchmarks.speed.baseline import baseline_rate
from benchmarks.speed.tools import distinct_texts, row, run_command

_FILE_ROWS, _BASELINE_SHARE = 60_000, 4  # the baseline reads one sentence in so many


def _write_spliced(texts: Sequence[str], count: int, path: Path) -> Path:
    """Any number of distinct sentences, as long as the real ones: two halves of different texts."""
    halves = [(w[: len(w) // 2], w[len(w) // 2 :]) for w in map(str.split, texts) if len(w) > 3]
    starts, ends = (list(dict.fromkeys(map(" ".join, side))) for side in zip(*halves, strict=True))
    with path.open("w") as file:
        for number in range(count):
            turn, at = divmod(number, len(starts))
            text = f"{starts[at]} {ends[(at + turn) % len(ends)]}"
            file.write(json.dumps({"id": number, "text": text}) + "\n")
    return path


def through_the_command(sentences: Path, scratch: Path) -> Iterator[str]:
    texts = distinct_texts(sentences)
    start_up, whole = (
        run_command(
            *("predict", "--json", "--model", DEFAULT_MODEL, "--device", "cpu", "--file"),
            _write_spliced(texts, rows, scratch / "texts.jsonl"),
        )
        for rows in (2, _FILE_ROWS)
    )
    ours = _FILE_ROWS / (whole.seconds - start_up.seconds)
    theirs = baseline_rate(texts[::_BASELINE_SHARE])
    yield row(
        "The default model through `predict --file --json`, against the baseline",
        f"{ours / theirs:.1f} times as fast",
        f"{ours:,.0f} sentences a second against {theirs:,.0f}",
    )
