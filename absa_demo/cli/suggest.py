"""Propose aspects for a file or folder of reviews, as a list that --aspects can read."""

from argparse import ArgumentParser, Namespace

from absa_demo.analysis.suggest import suggest
from absa_demo.aspects.named import FIRST_PASS
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL
from absa_demo.cli.options import MODEL_HELP, add_device_and_json, chosen_reader
from absa_demo.cli.output import note, print_json, printable
from absa_demo.cli.reviews import add_reading_options, open_file
from absa_demo.inference.analyzer import Analyzer


def add_options(parser: ArgumentParser) -> None:
    add_reading_options(parser, required=True)
    default = f"default: {ANY_ASPECT_MODEL}, or its multilingual form for other languages"
    parser.add_argument("--model", help=f"{MODEL_HELP}; {default}")
    add_device_and_json(parser)


def run(arguments: Namespace) -> None:
    texts = open_file(arguments).sample
    model = chosen_reader(arguments, texts)
    suggestions = suggest(Analyzer.from_pretrained(model, device=arguments.device), texts)
    if arguments.json:
        print_json([suggestion.to_dict() for suggestion in suggestions])
    else:
        for suggestion in suggestions:
            print(printable(suggestion))
            example = " ".join(suggestion.example.split())  # a comment ends with its line
            print(printable(f'    # {suggestion.share:.0%} of reviews: "{example}"'))
    if suggestions:
        note(FIRST_PASS, "Save the plain list to a file, edit it, and give that to --aspects.")
    else:
        note("No aspect came up often enough to propose. Name your own with --aspects.")
