"""What the commands that read reviews share: their options, and the run itself."""

import sys
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import BinaryIO, get_args

import pandas as pd

from absa_demo.cli.options import positive_integer
from absa_demo.cli.output import note
from absa_demo.data.files.export import EXPORT_SUFFIXES, require_exportable, write_frames
from absa_demo.data.files.formats import FORMATS
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.dates import DateOrder
from absa_demo.data.reviews.stream import ReviewStream
from absa_demo.data.sample import SAMPLE_NAME, sample_reviews
from absa_demo.inference.analyzer import Analyzer, require_text
from absa_demo.insights.bulk import run_notes
from absa_demo.insights.cluster import LOCAL, connected, run_on_ray
from absa_demo.insights.streaming import Outcome, Tally, Wanted, run_here
from absa_demo.insights.summary import describe_account
from absa_demo.schema import InputError

_FILE = f"{FORMATS}; a folder of them; or {SAMPLE_NAME}"
_OUTPUT = f"a file to write, in the format of its extension: {', '.join(EXPORT_SUFFIXES)}"


def add_file_options(parser: ArgumentParser, required: bool) -> None:
    parser.add_argument("--file", type=Path, required=required, help=_FILE)
    for role in ("text", "date", "rating", "group"):
        parser.add_argument(f"--{role}-column", metavar="NAME", help="default: guessed")
    parser.add_argument("--date-order", choices=get_args(DateOrder), help="of dates like 2/3/2024")
    parser.add_argument("--output", type=Path, help=_OUTPUT)
    ray = "run on a Ray cluster or, with no address, on a local Ray"
    parser.add_argument("--ray", nargs="?", const=LOCAL, metavar="ADDRESS", help=ray)
    workers = "on Ray; default: one per GPU or, without any, per core"
    parser.add_argument("--workers", type=positive_integer, metavar="N", help=workers)


def load_analyzer(arguments: Namespace) -> Analyzer:
    if arguments.workers and not arguments.ray:
        raise InputError("--workers needs --ray.")
    if arguments.ray and not arguments.file:
        raise InputError("--ray needs --file, with a file or a folder.")
    if arguments.output:
        require_exportable(arguments.output, source=arguments.file)
    device = "cpu" if arguments.ray else arguments.device  # workers move their own copies
    return Analyzer.from_pretrained(arguments.model, device=device)


def open_file(arguments: Namespace) -> ReviewStream:
    is_sample = str(arguments.file) == SAMPLE_NAME and not arguments.file.exists()
    chosen = {r: getattr(arguments, f"{r}_column") for r in ("text", "date", "rating", "group")}
    stream = ReviewStream.of(
        sample_reviews() if is_sample else arguments.file, chosen, arguments.date_order
    )
    for columns in dict.fromkeys(survey.columns for survey in stream.surveys):
        roles = vars(columns) | {"text": ", ".join(columns.text), "sides": None}
        note(f"Columns. {'; '.join(f'{r}: {name}' for r, name in roles.items() if name)}.")
    note(*(line for survey in stream.surveys for line in survey.notes))
    return stream


def open_texts(texts: list[str]) -> ReviewStream:
    for number, text in enumerate(texts, 1):
        require_text(text, f"Text {number}")
    table = Table("the texts", pd.DataFrame({"text": texts}, dtype=object))
    return ReviewStream.of(table, {"text": "text"}, None)


@contextmanager
def _running(
    arguments: Namespace, analyzer: Analyzer, wanted: Wanted, stream: ReviewStream
) -> Iterator[Iterator[Outcome]]:
    if not arguments.ray:
        yield run_here(analyzer, wanted, stream)
        return
    # Ray tells of a lost worker on standard output, where only results belong.
    with redirect_stdout(sys.stderr), connected(arguments.ray, arguments.workers) as ray:
        model, device, workers = analyzer.checkpoint, arguments.device, arguments.workers
        yield run_on_ray(ray, model, wanted, stream, device, workers)


def run_stream(
    arguments: Namespace, analyzer: Analyzer, wanted: Wanted, stream: ReviewStream
) -> Tally:
    """Print the lines and write the table as they come, and return what adds up."""
    tally, printed = Tally(), sys.stdout.buffer
    with _running(arguments, analyzer, wanted, stream) as outcomes:
        counted = tally.follow(outcomes, stream.rows, progress=bool(arguments.file))
        tables = _print_lines(counted, printed)
        if wanted.table:
            write_frames(tables, arguments.output)
        else:
            deque(tables, maxlen=0)
    if arguments.file:
        note(describe_account(tally.statuses))
    note(*tally.notes, *run_notes(analyzer, tally.foreign))
    return tally


def _print_lines(outcomes: Iterable[Outcome], printed: BinaryIO) -> Iterator[pd.DataFrame]:
    for outcome in outcomes:
        printed.write(outcome.lines)
        if outcome.table is not None:
            yield outcome.table
