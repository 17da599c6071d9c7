"""Score a model on a labelled file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from absa_demo.cli.labels import add_codes_option, print_scores
from absa_demo.cli.options import add_model_options
from absa_demo.cli.output import note, print_json
from absa_demo.data.labels.reading import read_labelled
from absa_demo.evaluation import evaluate as evaluation
from absa_demo.inference.analyzer import Analyzer


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--threshold", type=float, help="default: the model's own")
    add_codes_option(parser)
    add_model_options(parser)


def run(arguments: Namespace) -> None:
    analyzer = Analyzer.from_pretrained(arguments.model, device=arguments.device)
    labelled = read_labelled(arguments.file, codes=arguments.codes)
    note(*labelled.account())
    scores = evaluation.evaluate(analyzer, labelled.examples, threshold=arguments.threshold)
    (print_json if arguments.json else print_scores)(scores)
