"""Analyze texts, or a file or folder of reviews."""

import math
from argparse import ArgumentParser, Namespace

import pandas as pd

from absa_demo.analysis.auto import Load
from absa_demo.analysis.pipeline import Outputs
from absa_demo.analysis.predictions import naming_notes, require_detection
from absa_demo.cli.options import add_model_options, chosen_analyzer
from absa_demo.cli.output import note, print_json, print_table, printable
from absa_demo.cli.reviews import (
    add_file_options,
    checked_loader,
    open_texts,
    open_with_model,
    run_lean,
    run_pipeline,
    write_rows,
)
from absa_demo.corpus.filters import FACETS, Facet
from absa_demo.corpus.summary import count_verdicts, summarize, worst_first
from absa_demo.corpus.table import LISTED, RESULTS_PER_ASPECT
from absa_demo.data.files.export import require_sheet_size
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.data.reviews.rows import describe_account
from absa_demo.explain.verdicts import evidence
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.prediction import Prediction
from absa_demo.schema import InputError, require_threshold
from absa_demo.text.names import unused_name


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT")
    parser.add_argument("--threshold", type=float, help="default: the model's own")
    by = "divide the summary of a file; with --json, print the summary and not the rows"
    parser.add_argument("--by", choices=FACETS, help=by)
    weights = "also give every word's weight, for each aspect and attention"
    parser.add_argument("--attention", action="store_true", help=weights)
    brief = "print JSON with only the detected aspects, and without their words"
    parser.add_argument("--brief", action="store_true", help=brief)
    add_file_options(parser, required=False)
    add_model_options(parser)


def run(arguments: Namespace) -> None:
    if bool(arguments.texts) == bool(arguments.file):
        raise InputError('Give either texts, as in predict "Great pizza.", or --file.')
    if arguments.by and not arguments.file:
        raise InputError("--by needs --file.")
    arguments.json |= arguments.brief
    is_table = arguments.file or arguments.output
    if arguments.attention and is_table and (arguments.by or not arguments.json):
        raise InputError("With --file or --output, --attention needs --json, and no --by.")
    if arguments.threshold is not None:
        require_threshold(arguments.threshold)

    def check(analyzer: Analyzer) -> None:
        if arguments.output or (arguments.file and (arguments.by or not arguments.json)):
            require_detection(analyzer)

    load = checked_loader(arguments)
    if arguments.file:
        reviews, analyzer = open_with_model(arguments, load, prefer_small=True, check=check)
    else:
        reviews = open_texts(arguments.texts)
        check(analyzer := chosen_analyzer(arguments, load, arguments.texts, prefer_small=True))
    if arguments.file or arguments.json or arguments.output:
        _predict_table(arguments, reviews, analyzer, load)
        return
    for prediction in analyzer.predict(arguments.texts, threshold=arguments.threshold):
        _print_verdict(prediction)
        if arguments.attention:
            _print_attention(prediction)
    note(*naming_notes(analyzer))


def _predict_table(arguments: Namespace, reviews: Reviews, analyzer: Analyzer, load: Load) -> None:
    output = arguments.output
    lines = arguments.json and not arguments.by
    summed_up = bool(arguments.file) and not lines
    if output and output.suffix.lower() == ".xlsx":
        columns = (
            len(reviews.names) + 2 + len(LISTED) + len(RESULTS_PER_ASPECT) * len(analyzer.aspects)
        )
        longest_cell = max(file.check.longest_cell for file in reviews.files)
        require_sheet_size(reviews.account.total(), columns, longest_cell)
    by = _facet(reviews, arguments.by) if arguments.by else None
    outputs = Outputs(
        lines=lines,
        attention=arguments.attention,
        brief=arguments.brief,
        table=bool(output),
        by=by,
        threshold=arguments.threshold,
    )
    # Issues need the whole file, so a table that has them is not written as the rows come.
    has_issues = output and analyzer.info.reads_complaints and not (lines or arguments.threshold)
    if has_issues:
        analysis = run_lean(arguments, analyzer, reviews, load)
        write_rows(analysis, output)
        note(describe_account(reviews.account), *analysis.reading.notes, *analysis.warnings)
        verdicts = count_verdicts(analysis.corpus, by)
    else:
        verdicts = run_pipeline(arguments, analyzer, outputs, reviews).verdicts
    if output:
        note(f"Wrote {output}.")
        if arguments.file and not has_issues:
            note("For each row's issues too, use report --rows.")
        if (status := unused_name("status", reviews.names)) != "status":
            note(f"The file has its own 'status', so what became of each row is in '{status}'.")
    elif summed_up and not arguments.json:
        note("For each row's result, add --output results.csv or --json.")
    if summed_up:
        summary = summarize(verdicts, analyzer.info, by)
        if arguments.by == "group":
            summary = worst_first(summary)
        if arguments.json:
            print_json(summary.rename(columns={"value": arguments.by}).to_dict("records"))
        else:
            _print_summary(summary, by)


def _facet(reviews: Reviews, name: str) -> Facet:
    """Return the facet for `--by`, or refuse it now if no review would count under it."""
    role = "date" if name == "period" else name
    if not reviews.has(role):
        is_unsettled = name == "period" and reviews.date_question
        advice = "Give --date-order" if is_unsettled else f"Name the column with --{role}-column"
        raise InputError(
            f"--by {name} needs a {role} for the reviews, and none was read. {advice}."
        )
    return Facet.of(reviews, name)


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


def _print_attention(prediction: Prediction) -> None:
    found = prediction.attention()
    for name in prediction.info.attentions:
        columns = (weights[name] for weights in found["weights"].values())
        rows = [
            (word["word"], *(f"{weight:.3f}" for weight in weights))
            for word, *weights in zip(found["words"], *columns, strict=True)
        ]
        print()
        print_table([(f"{name} attention", *found["weights"]), *rows], indent="  ")


def _print_summary(summary: pd.DataFrame, by: Facet | None) -> None:
    rows = [
        (
            row["aspect"],
            *([row["value"]] if by else []),
            *(_number(row[name], ".0f") for name in ("reviews", "praise", "complaint")),
            _number(row["net"], "+z.2f"),
            " to ".join({_number(row[end], "+z.2f"): None for end in ("low", "high")}),
        )
        for row in summary.to_dict("records")
    ]
    facet = [by.period_name if by.name == "period" else by.name] if by else []
    print_table(
        [("aspect", *facet, "reviews", "praise", "complaint", "net", "95% interval"), *rows]
    )
