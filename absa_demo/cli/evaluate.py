"""Score a model on a labelled file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from absa_demo.analysis.analyze import loader
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL, DEFAULT_MODEL
from absa_demo.cli.labels import add_label_options, label_choices, print_scores
from absa_demo.cli.options import add_model_options, chosen_analyzer
from absa_demo.cli.output import note
from absa_demo.data.labels.guesses import describe
from absa_demo.data.labels.reading import open_labels
from absa_demo.evaluation.evaluate import examine


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--threshold", type=float, help="default: the model's own")
    add_label_options(parser)
    add_model_options(parser, f"{DEFAULT_MODEL} or, with --aspects, {ANY_ASPECT_MODEL}")


def run(arguments: Namespace) -> None:
    analyzer = chosen_analyzer(arguments, loader(arguments.device), texts=())
    note(*analyzer.notes)
    labels = open_labels(arguments.file, label_choices(arguments)).require()
    labelled = labels.to_score
    note(*describe(labels), f"Scored on {'the test texts' if labels.test else 'all the texts'}.")
    note(*labelled.account(), *(f"Warning: {warning}" for warning in labelled.warnings))
    evaluation = examine(analyzer, labelled.examples, arguments.threshold, labelled.sides)
    print_scores(evaluation.scores, arguments.json)
