"""What the commands that read reviews share: their options, and the run itself."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import get_args

import pandas as pd
from tqdm.auto import tqdm

from absa_demo.analysis.cluster import LOCAL, connected, run_on_ray
from absa_demo.analysis.pipeline import Outputs, PartResult, Totals, analyze_part
from absa_demo.analysis.predictions import domain_notes, model_notes
from absa_demo.cli.options import chosen_analyzer, positive_integer
from absa_demo.cli.output import note
from absa_demo.data.files.export import EXPORT_SUFFIXES, require_exportable, write_frames
from absa_demo.data.files.formats import FORMATS
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.dates import DateOrder
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import ReviewFile, Reviews, open_reviews, stream_reviews
from absa_demo.data.reviews.rows import describe_account
from absa_demo.data.sample import SAMPLE_NAME, sample_reviews
from absa_demo.inference.analyzer import Analyzer, require_text
from absa_demo.schema import InputError

_FILE = f"{FORMATS}; a folder of them; or {SAMPLE_NAME}"
_OUTPUT = f"a file to write, in the format of its extension: {', '.join(EXPORT_SUFFIXES)}"


def add_reading_options(parser: ArgumentParser, required: bool) -> None:
    """Add the options that `open_file` reads."""
    parser.add_argument("--file", type=Path, required=required, help=_FILE)
    several = "repeat it for a review that spans columns; default: guessed"
    parser.add_argument("--text-column", action="append", metavar="NAME", help=several)
    for role in ("date", "rating", "group"):
        parser.add_argument(f"--{role}-column", metavar="NAME", help="default: guessed")
    parser.add_argument("--date-order", choices=get_args(DateOrder), help="of dates like 2/3/2024")
    parser.add_argument("--encoding", help="such as utf-8 or cp1252; default: guessed")


def add_file_options(parser: ArgumentParser, required: bool) -> None:
    add_reading_options(parser, required)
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
    return chosen_analyzer(arguments, device)


def open_file(arguments: Namespace) -> Reviews:
    """Open and check `--file`, and tell how it was read."""
    options = ReviewOptions(
        text=tuple(arguments.text_column or ()),
        date=arguments.date_column,
        rating=arguments.rating_column,
        group=arguments.group_column,
        date_order=arguments.date_order,
        encoding=arguments.encoding,
    )
    if str(arguments.file) == SAMPLE_NAME and not arguments.file.exists():
        reviews = open_reviews(sample_reviews(), options)
    else:
        reviews = stream_reviews(arguments.file, options)
    note(*dict.fromkeys(map(_describe_columns, reviews.files)))
    if days := reviews.days:
        note(f"The dates run from {min(days)} to {max(days)}.")
    note(*(warning.text for warning in reviews.notes))
    if reviews.date_question:
        note(f"{reviews.date_question} Settle it with --date-order day-first or month-first.")
    return reviews


def _describe_columns(file: ReviewFile) -> str:
    columns = file.columns
    roles = {"text": ", ".join(columns.text), "date": columns.date}
    roles |= {"rating": columns.rating, "group": columns.group}
    listed = "; ".join(f"{role}: {name}" for role, name in roles.items() if name)
    return f"Columns. {listed}." + (f" Encoding: {file.encoding}." if file.encoding else "")


def open_texts(texts: list[str]) -> Reviews:
    for number, text in enumerate(texts, 1):
        require_text(text, f"Text {number}")
    table = Table("the texts", pd.DataFrame({"text": texts}, dtype=object))
    return open_reviews(table, ReviewOptions(text=("text",)))


def run_pipeline(
    arguments: Namespace, analyzer: Analyzer, outputs: Outputs, reviews: Reviews
) -> Totals:
    """Print the lines and write the table as they come, and return what adds up."""
    totals, printed = Totals(), sys.stdout.buffer
    gc.set_threshold(50_000)  # results hold no cycles, and the search took a tenth of the time

    def tables(results: Iterable[PartResult]) -> Iterator[pd.DataFrame]:
        with tqdm(total=reviews.account.total(), unit=" rows", disable=not arguments.file) as bar:
            for result in results:
                totals.add(result.totals)
                bar.update(result.totals.rows)
                printed.write(result.lines)
                if result.table is not None:
                    yield result.table

    with _map_parts(arguments, analyzer, outputs, reviews) as results:
        if outputs.table:
            write_frames(tables(results), arguments.output, reviews.date_readers)
        else:
            deque(tables(results), maxlen=0)
    if arguments.file:
        note(describe_account(reviews.account))
    note(*domain_notes(analyzer, reviews), *model_notes(analyzer, totals.languages))
    return totals


@contextmanager
def _map_parts(
    arguments: Namespace, analyzer: Analyzer, outputs: Outputs, reviews: Reviews
) -> Iterator[Iterator[PartResult]]:
    if not arguments.ray:
        yield (analyze_part(analyzer, outputs, part) for part in reviews.parts())
        return
    # Ray tells of a lost worker on standard output, where only results belong.
    with redirect_stdout(sys.stderr), connected(arguments.ray, arguments.workers) as ray:
        model, device, workers = analyzer.checkpoint, arguments.device, arguments.workers
        yield run_on_ray(ray, model, outputs, reviews, device, workers)
