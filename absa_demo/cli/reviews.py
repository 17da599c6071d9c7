"""What the commands that read reviews share: their options, and the run itself."""

import sys
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, get_args

import pandas as pd
from tqdm.auto import tqdm

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.analyze import loader
from absa_demo.analysis.auto import AUTO, Load
from absa_demo.analysis.cluster import LOCAL, connected, map_on_ray
from absa_demo.analysis.cores import map_on_cores
from absa_demo.analysis.pipeline import Outputs, PartResult, Totals, analyze_part
from absa_demo.analysis.predictions import domain_notes, model_notes, require_detection
from absa_demo.analysis.run import Run
from absa_demo.cli.options import chosen_analyzer, positive_integer
from absa_demo.cli.output import note
from absa_demo.corpus.filters import PERIOD_CODES, ReviewFilter
from absa_demo.corpus.table import beside, result_columns
from absa_demo.data.files.export import EXPORT_SUFFIXES, require_exportable, write_frames
from absa_demo.data.files.tables import FORMATS, Table
from absa_demo.data.reviews.dates import DateOrder
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import CheckedFile, Reviews, open_reviews, stream_reviews
from absa_demo.data.reviews.rows import describe_account
from absa_demo.data.sample import SAMPLE_NAME, sample_reviews
from absa_demo.inference.analyzer import Analyzer, require_text
from absa_demo.schema import ANALYZED, InputError

_FILE = f"{FORMATS}; a folder of them; or {SAMPLE_NAME}"
_SIDES = (("praise", 1, "praise"), ("complaint", -1, "complaints"), ("neutral", 0, "neither"))
_OUTPUT = f"a file to write, in the format of its extension: {', '.join(EXPORT_SUFFIXES)}"


def add_reading_options(parser: ArgumentParser, required: bool) -> None:
    """Add `--file`, and an option for each field of ReviewOptions."""
    parser.add_argument("--file", type=Path, required=required, help=_FILE)
    add = parser.add_argument_group("how to read the file (default: guess)").add_argument
    add_list = partial(add, action="append", default=[], metavar="NAME")
    add_list("--text-column", dest="text", help="repeat it for a review that spans columns")
    for role in ("date", "rating", "group"):
        add(f"--{role}-column", dest=role, metavar="NAME", help="or '' for none")
    for kind, side, asks in _SIDES:
        about, pair = f"a text column that asks for {asks}", lambda name, side=side: (name, side)
        add_list(f"--{kind}-column", dest="sides", type=pair, help=about)
    add("--date-order", choices=get_args(DateOrder), help="of dates like 2/3/2024")
    add("--rating-scale", dest="scale", type=int, metavar="N", help="the best rating, such as 7")
    add("--encoding", help="such as utf-8 or cp1252")
    header = "the row with the columns' names, not counting blank rows, or 0 for none"
    add("--header-row", type=int, metavar="N", help=header)
    add("--keep-duplicates", action="store_true", help="count every row")
    add("--keep-totals", action="store_true", help="read a last row such as 'Total' as a review")
    add("--keep-stray-dates", action="store_true", help="count dates that lie far from the rest")


def add_file_options(parser: ArgumentParser, required: bool, output: str = _OUTPUT) -> None:
    add_reading_options(parser, required)
    parser.add_argument("--output", type=Path, help=output)
    ray = "run on a Ray cluster or, with no address, on a local Ray"
    parser.add_argument("--ray", nargs="?", const=LOCAL, metavar="ADDRESS", help=ray)
    workers = "on Ray; default: one per GPU or, without any, per core"
    parser.add_argument("--workers", type=positive_integer, metavar="N", help=workers)


def add_filter_options(parser: ArgumentParser) -> None:
    parser.add_argument("--start", metavar="DAY", help="the first day to count, as 2024-03-25")
    parser.add_argument("--end", metavar="DAY", help="the last day to count")
    only = partial(parser.add_argument, action="append", default=[], help="only this; repeatable")
    only("--group", dest="groups", metavar="GROUP")
    only("--rating", dest="ratings", metavar="RATING", type=float)
    period = "to count by and to compare; default: the last 90 days against the 90 before"
    parser.add_argument("--period", choices=PERIOD_CODES, help=period)


def chosen_filter(arguments: Namespace) -> ReviewFilter:
    return ReviewFilter.of(
        arguments.start, arguments.end, arguments.groups, arguments.ratings, arguments.period
    )


def filtered(analysis: Analysis, chosen: ReviewFilter) -> Analysis:
    analysis = analysis.filtered(chosen)
    if chosen.describe() and not analysis.account[ANALYZED]:
        raise InputError(f"There are no reviews {chosen.describe()}.")
    return analysis


def checked_loader(arguments: Namespace, suffixes: tuple[str, ...] = EXPORT_SUFFIXES) -> Load:
    """Refuse a mistake in the options before any work, and return what loads the models."""
    if arguments.workers and not arguments.ray:
        raise InputError("--workers needs --ray.")
    if arguments.ray and not arguments.file:
        raise InputError("--ray needs --file, with a file or a folder.")
    if arguments.output:
        require_exportable(arguments.output, arguments.file, suffixes)
    return loader("cpu" if arguments.ray else arguments.device)  # workers move their own copies


def open_with_model(
    arguments: Namespace,
    load: Load,
    prefer_small: bool,
    check: Callable[[Analyzer], object] = require_detection,
) -> tuple[Reviews, Analyzer]:
    """Open `--file`, and load its model. A named one is checked first, as a file takes a while."""
    reviews = open_file(arguments) if arguments.model in (None, AUTO) else None
    analyzer = chosen_analyzer(arguments, load, reviews.sample if reviews else (), prefer_small)
    check(analyzer)
    return reviews or open_file(arguments), analyzer


def open_file(arguments: Namespace) -> Reviews:
    """Open and check `--file`, and tell how it was read."""
    chosen = {field.name: getattr(arguments, field.name) for field in fields(ReviewOptions)}
    chosen.update(text=tuple(arguments.text), sides=tuple(arguments.sides))
    options = ReviewOptions(**chosen)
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


def _describe_columns(file: CheckedFile) -> str:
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

    def tables(results: Iterable[PartResult]) -> Iterator[pd.DataFrame]:
        with tqdm(total=reviews.account.total(), unit=" rows", disable=not arguments.file) as bar:
            for result in results:
                totals.add(result.totals)
                bar.update(result.totals.rows)
                printed.write(result.lines)
                if result.table is not None:
                    yield result.table

    with _mapper(arguments) as mapper:
        parts = reviews if arguments.ray else reviews.parts()
        results = mapper(analyzer, partial(analyze_part, outputs=outputs), parts)
        if outputs.table:
            write_frames(tables(results), arguments.output, reviews.date_readers)
        else:
            deque(tables(results), maxlen=0)
    if arguments.file:
        note(describe_account(reviews.account))
    note(*domain_notes(analyzer, reviews), *model_notes(analyzer, totals.languages))
    return totals


def run_lean(arguments: Namespace, analyzer: Analyzer, reviews: Reviews, load: Load) -> Analysis:
    """Read a whole file for its issues, and keep only what a report needs."""
    with _mapper(arguments) as mapper:
        return Run(analyzer, reviews, load=load, lean=True).finish(progress=True, mapper=mapper)


def write_rows(analysis: Analysis, path: Path) -> None:
    """Write what `analysis.table()` holds, reading the user's other columns a part at a time."""
    results, file = result_columns(analysis.corpus, findings=True), analysis.file
    parts = (part.original[part.original.index.isin(results.index)] for part in file.parts())
    write_frames((beside(own, results.loc[own.index]) for own in parts), path, file.date_readers)


@contextmanager
def _mapper(arguments: Namespace) -> Iterator[Callable[..., Iterable[Any]]]:
    if not arguments.ray:
        yield map_on_cores
        return
    with ExitStack() as stack:
        # Ray tells of a lost worker on standard output, where only results belong.
        stack.enter_context(redirect_stdout(sys.stderr))
        ray = stack.enter_context(connected(arguments.ray, arguments.workers))
        on_ray = partial(map_on_ray, ray, arguments.device, arguments.workers)
        # A job that is left early must end while Ray is still there.
        yield lambda *job: stack.enter_context(closing(on_ray(*job)))
