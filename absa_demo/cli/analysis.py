"""The commands that run a model over reviews: `predict` and `words`."""

import math
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import BinaryIO

import pandas as pd

from absa_demo.cli.output import note, print_json, print_table, printable
from absa_demo.data.files.export import (
    require_exportable,
    require_sheet_size,
    write_frames,
    write_table,
)
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.stream import ReviewStream
from absa_demo.data.sample import SAMPLE_NAME, sample_reviews
from absa_demo.inference.analyzer import Analyzer, require_text
from absa_demo.insights.bulk import require_detection, run_notes
from absa_demo.insights.cluster import connected, run_on_ray
from absa_demo.insights.explain import evidence
from absa_demo.insights.streaming import Outcome, Tally, Wanted, run_here
from absa_demo.insights.summary import describe_account, summarize_counts
from absa_demo.insights.words import WordFilter, rank_words, weigh
from absa_demo.schema import InputError, Prediction, require_threshold


def _load(arguments: Namespace) -> Analyzer:
    if arguments.workers and not arguments.ray:
        raise InputError("--workers needs --ray.")
    if arguments.ray and not arguments.file:
        raise InputError("--ray needs --file, with a file or a folder.")
    if arguments.output:
        require_exportable(arguments.output, source=arguments.file)
    device = "cpu" if arguments.ray else arguments.device  # workers move their own copies
    return Analyzer.from_pretrained(arguments.model, device=device)


def _open_file(arguments: Namespace) -> ReviewStream:
    is_sample = str(arguments.file) == SAMPLE_NAME and not arguments.file.exists()
    chosen = {r: getattr(arguments, f"{r}_column") for r in ("text", "date", "rating", "group")}
    stream = ReviewStream.of(
        sample_reviews() if is_sample else arguments.file, chosen, arguments.date_order
    )
    for columns in dict.fromkeys(survey.columns for survey in stream.surveys):
        note(f"Columns. {'; '.join(f'{r}: {name}' for r, name in vars(columns).items() if name)}.")
    note(*(line for survey in stream.surveys for line in survey.notes))
    return stream


def _open_texts(texts: list[str]) -> ReviewStream:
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


def _run(arguments: Namespace, analyzer: Analyzer, wanted: Wanted, stream: ReviewStream) -> Tally:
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


def predict(arguments: Namespace) -> None:
    """Analyze texts, or a file or folder of reviews."""
    if bool(arguments.texts) == bool(arguments.file):
        raise InputError('Give either texts, as in predict "Great pizza.", or --file.')
    analyzer, output = _load(arguments), arguments.output
    if not (arguments.file or arguments.json or output):
        for prediction in analyzer.predict(arguments.texts, threshold=arguments.threshold):
            _print_verdict(prediction)
        return
    summed_up = bool(arguments.file) and not arguments.json
    if output or summed_up:
        require_detection(analyzer)
    if arguments.threshold is not None:
        require_threshold(arguments.threshold)
    stream = _open_file(arguments) if arguments.file else _open_texts(arguments.texts)
    if output and output.suffix.lower() == ".xlsx":
        require_sheet_size(stream.rows, len(stream.names))
    wanted = Wanted(arguments.json, bool(output), summed_up, threshold=arguments.threshold)
    tally = _run(arguments, analyzer, wanted, stream)
    if output:
        note(f"Wrote {output}.")
    elif summed_up:
        note("For each row's result, add --output results.csv or --json.")
    if summed_up:
        _print_summary(summarize_counts(tally.verdicts, analyzer.info.judges))


def _number(value: float, style: str) -> str:
    return "n/a" if math.isnan(value) else format(value, style)


def _print_verdict(prediction: Prediction) -> None:
    print(printable(prediction.text))
    rows = [
        (
            result.aspect,
            result.polarity,
            _number(result.probability, ".2f"),
            ", ".join(evidence(result)),
        )
        for result in prediction.detected
    ]
    print_table(rows or [("no aspect detected",)], indent="  ")
    note(*prediction.notes)


def _print_summary(aspects: pd.DataFrame) -> None:
    rows = [
        (
            row["aspect"],
            *(_number(row[name], ".0f") for name in ("reviews", "praise", "complaint")),
            _number(row["net"], "+.2f"),
            " to ".join({_number(row[end], "+.2f"): None for end in ("low", "high")}),
        )
        for row in aspects.to_dict("records")
    ]
    print_table([("aspect", "reviews", "praise", "complaint", "net", "95% interval"), *rows])


def words(arguments: Namespace) -> None:
    """List the words that a model attends to in a file or folder of reviews."""
    analyzer = _load(arguments)
    require_detection(analyzer)
    chosen = WordFilter(
        aspect=arguments.aspect,
        attention=arguments.attention,
        polarity=arguments.polarity,
        min_count=arguments.min_count,
        max_count=arguments.max_count,
        stop_words=arguments.stop_words,
        unseen_only=arguments.unseen,
    ).checked(analyzer.info)
    totals = _run(arguments, analyzer, Wanted(words=chosen), _open_file(arguments)).words
    assert totals is not None  # a stream has at least one row
    ranked = rank_words(weigh(totals, chosen), arguments.rank, arguments.top)
    if arguments.output:
        write_table(ranked, arguments.output)
    records = ranked.to_dict("records")
    if arguments.json:
        print_json(records)
    else:
        rows = [(r["word"], r["count"], f"{r['weight']:.3f}", f"{r['score']:.3f}") for r in records]
        print_table([("word", "count", "weight", "score"), *rows])
