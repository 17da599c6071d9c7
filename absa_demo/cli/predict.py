"""Analyze texts, or a file or folder of reviews."""

import math
from argparse import ArgumentParser, Namespace

import pandas as pd

from absa_demo.cli.options import add_model_options
from absa_demo.cli.output import note, print_table, printable
from absa_demo.cli.reviews import (
    add_file_options,
    load_analyzer,
    open_file,
    open_texts,
    run_pipeline,
)
from absa_demo.data.files.export import require_sheet_size
from absa_demo.insights.explain import evidence
from absa_demo.insights.figures import summarize
from absa_demo.insights.pipeline import Outputs
from absa_demo.insights.predictions import require_detection
from absa_demo.schema import InputError, Prediction, require_threshold


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT")
    parser.add_argument("--threshold", type=float, help="default: the model's own")
    add_file_options(parser, required=False)
    add_model_options(parser)


def run(arguments: Namespace) -> None:
    if bool(arguments.texts) == bool(arguments.file):
        raise InputError('Give either texts, as in predict "Great pizza.", or --file.')
    analyzer, output = load_analyzer(arguments), arguments.output
    if not (arguments.file or arguments.json or output):
        for prediction in analyzer.predict(arguments.texts, threshold=arguments.threshold):
            _print_verdict(prediction)
        return
    summed_up = bool(arguments.file) and not arguments.json
    if output or summed_up:
        require_detection(analyzer)
    if arguments.threshold is not None:
        require_threshold(arguments.threshold)
    reviews = open_file(arguments) if arguments.file else open_texts(arguments.texts)
    if output and output.suffix.lower() == ".xlsx":
        require_sheet_size(reviews.account.total(), len(reviews.names))
    outputs = Outputs(lines=arguments.json, table=bool(output), threshold=arguments.threshold)
    totals = run_pipeline(arguments, analyzer, outputs, reviews)
    if output:
        note(f"Wrote {output}.")
    elif summed_up:
        note("For each row's result, add --output results.csv or --json.")
    if summed_up:
        _print_summary(summarize(totals.verdicts, analyzer.info, by=None))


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
