"""`absa-demo report` from start to exit: against an earlier release, BERTopic, and its own size."""

import io
import subprocess
import tarfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from absa_demo.data.reviews.reviews import open_reviews
from absa_demo.schema import ANALYZED
from benchmarks.speed.tools import ROOT, Cost, row, run, run_command

RELEASE = "fdb2cab"
_REVIEWS = 3000
_BERTOPIC = """
import sys, pandas, bertopic
bertopic.BERTopic().fit_transform(pandas.read_csv(sys.argv[1])["review"].tolist())
"""


def write_reviews(data: Path, count: int, path: Path) -> Path:
    """Write so many of the Zomato reviews, drawn at random, as a plain CSV file."""
    rows = open_reviews(data / "exports/zomato-8bit.csv").rows
    if count < len(rows):
        rows = rows[rows["status"] == ANALYZED].sample(count, random_state=0)
    table = rows[["text", "rating", "date", "group"]]
    table.set_axis(["review", "rating", "date", "restaurant"], axis=1).to_csv(path, index=False)
    return path


def _report(reviews: Path, aspects: str, checkout: Path = ROOT) -> Cost:
    files: list[str | Path] = ["--file", reviews, "--output", reviews.with_suffix(".html")]
    return run_command("report", *files, "--aspects", aspects, "--device", "cpu", checkout=checkout)


def _check_out(commit: str, folder: Path) -> Path:
    packed = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder, filter="data")
    return folder


def against_others(
    data: Path, scratch: Path, release: Path | None, bertopic_python: Path | None
) -> Iterator[str]:
    reviews = write_reviews(data, _REVIEWS, scratch / "reviews.csv")
    ours = _report(reviews, "restaurants")

    def compared(other: str, theirs: Cost) -> str:
        work = f"`report` on {_REVIEWS:,} reviews, against {other}"
        return row(
            work, f"{theirs.seconds / ours.seconds:.1f} times as fast", f"{ours} against {theirs}"
        )

    release = release or _check_out(RELEASE, scratch / "release")
    yield compared("release 0.2.0", _report(reviews, "restaurants", release.resolve()))
    if bertopic_python:
        yield compared("BERTopic", run(bertopic_python.absolute(), "-c", _BERTOPIC, reviews))
    else:
        yield row("`report` against BERTopic", "not measured", "give --bertopic")


def _of_many_kinds(data: Path) -> pd.DataFrame:
    """No one export is large enough for the long runs."""
    files = sorted((data / "rated").glob("*.jsonl.gz"))
    return pd.concat(
        pd.read_json(path, lines=True)[["text", "rating"]].assign(product=path.name.split(".")[0])
        for path in files
    )


def tenfold(data: Path, scratch: Path) -> Iterator[str]:
    pool, costs = _of_many_kinds(data)[["text", "rating"]], []
    for count in (_REVIEWS, 10 * _REVIEWS):
        pool.sample(count, random_state=0).to_csv(path := scratch / "mixed.csv", index=False)
        costs.append(_report(path, "products"))
    few, many = costs
    yield row(
        f"`report` on {10 * _REVIEWS:,} reviews, against {_REVIEWS:,}",
        f"{many.seconds / few.seconds:.1f} times the time, "
        f"{many.gigabytes / few.gigabytes:.2f} times the memory",
        f"{many} against {few}",
    )


def hundredfold(data: Path, scratch: Path) -> Iterator[str]:
    """For memory alone: each text recurs on other days, and the model reads its copies once."""
    reviews = _of_many_kinds(data).sample(100 * _REVIEWS, replace=True, random_state=0)
    reviews["date"] = pd.date_range("2020-01-01", "2024-12-31", len(reviews)).date
    reviews.to_csv(path := scratch / "long.csv", index=False)
    yield row(f"`report` on {len(reviews):,} reviews", "finishes", str(_report(path, "products")))
